"""Labels that are stored without their text, joined to the review corpora that hold it."""

import csv
import gzip
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from modeling_topic_cfd import InputError
from modeling_topic_cfd.model.spans import SPAN_NAMES

Sentence = dict[str, Any]


def read_labels(path: Path) -> list[Sentence]:
    """The rows of a label file, with the label as a number and each span as `[start, end]` or None."""
    with path.open(encoding="utf-8", newline="") as file:
        return [
            row | {"label": int(row["label"])} | {name: _span(row.get(name)) for name in SPAN_NAMES}
            for row in csv.DictReader(file)
        ]


def with_text(labels: list[Sentence], data_dir: Path) -> list[Sentence]:
    return [row | {"text": review_of(row, data_dir)[int(row["start"]) : int(row["end"])]} for row in labels]


def review_of(row: dict[str, Any], data_dir: Path) -> str:
    """Reviews are found by their hash, so any copy of a corpus will do, in any order."""
    review = _reviews(row["corpus"], data_dir).get(row["hash"])
    if review is None:
        raise InputError(f"{row['corpus']} in {data_dir} lacks the review that was labelled as row {row['row']}.")
    return review


def corpus_records(name: str, data_dir: Path) -> list[dict[str, Any]]:
    """From any folder in `data_dir`."""
    path = next(data_dir.glob(f"*/{name}.jsonl.gz"), None)
    if path is None:
        raise InputError(f"{data_dir}/*/{name}.jsonl.gz is missing. recipes/README.md says where corpora come from.")
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _span(cell: str | None) -> list[int] | None:
    return [int(offset) for offset in cell.split(":")] if cell else None


@cache
def _reviews(corpus: str, data_dir: Path) -> dict[str, str]:
    """`NAME:FIELD` reads another field than `text`."""
    name, _, field = corpus.partition(":")
    texts = [record.get(field or "text", "") for record in corpus_records(name, data_dir)]
    return {text_hash(text): text for text in texts}
