"""What the topics alone say about the label, for the backdoor adjustment."""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from ..model.backdoor import TopicBackdoor

# θ varies by about 0.1, so scikit-learn's default of 1 would shrink its effect a lot.
_INVERSE_PENALTY = 10


@torch.no_grad()
def fit_backdoor(backdoor: TopicBackdoor, proportions: np.ndarray, labels: np.ndarray, weight: float) -> None:
    """The effects are `weight` times a logistic regression's of the label on θ, and average to 0 over the corpus.

    They are there from the first step, so the encoder has no need to learn what the topics already explain.
    """
    labelled = labels >= 0
    regression = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000).fit(proportions[labelled], labels[labelled])
    effects = np.zeros(backdoor.effects.shape)
    # With two classes there is one row of coefficients, for the second.
    effects[:, regression.classes_[-len(regression.coef_) :]] = regression.coef_.T
    effects -= proportions.mean(axis=0) @ effects
    # Evenly spaced by their effect, few mixtures stand for the corpus better than a random draw.
    order = np.argsort(proportions @ effects[:, -1], kind="stable")
    count = len(backdoor.mixtures)
    backdoor.mixtures.copy_(
        torch.from_numpy(proportions[order[(2 * np.arange(count) + 1) * len(order) // (2 * count)]])
    )
    backdoor.effects.copy_(torch.from_numpy(weight * effects))
