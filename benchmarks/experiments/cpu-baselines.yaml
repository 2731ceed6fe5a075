# The systems of the paper's main table on a small encoder, at one precision and with three trials each.
datasets: [amcd-en]
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems:
  plain:
  dfl:
  poe:
  backtranslate: {translation_model: google-t5/t5-small, back_translation_model: google/flan-t5-base}
  mask:
  perturb:
  full:
  mask-scored-masked: {topic_model: none, intervention: false, debias: mask, mask_share: 1, mask_evaluation: true}
seeds: [1, 2, 3]
trials:
  dfl: {dfl_focus: [0.5, 1, 2]}
  poe: {poe_weight: [0.25, 0.5, 1]}
  mask: {mask_share: [0.25, 0.5, 1]}
  perturb: {perturbation_weight: [0.1, 0.3, 1]}
  others: {learning_rate: [5e-5, 1e-4, 2e-4]}
settings:
  clue_file: amcd
  per_device_train_batch_size: 32
  per_device_eval_batch_size: 128
  bf16: true  # Scoring too. Leave it out on a processor without bfloat16.
  eval_strategy: "no"  # The last epoch counts, so that validation data serves only to choose a trial.
  save_strategy: "no"
metrics: [eval_mcc, accuracy, mcc, f1, precision, recall]
