# Nguyen and Nguyen 2024, table 2: paraphrases and implicit sentiment. Its "MRPC" has the sizes of PAWS-X.
recipe: ../configs/paper.yaml
seeds: [1, 2, 3]
datasets: [paws-x, mrpc, clipeval]
encoders: [google-bert/bert-base-uncased, FacebookAI/roberta-base]
systems: [plain, dfl, poe, backtranslate, perturb, full]
settings: {clue_file: amcd}
