"""What the trainer predicts with a model that has a span head."""

from typing import Any

import numpy as np
from transformers.trainer_utils import PredictionOutput


class Predictions(PredictionOutput):
    """`predictions` has the logits, as for any classifier, and `span_logits` has those of a span head."""

    span_logits: np.ndarray | None = None


def logits_of(predictions: Any) -> Any:
    """Inside the evaluation loop, the span logits travel beside them."""
    return predictions[0] if isinstance(predictions, tuple) else predictions
