"""`poe` and `dfl`: training against a model that sees only the bias (Karimi Mahabadi et al. 2020)."""

import datasets
import numpy as np
import torch
from sklearn.preprocessing import scale
from torch.nn import functional

from ...data.clues import Clues
from ...text.words import split_words

_STAGES = 200
_LEARNING_RATE = 0.05


class BiasModel:
    """p_bias: a linear model of which clue phrases occur, or for pairs of their word overlap.

    It learns from zero weights as the main model trains, and has converged at the end. Since it gets no gradient from
    the main model, its stages can be computed beforehand: they are then the same in every process and after resuming.
    """

    def __init__(self, dataset: datasets.Dataset, labels: list[int], clues: Clues, num_labels: int) -> None:
        self.features = functional.pad(torch.from_numpy(_features(dataset, clues)).float(), (0, 1), value=1)
        self.labels = torch.tensor(labels)
        weights = torch.zeros(self.features.shape[1], num_labels, requires_grad=True)
        optimizer = torch.optim.Adam([weights], lr=_LEARNING_RATE)
        self.stages = [weights.detach().clone()]
        for _ in range(_STAGES):
            optimizer.zero_grad()
            loss = functional.cross_entropy(self.features @ weights, self.labels, reduction="sum")
            (loss + weights[:-1].square().sum()).backward()
            optimizer.step()
            self.stages.append(weights.detach().clone())

    def log_probabilities(self, rows: torch.Tensor, progress: float) -> torch.Tensor:
        """When that share of the run is over."""
        return (self.features[rows] @ self.stages[round(min(progress, 1) * _STAGES)]).log_softmax(-1)


class BiasedLoss:
    """What a bias model changes in the cross-entropy.

    With `poe` the loss is that of softmax(log p + strength · log p_bias). With `dfl` each sentence's loss is weighted
    by (1 − p_bias(true label))^strength.
    """

    def __init__(self, bias_model: BiasModel, method: str, strength: float) -> None:
        self.bias_model, self.method, self.strength = bias_model, method, strength

    def terms(self, rows: torch.Tensor, progress: float) -> dict[str, torch.Tensor]:
        """For `adjusted_cross_entropy`."""
        bias = self.bias_model.log_probabilities(rows.cpu(), progress)
        if self.method == "poe":
            return {"logit_offsets": self.strength * bias.to(rows.device)}
        of_true_label = bias.gather(1, self.bias_model.labels[rows.cpu(), None].clamp(min=0))[:, 0].exp()
        return {"loss_weight": (1 - of_true_label.to(rows.device)) ** self.strength}


def _features(dataset: datasets.Dataset, clues: Clues) -> np.ndarray:
    if "text_pair" in dataset.column_names:
        return scale(np.array(list(map(_overlap, dataset["text"], dataset["text_pair"]))))
    features = np.zeros((len(dataset), len(clues.phrases)), np.float32)
    for row, text in enumerate(dataset["text"][:]):
        features[row, list(clues.indices(text))] = 1
    return features


def _overlap(first: str, second: str) -> list[float]:
    one, other = set(split_words(first)), set(split_words(second))
    return [len(one & other) / max(1, len(words)) for words in (one, other, one | other)]
