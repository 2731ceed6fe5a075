# Only text whose terms allow commercial use, with labels that no model trained on other text has touched.
origin: {detector: "ready:open", version: 2, license: apache-2.0, commercial: true, languages: [en, de, ja, fr, it, es, pt, nl, zh, ko],
         weak_languages: [zh, ko]}
encoder: sentence-transformers/paraphrase-multilingual-mpnet-base-v2
model:
  {span_head: true, ask_head: true, max_input_length: 256, classifier_dropout: 0.0,
   num_topics: 16, topic_vocab_size: 8000, topic_hidden_size: 64}
feedback:
  [en-covid-tracing-apps, de-corona-warn-app, fr-stopcovid-app, it-immuni-app, fr-apetiz-app, en-nhs-fft-phase2, en-clothing, en-banking77,
   en-cfpb, de-cimt-proposals, es-muchocine, ja-quasi-reviews, ja-economy-watchers, zh-asap-sample, ko-nsmc]
stages:
  - passes: &first
      {written: 1, en-clothing: 1, ko-nsmc: 1, tatoeba: 1, feedback: 1,
       written-asks/sentences: 1, written-asks/reviews: 1, written-asks/fragments: 1, written-asks/counterfactuals: 1}
    rounds: {0: 1, 1: 1, 2: 1}
    fit_topics: true
    dropout: false
    training: &training
      {lora_rank: 32, lora_from_layer: 2, learning_rate: 3.5e-4, head_learning_rate: 6.0e-4, num_train_epochs: 1, warmup_steps: 0.04,
       per_device_train_batch_size: 32, seed: 1}
  - passes: &second
      <<: *first
      en-sotu: 1
      en-gum-wikinews: 1
      en-cfpb: 1
      es-muchocine: 1
      ja-economy-watchers: 1
      written-asks/reviews: 2
      written-asks/fragments: 3
      written-asks/counterfactuals: 2
    rounds: {0: 1, 1: 1, 2: 1, 3: 2}
    dropout: false
    training: {<<: *training, lora_rank: 24, learning_rate: 3.0e-4, head_learning_rate: 3.0e-4, seed: 2}
  # Written Chinese and Japanese had too few ordinary sentences, and plain reviews raised false alarms.
  - passes: {<<: *second, written-asks/reviews: 1, written-asks/fragments: 1}
    rounds: {0: 1, 1: 1, 2: 1, 3: 1, 4: 2}
    languages: {zh: 1, ja: 0.3, other: 0.07}
    plain_without_asks: true
    dropout: false
    training: {<<: *training, lora_rank: 8, learning_rate: 3.0e-4, head_learning_rate: 1.0e-4, seed: 3}
# Each topic keeps its subject, so this moves the log-odds by under 0.1.
refit_topics: true
calibration: [en-clothing, ko-nsmc]
calibration_prior: 0.04
# Under the share of reviews, 0.04, it found too few of the validation reviews' counterfactuals.
class_prior: 0.09
# A quarter of the training sentences ask, and about an eighth of those in reviews.
ask_shift: -0.5
student:
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  model:
    {num_hidden_layers: 6, span_head: true, ask_head: true, topic_model: none, intervention: false, max_input_length: 256,
     classifier_dropout: 0.0}
  stages:
    - passes: *first
      rounds: {0: 1, 1: 1, 2: 1}
      training: {learning_rate: 1.5e-4, head_learning_rate: 6.0e-4, num_train_epochs: 2, warmup_steps: 0.05, per_device_train_batch_size: 32}
  pool:
    {en-clothing: 25000, en-covid-tracing-apps: 6000, en-nhs-fft-phase2: 9000, en-cfpb: 8000, en-sotu: 6000, de-corona-warn-app: 22000,
     de-cimt-proposals: 8000, fr-stopcovid-app: 10000, it-immuni-app: 14000, es-muchocine: 10000, ja-quasi-reviews: 6000,
     ja-economy-watchers: 8000, ko-nsmc: 20000, tatoeba-de: 10000, tatoeba-ja: 15000, tatoeba-fr: 10000, tatoeba-es: 8000}
  distillation: {learning_rate: 1.5e-4, head_learning_rate: 3.0e-4, num_train_epochs: 1, warmup_steps: 0.03, per_device_train_batch_size: 32}
screen: {finds_kept: 0.995}
