# BYteam's 4 × 5 ensemble with a small encoder and one epoch, beside its single members.
datasets: [semeval2020]
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems:
  vote: {pooling: [gru, lstm_gru, last3, last3_pooler], num_folds: 5, topic_model: none, intervention: false}
settings:
  num_train_epochs: 1
  metric_for_best_model: f1
  per_device_eval_batch_size: 32
  bf16: true  # Scoring too. Leave it out on a processor without bfloat16.
metrics: [f1, precision, recall, mcc]
