# From the repository's root: accelerate launch run_cfd.py examples/configs/samples.yaml
model_name_or_path: sentence-transformers/all-MiniLM-L6-v2
train_file: examples/data/train.csv
test_file: examples/data/validation.csv
output_dir: out-samples
do_train: true
do_eval: true
do_predict: true
