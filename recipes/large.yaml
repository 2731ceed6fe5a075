# Every labelled sentence there is, so the weights are for non-commercial use.
origin: {detector: "ready:large", version: 1, license: cc-by-nc-4.0, commercial: false, languages: [en, de, ja, fr, pt, zh, ko, es, nl],
         weak_languages: [ja, zh, ko]}
encoder: FacebookAI/xlm-roberta-large
# The lower 16 of its 24 layers, which saves a third of the time in training and in use.
model:
  {num_hidden_layers: 16, span_head: true, max_input_length: 256, classifier_dropout: 0.0,
   num_topics: 16, topic_vocab_size: 8000, topic_hidden_size: 64}
stages:
  - passes:
      {amcd-en: 4, amcd-en-ext: 1, amcd-de: 3, amcd-ja: 5, semeval2020: 2, semeval2020-spans: 2,
       written: 1, written-from-errors: 1, en-clothing: 1, ko-nsmc: 2, tatoeba: 1, webis-cls: 3, en-instruments: 2, pt-b2w: 3, zh-shopping: 4}
    rounds: {1: 1, 2: 1}
    thin: true
    dropout: false
    int8: true
    fit_topics: true
    training:
      {lora_rank: 32, lora_from_layer: 7, learning_rate: 4.0e-4, max_steps: 1750, warmup_steps: 60, per_device_train_batch_size: 32}
calibration: [en-clothing, en-instruments, webis-cls, ko-nsmc, pt-b2w, zh-shopping]
class_prior: 0.04
screen:
  # The end of each corpus is left unread for benchmarks/overnight.py.
  most_read: 30000
  unlabelled: {en-clothing: 0, en-instruments: 300, en-webis-cls: 500, de-webis-cls: 700, ja-webis-cls: 700}
  suspects: {en: 1500, de: 1200, ja: 2000}
  cutoffs_on: {en: {en-instruments: 500}, de: {}, ja: {ja-webis-cls: 1500}}
