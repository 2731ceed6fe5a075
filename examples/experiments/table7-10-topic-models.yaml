# Nguyen and Nguyen 2024, tables 7 (German) and 10 (all three languages).
recipe: ../configs/paper.yaml
seeds: [1, 2, 3]
datasets: [amcd-en, amcd-de, amcd-ja]
encoders: [FacebookAI/xlm-roberta-base]
systems: [full, pfa, lda]
baseline: full
metrics: [accuracy, mcc, f1, topic_npmi, topic_diversity, topic_largest_share]
