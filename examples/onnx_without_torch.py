"""Use an exported model with onnxruntime, tokenizers and numpy alone.

topic-cfd export --format onnx --model out --output out-onnx
python examples/onnx_without_torch.py out-onnx "I wish it had come with a charger."
"""

import json
import os
import sys
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

# ONNX Runtime reports to Microsoft unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
import onnxruntime

folder, sentences = Path(sys.argv[1]), sys.argv[2:]
settings = json.loads((folder / "settings.json").read_text("utf-8"))
session = onnxruntime.InferenceSession(folder / "model.onnx")

# The tokenizer's file says how to pad and where to cut.
encodings = Tokenizer.from_file(str(folder / "tokenizer.json")).encode_batch(sentences)
inputs = {
    "input_ids": [encoding.ids for encoding in encodings],
    "attention_mask": [encoding.attention_mask for encoding in encodings],
    "token_type_ids": [encoding.type_ids for encoding in encodings],
}
arrays = session.run(None, {each.name: np.array(inputs[each.name], np.int64) for each in session.get_inputs()})
outputs = {each.name: array for each, array in zip(session.get_outputs(), arrays, strict=True)}
logits, topics = outputs["logits"], outputs.get("topic_proportions")

for row, sentence in enumerate(sentences):
    # The logits are log-probabilities.
    result = {"sentence": sentence, "label": settings["labels"][logits[row].argmax()]}
    result["score"] = float(np.exp(logits[row].max()))
    if topics is not None:
        result["topic_words"] = settings["topic_words"][topics[row].argmax()][:5]
    print(json.dumps(result, ensure_ascii=False))
