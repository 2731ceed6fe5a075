# Nguyen and Nguyen 2024, table 4: Japanese to English, and German to Japanese.
recipe: ../configs/paper.yaml
seeds: [1, 2, 3]
datasets:
  amcd-ja: {test_dataset_name: amcd-en}
  amcd-de: {test_dataset_name: amcd-ja}
encoders: [google-bert/bert-base-multilingual-cased]
systems: [plain, full]
