"""What all engines share: texts in, one row of scores for each out."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from ..model.spans import Span
from .batching import length_sorted_batches, padded_inputs
from .decision import Decision

# `logits`, and from a model that has them `topic_proportions` and `span_logits`.
Scores = dict[str, np.ndarray]
OUTPUT_NAMES = ("logits", "topic_proportions", "span_logits")


class Engine(ABC):
    name: str
    pad_id: int
    token_budget = 1024

    @abstractmethod
    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        """Cut to the model's window, and not padded."""

    @abstractmethod
    def offsets(self, texts: Sequence[str]) -> list[list[Span]]:
        """Where each of those tokens is in its text."""

    @abstractmethod
    def run(self, inputs: dict[str, np.ndarray]) -> Scores:
        """One padded batch."""

    def score(self, texts: Sequence[str], decision: Decision) -> Scores:
        """In the order of `texts`. An approximate engine takes most care where `decision` is close."""
        token_ids = self.tokenize(texts)
        batches = list(length_sorted_batches([len(row) for row in token_ids], self.token_budget))
        parts = [self.run(padded_inputs([token_ids[index] for index in batch], self.pad_id)) for batch in batches]
        for part in parts:
            if "span_logits" in part:
                # One array per sentence, since batches differ in length.
                part["span_logits"] = np.fromiter(part["span_logits"], dtype=object)
        input_order = np.argsort(np.concatenate(batches))
        return {name: np.concatenate([part[name] for part in parts])[input_order] for name in parts[0]}
