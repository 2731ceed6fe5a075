# Three tests with a bias that is planted in training and absent at test. To test your own encoder, name it below.
datasets:
  subject: {dataset_name: [amcd-en, semeval2020], planted_bias: subject}
  clue: {dataset_name: semeval2020, planted_bias: clue}
  class-share: {dataset_name: semeval2020, planted_bias: class_share}
encoders: [sentence-transformers/paraphrase-MiniLM-L3-v2]
systems:
  plain:
  full:
  no-intervention:
  no-deconfounding:
  no-topics:
  mask:
  backtranslate: {translation_model: google-t5/t5-small, back_translation_model: google/flan-t5-base}
  poe:
  dfl:
  perturb:
  backdoor:
  backdoor-doubled: {backdoor: true, topic_effect_weight: 2}
  reference-prior: {topic_model: none, intervention: false, reference_prior: uniform}
exclude:
  - {system: reference-prior, dataset: clue}  # With one source and equal classes it changes nothing.
  - {system: backdoor-doubled, dataset: clue}  # On validation sentences the weight made no difference.
  - {system: backdoor-doubled, dataset: class-share}
seeds: [1, 2, 3, 4, 5]
settings:
  planted_size: 1000
  max_seq_length: 128
  per_device_eval_batch_size: 32
  bf16: true  # Leave it out on a processor without bfloat16.
  eval_strategy: "no"  # The last epoch counts, so that no system learns from validation data that lacks the bias.
  save_strategy: "no"
metrics: [eval_worst_group_accuracy, worst_group_accuracy, accuracy, mcc]
