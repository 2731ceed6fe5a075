# The paper's 50 epochs, in which a model learns its training data by heart. On validation sentences alone.
datasets:
  subject: {dataset_name: [amcd-en, semeval2020], planted_bias: subject, planted_size: 1200}
encoders: [sentence-transformers/paraphrase-MiniLM-L3-v2]
systems: [plain, full]
seeds: [1]
settings:
  num_train_epochs: 50
  max_seq_length: 128
  per_device_train_batch_size: 64
  predict_split: validation
  per_device_eval_batch_size: 32
  bf16: true  # Leave it out on a processor without bfloat16.
  eval_strategy: "no"
  save_strategy: "no"
metrics: [mcc]
