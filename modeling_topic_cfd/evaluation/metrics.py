"""Classification metrics, through `evaluate` and without a network."""

from collections.abc import Sequence
from typing import Any

import datasets
import evaluate
import numpy as np
from scipy.special import softmax
from sklearn import metrics

from .calibration import calibration_error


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
