# The model and its ablations on a small encoder, in and out of domain, at a size that suits a CPU.
datasets:
  amcd-en: {test_dataset_name: [amcd-en, semeval2020]}
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems: [plain, full, no-intervention, no-deconfounding, no-topics, lda, pfa, tfidf]
seeds: [1, 2, 3]
settings:
  clue_file: amcd
  translation_model: google/flan-t5-base
  per_device_eval_batch_size: 32
  bf16: true  # Scoring too. Leave it out on a processor without bfloat16.
metrics: [eval_mcc, accuracy, mcc, f1, balanced_mcc, balanced_uniform_mcc, calibration_error]
