"""Whether probabilities can be taken at their word."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

_BINS = 10
_TEMPERATURE_RANGE = (0.5, 10.0)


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
