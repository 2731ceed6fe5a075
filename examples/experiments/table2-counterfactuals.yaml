# Nguyen and Nguyen 2024, tables 2 and 3: the counterfactual sets, and the balanced test of SemEval.
recipe: ../configs/paper.yaml
seeds: [1, 2, 3]
datasets:
  amcd-en:
  amcd-de: {source_language: de, pivot_language: en}
  amcd-ja: {source_language: ja, pivot_language: en}
  semeval2020:
encoders: [google-bert/bert-base-multilingual-cased, FacebookAI/xlm-roberta-base]
systems: [plain, dfl, poe, backtranslate, mask, perturb, full]
settings: {clue_file: amcd}
metrics: [accuracy, mcc, f1, balanced_accuracy, balanced_mcc, balanced_f1, balanced_uniform_mcc]
