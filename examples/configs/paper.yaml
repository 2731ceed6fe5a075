# The recipe of Nguyen and Nguyen 2024: accelerate launch run_cfd.py examples/configs/paper.yaml
# docs/method.md says which departures from the paper remain, and why the defaults differ.
model_name_or_path: FacebookAI/xlm-roberta-base
dataset_name: amcd-en
output_dir: out-paper
do_train: true
do_eval: true
do_predict: true

num_train_epochs: 50
per_device_train_batch_size: 16
train_sampling_strategy: random
train_embeddings: true
learning_rate: 1e-5
head_learning_rate: 1e-5
topic_learning_rate: 1e-5
lr_scheduler_type: constant
warmup_steps: 0
weight_decay: 1e-5

num_topics: 15
topic_decoder: relu
topic_pretrain_steps: 0
topic_loss_weight: 0.5
kl_weight: 1
gamma: 0.25
gamma_warmup_steps: 1000
