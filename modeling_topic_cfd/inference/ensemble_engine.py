"""Several models as one."""

from collections.abc import Sequence

import numpy as np

from ..evaluation.voting import vote
from ..model.spans import Span
from .decision import Decision
from .engine import Engine, Scores


class EnsembleEngine(Engine):
    """The label and its probability are voted on. Topics and spans are the first member's."""

    def __init__(self, groups: list[list[Engine]]) -> None:
        self.groups = groups
        self.first = groups[0][0]
        self.name = "+".join(dict.fromkeys(member.name for group in groups for member in group))

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return self.first.tokenize(texts)

    def offsets(self, texts: Sequence[str]) -> list[list[Span]]:
        return self.first.offsets(texts)

    def run(self, inputs: dict[str, np.ndarray]) -> Scores:
        return self._voted([[member.run(inputs) for member in group] for group in self.groups], Decision())

    def score(self, texts: Sequence[str], decision: Decision) -> Scores:
        return self._voted([[member.score(texts, decision) for member in group] for group in self.groups], decision)

    def _voted(self, scores: list[list[Scores]], decision: Decision) -> Scores:
        def as_logits(probabilities: np.ndarray) -> np.ndarray:
            """Those that `decision` turns back into these probabilities."""
            return np.log(probabilities.clip(min=1e-300)) - decision.shift

        groups = [[decision.probabilities(member["logits"]) for member in group] for group in scores]
        return scores[0][0] | {"logits": as_logits(vote(groups, lambda voter: decision.labels(as_logits(voter))))}
