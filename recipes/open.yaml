# Only text whose terms allow commercial use, with labels that no model trained on other text has touched.
origin: {detector: "ready:open", version: 1, license: apache-2.0, commercial: true, languages: [en, de, ja, fr, pt, zh, ko, es, nl]}
encoder: FacebookAI/xlm-roberta-base
model: {span_head: true, max_input_length: 256, classifier_dropout: 0.0, num_topics: 16, topic_vocab_size: 8000, topic_hidden_size: 64}
stages:
  # This stage's uncertainty chose the second round's sentences to label.
  - passes: {written: 1, en-clothing: 1, ko-nsmc: 1, tatoeba: 1}
    rounds: {1: 1}
    fit_topics: true
    training: {lora_rank: 16, lora_from_layer: 3, learning_rate: 6.0e-4, num_train_epochs: 1, warmup_steps: 0.05}
  - passes: {written: 1, en-clothing: 1, ko-nsmc: 1, tatoeba: 1}
    rounds: {1: 1, 2: 2}
    fit_topics: true
    training:
      {lora_rank: 16, lora_from_layer: 3, learning_rate: 6.0e-4, num_train_epochs: 1, warmup_steps: 0.03, per_device_train_batch_size: 32}
calibration: [en-clothing, ko-nsmc]
# Near the share of counterfactuals in reviews. On the validation reviews it did better than the 0.1 of training.
class_prior: 0.04
screen:
  # Beside the labelled sentences and the written reviews, so many are taught at random. The rest are the pool.
  unlabelled: {en-clothing: 2000, "tatoeba-de:en": 0, tatoeba-de: 1000, tatoeba-ja: 1000, tatoeba-fr: 1000, tatoeba-es: 1000}
  suspects: {en: 6000, de: 3000, ja: 3000, fr: 2500, es: 2000}
  # Nothing is trained on these. With the validation reviews, they only choose each language's cut-off.
  cutoffs_on:
    en: {en-instruments: 1500, en-webis-cls: 1000}
    de: {de-webis-cls: 2500}
    ja: {ja-webis-cls: 4000}
    fr: {fr-webis-cls: 3000}
    es: {"parallel-mabsa:es": 4000}
    pt: {pt-b2w: 2500}
