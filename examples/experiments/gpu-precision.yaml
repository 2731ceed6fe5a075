# Whether mixed precision on a GPU changes what the full model learns. Scoring is at the same precision.
datasets: [amcd-en]
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems:
  float32: {fast_bf16: false}
  bfloat16: {bf16: true}
  float16: {fp16: true}
baseline: float32
seeds: [1, 2, 3]
settings: {per_device_train_batch_size: 32, per_device_eval_batch_size: 128}
metrics: [eval_mcc, mcc, f1]
