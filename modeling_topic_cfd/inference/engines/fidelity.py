"""Whether a converted engine gives what the checkpoint gives."""

from dataclasses import dataclass
from importlib import resources

import numpy as np

from ..decision import Decision

EXACT_TOLERANCE = 1e-4
LEAST_AGREEMENT = 0.995
LEAST_MCC = 0.99
# An int8 label is trusted if it is further from the boundary than nearly all errors seen, with room to spare.
_ERROR_QUANTILE = 0.99
_SAFETY_FACTOR = 1.25
_LEAST_MARGIN = 0.5
# Beyond this share of sentences scored twice, the exact graph alone is about as fast.
_MOST_RESCORED = 0.25


@dataclass(frozen=True)
class Verdict:
    """`problem` says why an engine is not faithful, and `drawback` why a faithful one is not worth choosing."""

    problem: str | None = None
    drawback: str | None = None
    margin: float = 0.0

    @property
    def objection(self) -> str | None:
        return self.problem or self.drawback


def probe_sentences() -> list[str]:
    """Model-written sentences in five languages, and the extremes of length."""
    sentences = resources.files(__package__).joinpath("probe_sentences.txt").read_text("utf-8").splitlines()
    return [*sentences, "", " ".join(sentences[:60])]


def judge_exact(reference: np.ndarray, logits: np.ndarray) -> Verdict:
    difference = np.abs(Decision().probabilities(logits) - Decision().probabilities(reference)).max()
    return Verdict(None if difference <= EXACT_TOLERANCE else f"its probabilities are off by {difference:.1g}")


def judge_int8(reference: np.ndarray, logits: np.ndarray) -> Verdict:
    """Choose the margin for scoring again, and judge the labels that result against the exact ones."""
    from sklearn.metrics import matthews_corrcoef

    if not np.isfinite(logits).all():
        return Verdict("its scores are not finite")
    decision = Decision()
    errors = np.ptp(logits - reference, axis=1)
    margin = max(_LEAST_MARGIN, _SAFETY_FACTOR * float(np.quantile(errors, _ERROR_QUANTILE)))
    rescored = decision.margins(logits) < margin
    expected = decision.labels(reference)
    found = np.where(rescored, expected, decision.labels(logits))
    agreement = (found == expected).mean()
    if agreement < LEAST_AGREEMENT or (agreement < 1 and matthews_corrcoef(expected, found) < LEAST_MCC):
        return Verdict(f"it changes {1 - agreement:.1%} of the labels", margin=margin)
    if rescored.mean() > _MOST_RESCORED:
        return Verdict(drawback=f"it has to score {rescored.mean():.0%} of the sentences twice", margin=margin)
    return Verdict(margin=margin)
