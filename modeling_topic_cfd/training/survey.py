"""What training must know about a data set before its first step."""

import random
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import datasets
from transformers import PreTrainedTokenizerBase

from ..errors import InputError

# Topics hardly change beyond this, and a stream has to be cut somewhere.
TOPIC_SAMPLE_SIZE = 50_000


@dataclass
class Survey:
    lengths: list[int]
    labels: list[Any]
    token_ids: list[list[int]]  # of a sample
    texts: list[str]  # of the same sample

    def class_shares(self, num_labels: int) -> list[float]:
        label_counts = Counter(self.labels)
        if wrong := [label for label in label_counts if label not in range(num_labels)]:
            found = "no `label` column" if wrong == [None] else f"the label {wrong[0]!r}"
            raise InputError(f"The training data has {found}. This model takes the labels 0 to {num_labels - 1}.")
        if len(label_counts) < 2:
            raise InputError("The training data needs examples of at least two classes.")
        # Half a sentence for an absent class keeps a later change of prior finite.
        counts = [label_counts[label] or 0.5 for label in range(num_labels)]
        return [count / sum(counts) for count in counts]


def tokenized(dataset: Any, tokenizer: PreTrainedTokenizerBase, max_length: int) -> Any:
    """Add token ids to a `datasets.Dataset` that has only `text`, or `text` and `text_pair`."""
    if not isinstance(dataset, datasets.Dataset) or not len(dataset) or "input_ids" in dataset[0]:
        return dataset
    if "text" not in dataset.column_names:
        raise InputError(f"The data set needs a `text` or an `input_ids` column, and has {dataset.column_names}.")

    def encode(rows: dict[str, list[str]]) -> Any:
        return tokenizer(rows["text"], rows.get("text_pair"), truncation=True, max_length=max_length)

    # A given fingerprint saves hashing the tokenizer, which takes longer than tokenizing.
    return dataset.map(encode, batched=True, keep_in_memory=True, new_fingerprint=uuid.uuid4().hex, desc="Tokenizing")


def survey(dataset: Any, tokenizer: PreTrainedTokenizerBase) -> Survey:
    """One pass over a tokenized data set, or over the start of a stream."""
    size = len(dataset) if hasattr(dataset, "__len__") else TOPIC_SAMPLE_SIZE
    sampled = set(random.Random(0).sample(range(size), min(size, TOPIC_SAMPLE_SIZE)))
    found = Survey([], [], [], [])
    for index, row in enumerate(islice(_rows(dataset), size)):
        if "input_ids" not in row:
            raise InputError(f"The training data needs `input_ids`, and has {list(row)}. Tokenize it first.")
        found.lengths.append(len(row["input_ids"]))
        label = _plain(row.get("labels", row.get("label")))
        found.labels.append(str(label) if isinstance(label, list) else label)
        if index in sampled:
            found.token_ids.append(_plain(row["input_ids"]))
            found.texts.append(_text_of(row, tokenizer))
    return found


def _rows(dataset: Any) -> Iterator[Mapping[str, Any]]:
    if hasattr(dataset, "__iter__"):
        return iter(dataset)
    return (dataset[index] for index in range(len(dataset)))


def _text_of(row: Mapping[str, Any], tokenizer: PreTrainedTokenizerBase) -> str:
    if isinstance(row.get("text"), str):
        return f"{row['text']}\n{row.get('text_pair') or ''}"
    return tokenizer.decode(row["input_ids"], skip_special_tokens=True)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value
