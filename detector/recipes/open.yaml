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
