# What the ready detector's model-labelled sentences add, with a small encoder and equally many training sentences.
datasets:
  amcd: {dataset_name: [amcd-en, amcd-de, amcd-ja], test_file: benchmarks/data/behaviour.csv}
encoders: [sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2]
systems:
  public-only: {max_train_samples: 6000}
  with-model-labelled: {max_train_samples: 6000, train_file: recipes/model_labelled.csv}
baseline: public-only
seeds: [1, 2]
settings: {num_train_epochs: 1, reference_prior: 0.1}
metrics: [mcc, precision, recall, eval_amcd-en_mcc, eval_amcd-de_mcc, eval_amcd-ja_mcc]
