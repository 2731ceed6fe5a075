"""How `topic-cfd detect` scales, and how much of its time is spent outside the model.

OMP_NUM_THREADS=1 python benchmarks/bulk.py --part scaling     (Linux only: it reads /proc)
python benchmarks/bulk.py --part overhead [--model PATH]
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

from common import REPOSITORY, RESULTS, save_result
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast, set_seed

from modeling_topic_cfd import Detector, TopicCausalForSequenceClassification
from modeling_topic_cfd.cli.main import main as topic_cfd
from modeling_topic_cfd.inference.bulk import job
from modeling_topic_cfd.tables.documents import read_texts

SIZES = (100_000, 1_000_000)
FORMATS = ("jsonl", "parquet")
WORDS = [f"word{number}" for number in range(500)]
SENTENCE_FILES = ("detector/model_labelled.csv", "benchmarks/data/behaviour.csv", "examples/data/train.csv")
SENTENCES_PER_REVIEW = 4
# getrusage would report this parent's peak, which a child inherits.
MEASURED_RUN = """
import re, sys, time
from modeling_topic_cfd.cli.main import main
assert main(sys.argv[1:]) == 0
print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def write_reviews(path: Path, reviews: Iterable[str]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "product", "review"])
        writer.writerows([row, f"P{row % 50}", review] for row, review in enumerate(reviews))
    return path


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
            printed = subprocess.check_output([sys.executable, "-c", MEASURED_RUN, *map(str, flags)], text=True)
            seconds, kibibytes = map(float, printed.split())
            runs.append(
                {"rows": rows, "format": name, "cpu_seconds": round(seconds, 1), "peak_mib": round(kibibytes / 1024, 1)}
            )
    return {"engine": "onnx", "threads": os.environ.get("OMP_NUM_THREADS"), "runs": runs}


def overhead(folder: Path, model: str | None) -> dict[str, Any]:
    """Of the wall time after the model is open, the share outside `Engine.score`. Span decoding is in that share."""
    sentences = list(dict.fromkeys(text for name in SENTENCE_FILES for _, text in read_texts(REPOSITORY / name)))
    starts = range(0, len(sentences), SENTENCES_PER_REVIEW)
    reviews = write_reviews(folder / "reviews.csv", (" ".join(sentences[i : i + SENTENCES_PER_REVIEW]) for i in starts))
    detector = Detector(model)
    detector.detect(sentences[:50])  # an engine may load a part of itself on first use
    in_engine: list[float] = []
    with (
        patch.object(job, "Detector", return_value=detector),
        patch.object(detector._engine, "score", timed(detector._engine.score, in_engine)),
    ):
        total: list[float] = []
        if timed(topic_cfd, total)(["detect", str(reviews), "--output", str(folder / "found.csv")]):
            sys.exit("The run failed.")
    summary = json.loads((folder / "found.csv.summary.json").read_text("utf-8"))
    return {
        "model": Path(model).name if model else "ready:open",
        **{name: summary[name] for name in ("engine", "documents", "sentences", "counterfactuals")},
        "seconds": round(sum(total), 2),
        "seconds_in_engine": round(sum(in_engine), 2),
        "share_outside_engine": round(1 - sum(in_engine) / sum(total), 4),
    }


def timed(function: Callable[..., Any], seconds: list[float]) -> Callable[..., Any]:
    def wrapper(*arguments: Any) -> Any:
        start = time.perf_counter()
        result = function(*arguments)
        seconds.append(time.perf_counter() - start)
        return result

    return wrapper


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("scaling", "overhead"), required=True)
    parser.add_argument("--model", help="for the overhead (default: the ready detector)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        result = scaling(Path(name)) if options.part == "scaling" else overhead(Path(name), options.model)
    RESULTS.mkdir(exist_ok=True)
    saved = RESULTS / "bulk.json"
    parts = json.loads(saved.read_text("utf-8")) if saved.exists() else {}
    parts.pop("machine", None)
    save_result("bulk", parts | {options.part: result})


if __name__ == "__main__":
    main()
