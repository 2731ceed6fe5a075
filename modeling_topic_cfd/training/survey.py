"""What training must know about a data set before its first step."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from transformers import PreTrainedTokenizerBase

from ..data.labels import NO_LABEL
from ..errors import InputError

# Topics hardly change beyond this, and a stream has to be cut somewhere.
TOPIC_SAMPLE_SIZE = 50_000


@dataclass
class Survey:
    lengths: list[int]
    labels: list[Any]
    token_ids: list[list[int]]  # of a sample
    texts: list[str]  # of the same sample
    has_spans: bool = False

    def class_shares(self, num_labels: int) -> list[float]:
        label_counts = Counter(label for label in self.labels if label != NO_LABEL)
        if wrong := [label for label in label_counts if label not in range(num_labels)]:
            found = "no `label` column" if wrong == [None] else f"the label {wrong[0]!r}"
            raise InputError(f"The training data has {found}. This model takes the labels 0 to {num_labels - 1}.")
        if len(label_counts) < 2:
            raise InputError("The training data needs examples of at least two classes.")
        return class_shares(label_counts, num_labels)


def class_shares(label_counts: Mapping[int, int], num_labels: int) -> list[float]:
    # Half a sentence for an absent class keeps a later change of prior finite.
    counts = [label_counts.get(label) or 0.5 for label in range(num_labels)]
    return [count / sum(counts) for count in counts]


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
        found.has_spans = found.has_spans or max(_plain(row.get("span_positions", [NO_LABEL]))) != NO_LABEL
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
