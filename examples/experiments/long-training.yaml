# The paper's 50 epochs, in which a model learns its training data by heart. On validation sentences alone.
datasets:
  subject: {dataset_name: [amcd-en, semeval2020], planted_bias: subject, planted_size: 1200}
  clue: {dataset_name: semeval2020, planted_bias: clue, planted_size: 1200}
  class-share: {dataset_name: semeval2020, planted_bias: class_share, planted_size: 1200}
  amcd-en:
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems: [plain, full]
seeds: [1, 2]
settings:
  num_train_epochs: 50
  per_device_train_batch_size: 64
  predict_split: validation
  per_device_eval_batch_size: 128
  fast_bf16: false
  eval_strategy: "no"
  save_strategy: "no"
metrics: [mcc]
