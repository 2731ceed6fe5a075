# The planted subject on validation sentences alone, at a size that suits a CPU. planted.yaml is the whole test.
datasets:
  subject: {dataset_name: [amcd-en, semeval2020], planted_bias: subject, planted_size: 1200}
encoders: [sentence-transformers/all-MiniLM-L6-v2]
systems: [plain, full, backdoor]
seeds: [1, 2]
settings: {predict_split: validation, fast_bf16: false, eval_strategy: "no", save_strategy: "no"}
metrics: [accuracy, mcc]
