"""How `topic-cfd detect` scales with the size of a file.

OMP_NUM_THREADS=1 python -m benchmarks.bulk     (Linux only: it reads /proc)
"""

import os
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast, set_seed

from modeling_topic_cfd import Detector, TopicCausalForSequenceClassification

from .common import measured_command, save_result, write_reviews

SIZES = (100_000, 1_000_000)
FORMATS = ("jsonl", "parquet")
WORDS = [f"word{number}" for number in range(500)]


def save_tiny_model(folder: Path) -> Path:
    """One layer with random weights, so that the model hides as little as possible of the rest."""
    vocabulary = {word: index for index, word in enumerate(["[PAD]", "[CLS]", "[UNK]", ".", *WORDS])}
    backend = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    backend.post_processor = processors.TemplateProcessing(single="[CLS] $A", special_tokens=[("[CLS]", 1)])
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, pad_token="[PAD]")
    set_seed(0)
    config = BertConfig(
        vocab_size=len(vocabulary), hidden_size=16, num_hidden_layers=1, num_attention_heads=1, intermediate_size=32
    )
    BertModel(config).save_pretrained(folder / "encoder")
    tokenizer.save_pretrained(folder / "encoder")
    topics = {"num_topics": 3, "topic_vocab_size": 64, "topic_hidden_size": 16}
    TopicCausalForSequenceClassification.from_backbone(folder / "encoder", **topics).save_pretrained(folder / "model")
    tokenizer.save_pretrained(folder / "model")
    return folder / "model"


def short_reviews(count: int) -> Iterator[str]:
    """Hardly any two are alike, since a repeated sentence is classified only once."""
    draw = random.Random(0)
    return (" ".join(draw.choices(WORDS, k=6)) + "." for _ in range(count))


def scaling(folder: Path) -> dict[str, Any]:
    model = save_tiny_model(folder)
    Detector(model, engine="onnx")  # converts it
    runs = []
    for rows in SIZES:
        reviews = write_reviews(folder / "reviews.csv", short_reviews(rows))
        for name in FORMATS:
            flags = ["detect", reviews, "--model", model, "--engine", "onnx", "--output", folder / f"found.{name}"]
            runs.append({"rows": rows, "format": name, **measured_command(*flags)})
    return {"engine": "onnx", "threads": os.environ.get("OMP_NUM_THREADS"), "runs": runs}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        save_result("bulk", {"scaling": scaling(Path(name))})


if __name__ == "__main__":
    main()
