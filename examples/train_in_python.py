"""Train a small encoder on the sample sentences, reload it through pipeline(), and try new sentences.

python examples/train_in_python.py [OUTPUT_DIR [ENCODER]]
"""

import sys
from pathlib import Path

from datasets import Dataset
from transformers import AutoTokenizer, pipeline, set_seed

from modeling_topic_cfd import CausalTrainer, CausalTrainingArguments, TopicCausalForSequenceClassification

DATA = Path(__file__).parent / "data"
NEW_SENTENCES = [
    "I wish it had come with a charger.",
    "Had the hotel told us about the building work, we would have gone elsewhere.",
    "These boots should have been a size larger.",
    "The kettle boils a litre in about three minutes.",
    "If the battery runs low, a small light starts to blink.",
    "I would recommend this book to any gardener.",
]
output_dir = sys.argv[1] if len(sys.argv) > 1 else "out-training"
encoder = sys.argv[2] if len(sys.argv) > 2 else "sentence-transformers/all-MiniLM-L6-v2"

set_seed(42)
model = TopicCausalForSequenceClassification.from_backbone(encoder, num_labels=2)
trainer = CausalTrainer(
    model,
    CausalTrainingArguments(output_dir, num_train_epochs=8, save_strategy="no"),
    train_dataset=Dataset.from_csv(str(DATA / "train.csv")),
    eval_dataset=Dataset.from_csv(str(DATA / "validation.csv")),
    processing_class=AutoTokenizer.from_pretrained(encoder),
)
trainer.train()
mcc = trainer.evaluate()["eval_mcc"]
trainer.save_model()

print(f"\nMCC on the held-out sample sentences: {mcc:.2f}\n\nTopics:")
for words in model.topic_words(6):
    print(" ", ", ".join(words))

print("\nNew sentences:")
classify = pipeline("text-classification", model=output_dir, trust_remote_code=True)
for sentence, result in zip(NEW_SENTENCES, classify(NEW_SENTENCES), strict=True):
    print(f"  {result['label']:<18} {result['score']:.2f}  {sentence}")
