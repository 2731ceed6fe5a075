# The subject test of planted.yaml on XLM-R, for the one variant that won with the small encoder.
datasets:
  subject: {dataset_name: [amcd-en, semeval2020], planted_bias: subject}
encoders: [FacebookAI/xlm-roberta-base]
systems: [plain, backdoor]
seeds: [1]
settings:
  planted_size: 1000
  max_seq_length: 128
  per_device_eval_batch_size: 32
  bf16: true  # Leave it out on a processor without bfloat16.
  eval_strategy: "no"
  save_strategy: "no"
metrics: [eval_worst_group_accuracy, worst_group_accuracy, accuracy, mcc]
