"""A run's predicted classes in a few hundred bytes, so that its result file alone is enough for a paired test."""

import base64
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

# For each true class, the classes predicted for its sentences. That says nothing of which sentence has which label.
Outcomes = list[str]


def packed_outcomes(predictions: Sequence[dict[str, Any]], label_names: Sequence[str]) -> dict[str, Outcomes]:
    """From the lines of predictions.jsonl, for each test set."""
    found: dict[str, list[list[int]]] = {}
    for line in predictions:
        by_class = found.setdefault(line["source"], [[] for _ in label_names])
        if "gold_label" in line:
            by_class[label_names.index(line["gold_label"])].append(label_names.index(line["label"]))
    kind = _number_type(len(label_names))
    return {
        source: [base64.b64encode(zlib.compress(np.array(part, kind).tobytes(), 9)).decode() for part in by_class]
        for source, by_class in found.items()
    }


def unpacked_outcomes(outcomes: Outcomes) -> tuple[np.ndarray, np.ndarray]:
    """The true classes and the predicted ones."""
    kind = _number_type(len(outcomes))
    parts = [np.frombuffer(zlib.decompress(base64.b64decode(part)), kind) for part in outcomes]
    return np.repeat(np.arange(len(parts)), list(map(len, parts))), np.concatenate(parts).astype(int)


def _number_type(num_labels: int) -> np.dtype[Any]:
    return np.min_scalar_type(num_labels - 1).newbyteorder("<")
