"""Use a trained model with transformers alone: topic-cfd need not be installed.

python examples/use_checkpoint.py out-training
"""

import sys

import torch
from transformers import AutoModel, AutoTokenizer, pipeline

name = sys.argv[1]
sentence = "I wish the headphones had come with a longer cable."

print(pipeline("text-classification", model=name, trust_remote_code=True)(sentence))
print(pipeline("counterfactual-detection", model=name, trust_remote_code=True)(sentence))

model = AutoModel.from_pretrained(name, trust_remote_code=True)
tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=True)
with torch.no_grad():
    output = model(**tokenizer(sentence, return_tensors="pt"))
print("probabilities:", output.logits.softmax(-1)[0].tolist())
print("leading topic:", model.topic_words(5)[output.topic_proportions.argmax()])
