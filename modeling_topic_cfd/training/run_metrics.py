"""The metrics that CausalTrainer adds to Trainer's own."""

from collections.abc import Callable
from typing import Any

import datasets
import numpy as np
from transformers import EvalPrediction

from ..data.planted import GROUP_COLUMN
from ..evaluation.metrics import classification_metrics, span_metrics, worst_group_accuracy
from ..model.spans import SPAN_NAMES, Span
from .span_predictions import logits_of
from .training_set import sources_of

# More values than this are a column of the user's that only shares the name.
_MOST_SOURCES = 20


def with_standard_metrics(compute_metrics: Any, prediction: EvalPrediction) -> dict[str, float]:
    prediction = EvalPrediction(
        logits_of(prediction.predictions), prediction.label_ids, prediction.inputs, prediction.losses
    )
    standard = classification_metrics(prediction.predictions, prediction.label_ids)
    return standard if compute_metrics is None else standard | compute_metrics(prediction)


def metrics_by_source(rows: datasets.Dataset, logits: np.ndarray, labels: np.ndarray | None) -> dict[str, float]:
    sources = np.array(list(map(str, sources_of(rows))))
    names = list(dict.fromkeys(sources.tolist()))
    if labels is None or not 1 < len(names) <= _MOST_SOURCES:
        return {}
    return {
        f"{source}_{name}": value
        for source in names
        for name, value in classification_metrics(logits[sources == source], labels[sources == source]).items()
    }


def metrics_of_groups(rows: datasets.Dataset, logits: np.ndarray, labels: np.ndarray | None) -> dict[str, float]:
    if labels is None or GROUP_COLUMN not in rows.column_names:
        return {}
    return {"worst_group_accuracy": worst_group_accuracy(logits.argmax(axis=1) == labels, rows[GROUP_COLUMN][:])}


def metrics_of_spans(
    rows: datasets.Dataset, span_logits: np.ndarray, decode: Callable[[str, np.ndarray], dict[str, Span | None]]
) -> dict[str, float]:
    """Of every sentence with span labels, whatever class it is given."""
    if not {"text", "antecedent"} <= set(rows.column_names):
        return {}
    marked = [(index, row) for index, row in enumerate(rows) if row["antecedent"] is not None]
    texts = [row["text"] for _, row in marked]
    predicted = [decode(row["text"], span_logits[index]) for index, row in marked]
    gold = [{name: row.get(name) for name in SPAN_NAMES} for _, row in marked]
    return span_metrics(texts, predicted, gold) if marked else {}


def including_time(metrics: dict[str, float], seconds: float) -> dict[str, float]:
    """A run's time and speeds, had it taken so many seconds more."""
    runtime = metrics["train_runtime"] + seconds
    slowdown = metrics["train_runtime"] / runtime
    rates = {name: round(value * slowdown, 3) for name, value in metrics.items() if name.endswith("_per_second")}
    return {**metrics, **rates, "train_runtime": round(runtime, 4)}
