# The ready detector. From the repository's root: accelerate launch run_cfd.py detector/train.yaml
model_name_or_path: FacebookAI/xlm-roberta-base
dataset_name: [amcd-en, amcd-en-ext, amcd-de, amcd-ja, semeval2020, semeval2020-spans]
train_file: detector/model_labelled.csv
output_dir: out-detector
do_train: true
do_eval: true

lora_rank: 32
num_train_epochs: 2
warmup_steps: 0.05
reference_prior: 0.1
calibrate: true
num_topics: 24
topic_vocab_size: 5000
topic_pretrain_steps: 1500
max_seq_length: 256

# The last checkpoint is kept: one pooled MCC would say nothing of the spans.
load_best_model_at_end: false
eval_strategy: epoch
save_strategy: steps
save_steps: 500
seed: 42
