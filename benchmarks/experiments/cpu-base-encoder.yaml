# XLM-R in and out of domain, at a size that suits a CPU.
datasets:
  amcd-en: {test_dataset_name: [amcd-en, amcd-de, amcd-ja, semeval2020]}
encoders: [FacebookAI/xlm-roberta-base]
systems: [plain, full, backdoor]
seeds: [1, 2, 3]
settings:
  num_train_epochs: 2
  clue_file: amcd
  bf16: true  # Scoring too. Leave it out on a processor without bfloat16.
  per_device_eval_batch_size: 32
metrics: [eval_mcc, accuracy, mcc, f1, balanced_mcc, balanced_uniform_mcc]
