# Bai and Zhou 2020 (BYteam), table 1: each read-out over five folds, and the vote of all four.
datasets: [semeval2020]
encoders: [google-bert/bert-base-cased]
systems:
  gru: {pooling: gru}
  lstm_gru: {pooling: lstm_gru}
  last3: {pooling: last3}
  last3_pooler: {pooling: last3_pooler}
folds: [0, 1, 2, 3, 4]
vote: [gru, lstm_gru, last3, last3_pooler]
baseline: vote
metrics: [eval_f1, f1, precision, recall, mcc]
settings:
  topic_model: none
  intervention: false
  num_folds: 5
  metric_for_best_model: f1
  num_train_epochs: 3
  learning_rate: 1e-5
  head_learning_rate: 1e-5
  per_device_train_batch_size: 4
  gradient_accumulation_steps: 4
  train_embeddings: true
  train_sampling_strategy: random
