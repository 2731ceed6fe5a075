# The full model across languages, with one seed. XLM-R on English is in cpu-base-encoder.yaml.
datasets: [amcd-en, amcd-de, amcd-ja]
encoders: [FacebookAI/xlm-roberta-base, google-bert/bert-base-multilingual-cased]
systems: [full]
seeds: [1]
settings: {test_dataset_name: [amcd-en, amcd-de, amcd-ja], clue_file: amcd}
exclude:
  - {encoder: FacebookAI/xlm-roberta-base, dataset: amcd-en}
  - {encoder: google-bert/bert-base-multilingual-cased, dataset: amcd-de}
  - {encoder: google-bert/bert-base-multilingual-cased, dataset: amcd-ja}
