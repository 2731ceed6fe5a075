# Ways to make the topics matter, on validation sentences alone. reviews.jsonl holds whole reviews, in a field `text`.
# Ours has the first 2,000 each of en-clothing, en-instruments and en-webis-cls, which recipes/README.md describes.
datasets:
  subject: {dataset_name: [amcd-en, semeval2020], planted_bias: subject, planted_size: 1200}
  clue: {dataset_name: semeval2020, planted_bias: clue, planted_size: 1200}
  amcd-en: {per_device_train_batch_size: 32}
encoders: [sentence-transformers/paraphrase-MiniLM-L3-v2]
systems:
  plain:
  full:
  clue-words: {clues_in_topics: true}
  whole-reviews: {topic_text_file: reviews.jsonl}
  whole-reviews-lda: {topic_text_file: reviews.jsonl, topic_model: lda}
  averaging-only: {backdoor: true, topic_effect_weight: 0}
  backdoor:
  backdoor-doubled: {backdoor: true, topic_effect_weight: 2}
  backdoor-tripled: {backdoor: true, topic_effect_weight: 3}
  backdoor-clue-words: {backdoor: true, clues_in_topics: true}
  backdoor-clue-words-50-topics: {backdoor: true, clues_in_topics: true, num_topics: 50}
  backdoor-whole-reviews: {backdoor: true, topic_text_file: reviews.jsonl}
exclude:
  - {system: whole-reviews-lda, dataset: subject}
  - {system: whole-reviews-lda, dataset: clue}
seeds: [1]
settings:
  predict_split: validation
  per_device_eval_batch_size: 32
  bf16: true  # Leave it out on a processor without bfloat16.
  eval_strategy: "no"
  save_strategy: "no"
metrics: [mcc, topic_npmi]
