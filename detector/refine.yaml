# The ready detector's second stage, after train.yaml: accelerate launch run_cfd.py detector/refine.yaml
model_name_or_path: out-detector-first
dataset_name: [amcd-en, amcd-en-ext, amcd-de, amcd-ja, semeval2020, semeval2020-spans]
train_file: detector/model_labelled.csv
output_dir: out-detector
do_train: true
do_eval: true

lora_rank: 16
num_train_epochs: 1.5
warmup_steps: 0.05
reference_prior: 0.1
calibrate: true
refit_topics: true
topic_pretrain_steps: 1500

# The last checkpoint is kept: one pooled MCC would say nothing of the spans.
load_best_model_at_end: false
eval_strategy: "no"
save_strategy: steps
save_steps: 500
seed: 43
