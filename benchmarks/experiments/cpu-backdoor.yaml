# What the backdoor adjustment costs on an ordinary test split, with the encoder of planted.yaml.
datasets: [amcd-en]
encoders: [sentence-transformers/paraphrase-MiniLM-L3-v2]
systems:
  plain:
  backdoor:
  backdoor-doubled: {backdoor: true, topic_effect_weight: 2}
seeds: [1, 2, 3]
settings:
  per_device_train_batch_size: 32
  per_device_eval_batch_size: 32
  bf16: true  # Leave it out on a processor without bfloat16.
  eval_strategy: "no"
  save_strategy: "no"
metrics: [eval_mcc, precision, recall, f1, mcc]
