"""Use an exported model with onnxruntime, tokenizers and numpy alone.

topic-cfd export --model out --output out-onnx
python examples/onnx_without_torch.py out-onnx "I wish it had come with a charger."
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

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
logits, *topics = session.run(None, {each.name: np.array(inputs[each.name], np.int64) for each in session.get_inputs()})

for row, sentence in enumerate(sentences):
    # The logits are log-probabilities.
    result = {"sentence": sentence, "label": settings["labels"][logits[row].argmax()]}
    result["score"] = float(np.exp(logits[row].max()))
    if topics:
        result["topic_words"] = settings["topic_words"][topics[0][row].argmax()][:5]
    print(json.dumps(result, ensure_ascii=False))
