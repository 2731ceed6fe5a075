# The debiasing baselines on a small encoder, in float32 and with their default options, at a size that suits a CPU.
datasets: [amcd-en]
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems:
  plain:
  dfl:
  mask:
  poe:
  backtranslate: {translation_model: google-t5/t5-small, back_translation_model: google/flan-t5-base}
  perturb:
  mask-scored-masked: {topic_model: none, intervention: false, debias: mask, mask_share: 1, mask_evaluation: true}
seeds: [1]
settings: {clue_file: amcd, fast_bf16: false, per_device_eval_batch_size: 32}
metrics: [eval_mcc, accuracy, mcc, f1, precision, recall]
