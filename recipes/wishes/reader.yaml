# Only text whose terms allow commercial use.
origin: {detector: "ready:wishes", version: 1, license: apache-2.0, commercial: true, languages: [en, de, ja, fr, it, es, pt, nl, zh, ko]}
encoder: sentence-transformers/paraphrase-multilingual-mpnet-base-v2
# On the validation reviews, all twelve layers gave 1.4 more in F1, for half as much time again.
model: {num_hidden_layers: 8, ask_head: true, topic_model: none, intervention: false, max_input_length: 192, classifier_dropout: 0.0}
corpora:
  [en-covid-tracing-apps, de-corona-warn-app, fr-stopcovid-app, it-immuni-app, fr-apetiz-app, en-nhs-fft-phase2, en-clothing, en-banking77,
   en-cfpb, de-cimt-proposals, es-muchocine, ja-quasi-reviews, ja-economy-watchers, zh-asap-sample, ko-nsmc]
stages:
  - rounds: [0, 1, 2]
    passes: {real: 2, sentences: 2}
    training: &training
      {lora_rank: 32, learning_rate: 3.5e-4, head_learning_rate: 1.0e-3, num_train_epochs: 1, warmup_steps: 0.04, per_device_train_batch_size: 32}
  # The first stage raised false alarms on the ordinary sentences of reviews, so whole reviews were written.
  - rounds: [0, 1, 2]
    passes: {real: 1, sentences: 1, reviews: 2}
    training: {<<: *training, lora_rank: 16, learning_rate: 3.0e-4}
  # Terse pros and cons, and the links that scrapers leave in a text, were taken for requests.
  - rounds: [0, 1, 2]
    passes: {real: 1, reviews: 1, fragments: 3, counterfactuals: 3}
    training: {<<: *training, lora_rank: 8, learning_rate: 3.0e-4, head_learning_rate: 3.0e-4}
# Near the share of sentences that ask in reviews. On the validation reviews it did better than the 0.23 of training.
class_prior: 0.125
pool:
  {en-covid-tracing-apps: 3500, de-corona-warn-app: 5000, fr-stopcovid-app: 2500, it-immuni-app: 3000, fr-apetiz-app: 2000,
   en-nhs-fft-phase2: 3000, en-clothing: 6000, en-banking77: 2000, en-cfpb: 2000, de-cimt-proposals: 1500, es-muchocine: 1500,
   ja-quasi-reviews: 3000, ja-economy-watchers: 1500, zh-asap-sample: 900, ko-nsmc: 5000}
screen: {en-clothing: 3000, ko-nsmc: 4000, ja-economy-watchers: 1500, es-muchocine: 2000, de-cimt-proposals: 1500, en-cfpb: 1500}
