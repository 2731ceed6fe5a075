"""A test set's predictions, scored overall, by source, on balanced classes, and with and without clue phrases."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..data.clues import Clues
from ..data.corpus import Corpus
from ..data.planted import GROUP_COLUMN
from .metrics import classification_metrics, metrics_by_class, worst_group_accuracy
from .run_folder import write_predictions
from .significance import bootstrap_intervals

BALANCED_CLASS_SIZE = 500


@dataclass
class Predictions:
    texts: Sequence[str]
    sources: Sequence[str]
    labels: np.ndarray  # negative where there is none
    logits: np.ndarray
    prior: Sequence[float]  # the class shares that the logits assume


def report_predictions(
    folder: Path,
    corpus: Corpus,
    probabilities: np.ndarray,
    prior: Sequence[float],
    clues: Clues,
    details: Sequence[dict[str, Any]] | None = None,
) -> dict[str, float]:
    """Write a line for each test row, with its `details`, and give the scores. `probabilities` assume `prior`."""
    test = corpus.splits["test"]
    groups = test[GROUP_COLUMN][:] if GROUP_COLUMN in test.column_names else None
    if groups:
        details = [{"group": group, **(details[row] if details else {})} for row, group in enumerate(groups)]
    write_predictions(folder, test, corpus.label_names, probabilities, details)
    if "label" not in test.column_names:
        return {}
    logits = np.log(probabilities.clip(min=1e-300))
    predictions = Predictions(test["text"][:], test["source"][:], np.array(test["label"][:]), logits, prior)
    scores = breakdown(predictions, clues) | metrics_by_class(logits, predictions.labels, corpus.label_names)
    if groups:
        scores["worst_group_accuracy"] = worst_group_accuracy(logits.argmax(axis=1) == predictions.labels, groups)
    return {f"predict_{name}": value for name, value in scores.items()}


def breakdown(predictions: Predictions, clues: Clues) -> dict[str, float]:
    """For all sentences and, with several sources, for each under its name as a prefix."""
    has_clue = np.array([bool(clues.spans(text)) for text in predictions.texts])
    sources, labelled = np.array(predictions.sources), predictions.labels >= 0
    names = list(dict.fromkeys(predictions.sources))
    parts = {"": labelled} | {f"{name}_": labelled & (sources == name) for name in names if len(names) > 1}
    return {
        prefix + name: value
        for prefix, rows in parts.items()
        if rows.any()
        for name, value in _scores(
            predictions.logits[rows], predictions.labels[rows], has_clue[rows], predictions.prior
        ).items()
    }


def balanced_rows(labels: np.ndarray) -> np.ndarray:
    """As many of each class, at most 500. They are the same rows for every system and seed."""
    members = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    size = min(BALANCED_CLASS_SIZE, *map(len, members))
    draw = np.random.default_rng(0)
    return np.sort(np.concatenate([draw.choice(rows, size, replace=False) for rows in members]))


def _scores(logits: np.ndarray, labels: np.ndarray, has_clue: np.ndarray, prior: Sequence[float]) -> dict[str, float]:
    balanced = balanced_rows(labels)
    slices = {
        "balanced": (logits[balanced], labels[balanced]),
        "balanced_uniform": (logits[balanced] - np.log(prior), labels[balanced]),
        "with_clue": (logits[has_clue], labels[has_clue]),
        "without_clue": (logits[~has_clue], labels[~has_clue]),
    }
    scores = classification_metrics(logits, labels) | bootstrap_intervals(logits.argmax(1), labels, logits.shape[1])
    for name, part in slices.items():
        found = classification_metrics(*part)
        scores[f"{name}_samples"] = len(part[1])
        scores |= {f"{name}_{metric}": found[metric] for metric in ("accuracy", "mcc", "f1") if found}
    return scores
