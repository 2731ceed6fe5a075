# Every labelled sentence there is, so the weights are for non-commercial use.
origin: {detector: "ready:large", version: 1, license: cc-by-nc-4.0, commercial: false, languages: [en, de, ja, fr, pt, zh, ko, es, nl]}
encoder: FacebookAI/xlm-roberta-large
model: {span_head: true, max_input_length: 256, classifier_dropout: 0.0, num_topics: 16, topic_vocab_size: 8000, topic_hidden_size: 64}
stages:
  - passes:
      {amcd-en: 4, amcd-en-ext: 3, amcd-de: 3, amcd-ja: 6, semeval2020: 3, semeval2020-spans: 3,
       written: 2, en-clothing: 3, ko-nsmc: 3, tatoeba: 2, webis-cls: 4, en-instruments: 3, pt-b2w: 4, zh-shopping: 4}
    thin: true
    fit_topics: true
    training:
      {lora_rank: 32, lora_from_layer: 10, learning_rate: 4.0e-4, num_train_epochs: 1, warmup_steps: 60, per_device_train_batch_size: 32}
calibration: [en-clothing, ko-nsmc, webis-cls, en-instruments, pt-b2w, zh-shopping]
class_prior: 0.04
