# Why the method does or doesn't help: as many trials for plain fine-tuning as for the full model, on validation data alone.
datasets:
  amcd-en: {test_dataset_name: [amcd-en, semeval2020], predict_split: validation}
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems:
  plain:
  plain-last3-pooler: {topic_model: none, intervention: false, pooling: last3_pooler}
  plain-higher-rate: {topic_model: none, intervention: false, learning_rate: 2e-4}
  full:
  full-last3-pooler: {pooling: last3_pooler}
  full-50-topics: {num_topics: 50}
seeds: [1, 2, 3]
settings:
  clue_file: amcd
  per_device_eval_batch_size: 32
metrics: [mcc, balanced_mcc, balanced_uniform_mcc, topic_npmi]
