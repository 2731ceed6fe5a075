"""From logits to probabilities and labels."""

import logging
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..errors import InputError
from ..model.label_prior import Prior, out_of_reach, prior_shift

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Decision:
    """The most probable label wins, unless there is a threshold for class 1."""

    shift: np.ndarray | float = 0.0
    threshold: float | None = None

    @classmethod
    def for_model(cls, config: dict[str, Any], threshold: float | None, class_prior: Prior | None) -> Self:
        if threshold is not None and not 0 <= threshold <= 1:
            raise InputError(f"The threshold is a probability between 0 and 1, not {threshold}.")
        if threshold is not None and len(config["id2label"]) != 2:
            raise InputError(f"A threshold needs a model with two classes, and this one has {len(config['id2label'])}.")
        try:
            if warning := out_of_reach(config, class_prior, threshold):
                logger.warning(warning)
            if class_prior is None:
                return cls(threshold=threshold)
            shift = np.array(prior_shift(class_prior, config.get("train_prior")))
        except ValueError as error:
            raise InputError(str(error)) from error
        if config.get("class_prior") is not None:
            # The logits already hold the checkpoint's own replacement.
            shift -= prior_shift(config["class_prior"], config["train_prior"])
        return cls(shift, threshold)

    @property
    def boundary(self) -> float:
        """With two classes, the model's own probability at which label 1 begins, before the prior is replaced."""
        threshold = 0.5 if self.threshold is None else self.threshold
        weights = np.array([1 - threshold, threshold]) * np.exp(-self.shift)
        return float(weights[1] / weights.sum())

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        shifted = logits.astype(float) + self.shift
        weights = np.exp(shifted - shifted.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True)

    def labels(self, logits: np.ndarray) -> np.ndarray:
        probabilities = self.probabilities(logits)
        if self.threshold is None:
            return probabilities.argmax(axis=1)
        return (probabilities[:, 1] >= self.threshold).astype(int)

    def margins(self, logits: np.ndarray) -> np.ndarray:
        """How far each sentence is from getting another label, in log-odds."""
        shifted = logits.astype(float) + self.shift
        if self.threshold is None:
            ranked = np.sort(shifted, axis=1)
            return ranked[:, -1] - ranked[:, -2]
        with np.errstate(divide="ignore"):
            boundary = np.log(self.threshold) - np.log1p(-self.threshold)
        return np.abs(shifted[:, 1] - shifted[:, 0] - boundary)
