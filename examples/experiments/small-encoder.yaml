# Every system on a small encoder, at one precision and with three trials each.
datasets: [amcd-en]
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems:
  plain:
  full:
  no-intervention:
  no-deconfounding:
  no-topics:
  lda:
  pfa:
  mask:
  mask-scored-masked: {topic_model: none, intervention: false, debias: mask, mask_share: 1, mask_evaluation: true}
  backtranslate: {translation_model: google-t5/t5-small, back_translation_model: google/flan-t5-base}
  poe:
  dfl:
  perturb:
  tfidf:
seeds: [1, 2, 3, 4, 5]
trials:
  mask: {mask_share: [0.25, 0.5, 1]}
  poe: {poe_weight: [0.25, 0.5, 1]}
  dfl: {dfl_focus: [0.5, 1, 2]}
  perturb: {perturbation_weight: [0.1, 0.3, 1]}
  others: {learning_rate: [5e-5, 1e-4, 2e-4]}
settings:
  clue_file: amcd
  per_device_train_batch_size: 32
  per_device_eval_batch_size: 128
  fast_bf16: false
  eval_strategy: "no"  # The last epoch counts, so that validation data serves only to choose a trial.
  save_strategy: "no"
metrics: [eval_mcc, accuracy, mcc, f1, precision, recall]
