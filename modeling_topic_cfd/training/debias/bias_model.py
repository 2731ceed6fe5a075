"""`poe` and `dfl`: training against a model that sees only the bias (Karimi Mahabadi et al. 2020)."""

import datasets
import numpy as np
from sklearn.linear_model import LogisticRegression

from ...data.clues import Clues
from ...data.labels import NO_LABEL
from ...text.words import split_words

_FOCUS = 2
_ABSENT_CLASS = 1e-6


def bias_probabilities(dataset: datasets.Dataset, labels: np.ndarray, clues: Clues, num_labels: int) -> np.ndarray:
    """p_bias: a logistic regression on which clue phrases occur, or for pairs on their word overlap.

    It is fitted to its own loss beforehand, and so gets no gradient from the main model's.
    """
    if "text_pair" in dataset.column_names:
        features = np.array(list(map(_overlap, dataset["text"], dataset["text_pair"])))
    else:
        features = np.zeros((len(dataset), len(clues.phrases)), np.float32)
        for row, text in enumerate(dataset["text"]):
            features[row, list(clues.indices(text))] = 1
    labelled = labels != NO_LABEL
    regression = LogisticRegression(max_iter=1000).fit(features[labelled], labels[labelled])
    probabilities = np.full((len(dataset), num_labels), _ABSENT_CLASS)
    probabilities[:, regression.classes_] = regression.predict_proba(features)
    return probabilities


def product_of_experts(bias: np.ndarray) -> dict[str, list[list[float]]]:
    """The loss is that of softmax(log p_main + log p_bias)."""
    return {"logit_offsets": np.log(bias).tolist()}


def debiased_focal_loss(bias: np.ndarray, labels: np.ndarray) -> dict[str, list[float]]:
    """Each sentence's loss is weighted by (1 − p_bias(true label))²."""
    return {"loss_weight": ((1 - bias[np.arange(len(labels)), labels.clip(min=0)]) ** _FOCUS).tolist()}


def _overlap(first: str, second: str) -> list[float]:
    one, other = set(split_words(first)), set(split_words(second))
    return [len(one & other) / max(1, len(words)) for words in (one, other, one | other)]
