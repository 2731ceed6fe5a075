"""Who scored a sentence, and what the audit says about the finds that the screen lost."""

from dataclasses import dataclass
from typing import NamedTuple

from ..errors import counted

SCORED_BY = "scored_by"
# The values of that field. An audited sentence was ruled out by the screen and read by the encoder anyway.
SCORERS = SCREEN, ENCODER, AUDIT = "screen", "encoder", "audit"
AUDIT_ONE_IN = 100
_TOLERATED_LOSS = 0.03
_TAIL = 0.025


class FindsLost(NamedTuple):
    """As a share of the finds that the encoder alone would have made, with a 95% interval."""

    share: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"an estimated {self.share:.1%} of the finds (95% interval {self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True)
class Audit:
    sentences: int
    finds: int  # with those of the audit
    unread: int  # by the encoder
    audited: int
    audit_finds: int

    @property
    def finds_lost(self) -> FindsLost:
        """The audit is a random sample of what was ruled out, so Clopper and Pearson's limits hold for its finds."""
        from scipy.special import betaincinv

        hits, others = self.audit_finds, self.audited - self.audit_finds
        low = betaincinv(hits, others + 1, _TAIL) if hits else 0.0
        high = betaincinv(hits + 1, others, 1 - _TAIL) if others else 1.0
        lost = (float(rate) * self.unread for rate in (hits / max(self.audited, 1), low, high))
        return FindsLost(*(count and count / (count + self.finds) for count in lost))

    @property
    def warning(self) -> str | None:
        """None unless the loss is too high by more than chance explains."""
        if not self.audit_finds or self.finds_lost.low <= _TOLERATED_LOSS:
            return None
        return (
            f"The screen does not suit these texts: it lost {self.finds_lost}. Run the command again with "
            "--no-screen, or train a screen on them with `topic-cfd screen`."
        )

    def __str__(self) -> str:
        alone = f"The screen alone scored {self.unread:,} of {counted(self.sentences, 'sentence')}."
        if not self.audited:
            return f"{alone} That is too few for an audit." if self.unread else alone
        audit = f"{alone} An audit of {self.audited:,} more that it had ruled out found"
        if not self.audit_finds:  # an estimate of 0% with a wide interval would say nothing
            return f"{audit} no counterfactual."
        return f"{audit} {counted(self.audit_finds, 'counterfactual')}, so it lost {self.finds_lost}."
