"""A small student answers where it is sure, and the encoder reads the rest."""

from collections.abc import Sequence

import numpy as np

from ...model.asks import ASKING
from ...model.spans import Span
from ..decision import Decision
from .base import Engine, Scores

# How near to the boundary, in log-odds, the student counts as unsure.
_DOUBT = 2.5


class Cascade(Engine):
    """The label and the asks each come from the encoder only if the student leaves that one open.

    So neither depends on whether the other was wanted too. The student has the encoder's tokens, and no topics.
    """

    def __init__(self, student: Engine, encoder: Engine, *, for_labels: bool, for_asks: bool) -> None:
        self.student, self.encoder, self.name = student, encoder, encoder.name
        self.for_labels, self.for_asks = for_labels, for_asks

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return self.encoder.tokenize(texts)

    def offsets(self, texts: Sequence[str]) -> list[list[Span]]:
        return self.encoder.offsets(texts)

    def run(self, inputs: dict[str, np.ndarray]) -> Scores:
        return self.encoder.run(inputs)

    def score(self, texts: Sequence[str], decision: Decision) -> Scores:
        scores = self.student.score_tokens(self.tokenize(texts))
        asking = np.array([tokens[0, ASKING] for tokens in scores["ask_logits"]])
        of_label = (decision.margins(scores["logits"]) < _DOUBT) & self.for_labels
        # A wish is named by its words, so the student only rules asks out.
        of_asks = (asking > -_DOUBT) & self.for_asks
        if (unsure := of_label | of_asks).any():
            better = self.encoder.score([texts[index] for index in np.flatnonzero(unsure).tolist()], decision)
            for name, chosen in (("logits", of_label), ("span_logits", of_label), ("ask_logits", of_asks)):
                scores[name][chosen] = better[name][chosen[unsure]]
        return scores
