"""The scores of labels, of probabilities and of spans. None needs a network."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import datasets
import evaluate
import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn import metrics

from ..model.spans import SPAN_NAMES, Span

_BINS = 10
_TEMPERATURE_RANGE = (0.5, 10.0)

Spans = Mapping[str, Span | None]


class ClassificationMetrics(evaluate.Metric):
    """Accuracy, MCC, and F1, precision and recall: those of class 1 for two classes, macro averages for more."""

    def _info(self) -> evaluate.MetricInfo:
        columns = {"predictions": datasets.Value("int32"), "references": datasets.Value("int32")}
        return evaluate.MetricInfo(description=self.__doc__, citation="", features=datasets.Features(columns))

    def _compute(self, predictions: Sequence[int], references: Sequence[int], num_labels: int) -> dict[str, float]:
        predicted, true = np.asarray(predictions), np.asarray(references)
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            true, predicted, average="binary" if num_labels == 2 else "macro", zero_division=0
        )
        one_class = len(np.union1d(predicted, true)) == 1
        return {
            "accuracy": float(metrics.accuracy_score(true, predicted)),
            "mcc": 0.0 if one_class else float(metrics.matthews_corrcoef(true, predicted)),
            "f1": float(f1),
            "precision": float(precision),
            "recall": float(recall),
        }


def classification_metrics(logits: Any, labels: Any) -> dict[str, float]:
    """The metrics of the most probable labels, over the sentences that have a label."""
    labelled = np.ravel(labels) >= 0
    if not labelled.any():
        return {}
    logits, labels = np.asarray(logits, float)[labelled], np.ravel(labels)[labelled].astype(int)
    # In memory, so that processes evaluating side by side don't wait on one cache file.
    metric = ClassificationMetrics(keep_in_memory=True)
    scores = metric.compute(predictions=logits.argmax(axis=1), references=labels, num_labels=logits.shape[1])
    return scores | {"calibration_error": calibration_error(softmax(logits, axis=1), labels)}


def metrics_by_class(logits: Any, labels: Any, names: Sequence[str]) -> dict[str, float]:
    """With more than two classes, such as `class_joy_f1`. A name is spelled so that any experiment tracker takes it."""
    labelled = np.ravel(labels) >= 0
    if len(names) == 2 or not labelled.any():
        return {}
    keys = [re.sub(r"[^\w.-]+", "-", name) for name in names]
    keys = keys if len(set(keys)) == len(keys) else [f"{number}-{key}" for number, key in enumerate(keys)]
    true, predicted = np.ravel(labels)[labelled].astype(int), np.argmax(logits, axis=1)[labelled]
    scores = metrics.precision_recall_fscore_support(true, predicted, labels=range(len(names)), zero_division=0)
    return {
        f"class_{key}_{metric}": values[number].item()
        for number, key in enumerate(keys)
        for metric, values in zip(("precision", "recall", "f1", "samples"), scores, strict=True)
    }


def worst_group_accuracy(is_right: np.ndarray, groups: Sequence[str]) -> float:
    _, numbers = np.unique(groups, return_inverse=True)
    return float((np.bincount(numbers, is_right) / np.bincount(numbers)).min())


def calibration_error(probabilities: np.ndarray, labels: np.ndarray) -> float:
    """Expected calibration error in ten equal bins: of class 1 for two classes, otherwise of the chosen class."""
    judged = np.ones(len(labels), int) if probabilities.shape[1] == 2 else probabilities.argmax(axis=1)
    stated = probabilities[np.arange(len(labels)), judged]
    bins = np.clip(np.nan_to_num(stated) * _BINS, 0, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, stated - (labels == judged))).sum() / len(labels))


def best_temperature(logits: np.ndarray, labels: np.ndarray, offsets: np.ndarray | float = 0.0) -> float:
    """The T under which softmax(logits / T + offsets) makes the labels most likely."""

    def loss(temperature: float) -> float:
        return -log_softmax(logits / temperature + offsets, axis=1)[np.arange(len(labels)), labels].mean()

    return float(minimize_scalar(loss, bounds=_TEMPERATURE_RANGE, method="bounded").x)


def span_metrics(texts: Sequence[str], predicted: Sequence[Spans], gold: Sequence[Spans]) -> dict[str, float]:
    """Means over the sentences."""
    rows = [_sentence_scores(*sentence) for sentence in zip(texts, predicted, gold, strict=True)]
    names = ("span_exact_match", "span_f1", "span_precision", "span_recall")
    return dict(zip(names, np.mean(rows, axis=0).tolist(), strict=True))


def _sentence_scores(text: str, predicted: Spans, gold: Spans) -> tuple[float, float, float, float]:
    def words(start: int, end: int) -> int:
        # The official scorer slices with inclusive ends, and so drops each span's last character.
        return len(text[start : max(start, end - 1)].split())

    exact = all(tuple(predicted[name] or ()) == tuple(gold[name] or ()) for name in SPAN_NAMES)
    shared = found = wanted = 0
    for ours, theirs in ((predicted[name], gold[name]) for name in SPAN_NAMES):
        found += words(*ours) if ours else 0
        wanted += words(*theirs) if theirs else 0
        shared += words(max(ours[0], theirs[0]), min(ours[1], theirs[1])) if ours and theirs else 0
    antecedent = predicted["antecedent"]
    if not shared or antecedent is None or not words(*antecedent):
        return exact, 0, 0, 0
    return exact, 2 * shared / (found + wanted), shared / found, shared / wanted
