# The full model across languages, with one seed. XLM-R on English is in cpu-base-encoder.yaml.
datasets: [amcd-en, amcd-de, amcd-ja]
encoders: [FacebookAI/xlm-roberta-base, google-bert/bert-base-multilingual-cased]
systems:
  full:
  full-4-epochs: {num_train_epochs: 4}
seeds: [1]
settings:
  test_dataset_name: [amcd-en, amcd-de, amcd-ja]
  num_train_epochs: 2
  clue_file: amcd
  bf16: true  # Scoring too. Leave it out on a processor without bfloat16.
  per_device_eval_batch_size: 32
exclude:
  - {encoder: FacebookAI/xlm-roberta-base, dataset: amcd-en}
  - {encoder: google-bert/bert-base-multilingual-cased, dataset: amcd-de}
  - {encoder: google-bert/bert-base-multilingual-cased, dataset: amcd-ja}
  - {system: full-4-epochs, dataset: amcd-en}
  - {system: full-4-epochs, dataset: amcd-de}
metrics: [eval_mcc, accuracy, mcc, f1]
