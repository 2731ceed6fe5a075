# The debiasing baselines, on the encoder and schedule of cpu-base-encoder.yaml.
datasets: [amcd-en]
encoders: [FacebookAI/xlm-roberta-base]
systems:
  dfl:
  poe:
  poe-tuned: {topic_model: none, intervention: false, debias: poe, poe_weight: 0.25}  # as cpu-baselines.yaml chose
  backtranslate: {translation_model: google-t5/t5-small, back_translation_model: google/flan-t5-base}
  mask:
  perturb:
seeds: [1]
settings:
  num_train_epochs: 2
  clue_file: amcd
  bf16: true  # Scoring too. Leave it out on a processor without bfloat16.
  per_device_eval_batch_size: 32
metrics: [eval_mcc, accuracy, mcc, f1, precision, recall]
