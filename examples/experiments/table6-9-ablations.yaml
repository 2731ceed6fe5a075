# Nguyen and Nguyen 2024, tables 6 (English) and 9 (all three languages). Parts are removed one at a time.
recipe: ../configs/paper.yaml
seeds: [1, 2, 3]
datasets: [amcd-en, amcd-de, amcd-ja]
encoders: [google-bert/bert-base-multilingual-cased]
systems: [full, no-intervention, no-deconfounding, no-topics]
baseline: full
