# byteam.yaml at a size that suits a CPU: one fold, in bfloat16, with each step's 16 sentences of similar length.
datasets: [semeval2020]
encoders: [google-bert/bert-base-cased]
systems:
  gru: {pooling: gru}
  lstm_gru: {pooling: lstm_gru}
  last3: {pooling: last3}
  last3_pooler: {pooling: last3_pooler}
folds: [0]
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
  train_embeddings: true
  max_seq_length: 128
  bf16: true  # Leave it out on a processor without bfloat16.
