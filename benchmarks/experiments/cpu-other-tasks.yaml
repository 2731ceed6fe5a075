# Paraphrases and implicit sentiment with a small encoder.
datasets: [mrpc, clipeval]
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems: [plain, full]
seeds: [1, 2, 3]
settings:
  per_device_eval_batch_size: 32
