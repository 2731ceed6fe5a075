# Three tests with a bias that is planted in training and absent at test. To test your own encoder, name it below.
datasets:
  subject: {dataset_name: [amcd-en, semeval2020], planted_bias: subject}
  clue: {dataset_name: semeval2020, planted_bias: clue}
  class-share: {dataset_name: semeval2020, planted_bias: class_share}
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems:
  plain:
  full:
  no-intervention:
  no-deconfounding:
  no-topics:
  backdoor:
  mask:
  backtranslate: {translation_model: google-t5/t5-small, back_translation_model: google/flan-t5-base}
  poe:
  dfl:
  perturb:
  reference-prior: {topic_model: none, intervention: false, reference_prior: uniform}
  unbiased-data: {topic_model: none, intervention: false, planted_share: 0.5}  # what the bias costs
exclude:
  - {system: reference-prior, dataset: clue}  # With one source and equal classes it changes nothing.
seeds: [1, 2, 3, 4, 5]
trials:
  mask: {mask_share: [0.25, 0.5, 1]}
  poe: {poe_weight: [0.25, 0.5, 1]}
  dfl: {dfl_focus: [0.5, 1, 2]}
  perturb: {perturbation_weight: [0.1, 0.3, 1]}
  others: {learning_rate: [5e-5, 1e-4, 2e-4]}
settings:
  planted_size: 1200
  per_device_eval_batch_size: 128
  fast_bf16: false
  eval_strategy: "no"  # The last epoch counts, so that validation data serves only to choose a trial.
  save_strategy: "no"
metrics: [eval_worst_group_accuracy, worst_group_accuracy, accuracy, mcc]
