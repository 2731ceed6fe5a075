"""Training batches with little padding."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.metrics.cluster import contingency_matrix
from torch.utils.data import Sampler

# Sorting within pools, and not the whole data, gives a sentence new batch mates in each epoch.
_STEPS_PER_POOL = 128
_LENGTH_BINS = 10
_MOST_EXPLAINED = 0.25


def length_predicts_label(lengths: Sequence[int], labels: Sequence[int]) -> bool:
    """Whether batches of similar length would be mostly of one class, which stalls training.

    The measure is Goodman and Kruskal's tau: the share of the labels' Gini impurity that bins of length remove.
    """
    bins = np.searchsorted(np.quantile(lengths, np.linspace(0, 1, _LENGTH_BINS + 1)[1:-1]), lengths)
    joint = contingency_matrix(bins, labels) / len(labels)
    purity = (joint.sum(axis=0) ** 2).sum()
    purity_in_bins = (joint**2 / joint.sum(axis=1, keepdims=True)).sum()
    return bool(purity_in_bins - purity > _MOST_EXPLAINED * (1 - purity))


class SimilarLengthSampler(Sampler[int]):
    """Gives each optimizer step sentences of similar length, and takes the steps in random order.

    The order depends on the seed and the epoch alone. So a resumed run repeats it, and a step has the same sentences
    however it is divided between processes and accumulated batches.
    """

    def __init__(self, lengths: Sequence[int], sentences_per_step: int, seed: int) -> None:
        self.lengths = np.asarray(lengths)
        self.sentences_per_step = sentences_per_step
        self.seed = seed
        self.epoch = 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return len(self.lengths)

    def __iter__(self) -> Iterator[int]:
        random = np.random.default_rng([self.seed, self.epoch])
        order = random.permutation(len(self))
        size = self.sentences_per_step
        whole_steps = order[: len(order) // size * size]
        for start in range(0, len(whole_steps), size * _STEPS_PER_POOL):
            pool = whole_steps[start : start + size * _STEPS_PER_POOL]
            pool[:] = pool[np.argsort(self.lengths[pool], kind="stable")]
        random.shuffle(whole_steps.reshape(-1, size))
        return iter(order.tolist())
