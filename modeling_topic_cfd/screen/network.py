"""The screen's network in NumPy. `student.py` has the same one in torch, for training."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

# How far to each side a convolution looks. Each one after the first adds its result to its input.
DILATIONS = (1, 2)
_SENTENCES_AT_ONCE = 128

Weights = Mapping[str, np.ndarray]


class Packed(NamedTuple):
    """The tokens of several sentences in one row, without padding. No sentence may be empty."""

    tokens: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of(cls, token_ids: Sequence[Sequence[int]]) -> Self:
        return cls(np.fromiter(chain.from_iterable(token_ids), np.int64), np.fromiter(map(len, token_ids), np.int64))

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.lengths) - self.lengths

    def sums(self, values: np.ndarray) -> np.ndarray:
        """From a value for each token to one for each sentence."""
        return np.add.reduceat(values, self.starts)

    def has_neighbour(self, distance: int) -> np.ndarray:
        """A column that says for each token whether its sentence has a token so far to the right of it."""
        place = np.arange(len(self.tokens)) - np.repeat(self.starts, self.lengths) + distance
        return ((place >= 0) & (place < np.repeat(self.lengths, self.lengths)))[:, None]


def log_odds(weights: Weights, token_ids: Sequence[Sequence[int]]) -> np.ndarray:
    """Of class 1, for each sentence."""
    starts = range(0, len(token_ids), _SENTENCES_AT_ONCE)
    batches = (Packed.of(token_ids[start : start + _SENTENCES_AT_ONCE]) for start in starts)
    return np.concatenate([np.empty(0), *(_forward(weights, batch) for batch in batches)])


def _forward(weights: Weights, batch: Packed) -> np.ndarray:
    def linear(name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    states = weights["embeddings"][weights["row_of_token"][batch.tokens]]
    for number, reach in enumerate(DILATIONS):
        left, right = (np.roll(states, -step, axis=0) * batch.has_neighbour(step) for step in (-reach, reach))
        features = linear(f"convolutions.{number}", np.hstack([left, states, right])).clip(min=0)
        states = states + features if number else features
    hidden = linear("hidden", np.maximum.reduceat(states, batch.starts)).clip(min=0)
    return linear("output", hidden)[:, 0]
