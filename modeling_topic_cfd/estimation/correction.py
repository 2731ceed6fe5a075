"""Rates corrected for the detector's errors, from a labelled sample that is stratified by probability.

Separate uncertainties are joined by the root of the sum of squares, each side on its own (the "method of variance
estimates recovery"). Every part has an exact interval, so a stratum that showed no error still counts as uncertain.
"""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from .intervals import Estimates, GroupCounts, exact_interval

LEAST_OWN_LABELS = 50
_LEAST_UNPOOLED_LABELS = 10
OWN, POOLED, NONE = "own", "pooled", "none"
# Of a group's units, the share that may lie in strata where it has no label.
_MOST_UNSEEN = 0.05
# Recall less the false-alarm rate. Below it, dividing by it says nothing.
_LEAST_SEPARATION = 0.05


@dataclass(frozen=True)
class Labels:
    """A labelled sample within the units that it was drawn from."""

    stratum: np.ndarray  # of every unit, from 0; a stratum's units are all found or all not found
    chosen: np.ndarray  # the labelled units' positions
    truth: np.ndarray  # their labels
    drawn_by: str | None = None  # the grouping that the sample was drawn by


@dataclass(frozen=True)
class Correction:
    """One entry for each group."""

    rates: Estimates  # NaN where `method` is NONE
    labelled: np.ndarray
    method: np.ndarray
    precision: Estimates  # of the detector. NaN unless `method` is OWN, and where it would divide by 0
    recall: Estimates


def correct(
    found: np.ndarray, group: np.ndarray, counts: GroupCounts, labels: Labels, pool: np.ndarray | bool = True
) -> Correction:
    """Each group from its own labels where it has enough, and otherwise from the error rates of the whole sample.

    `pool` is false for groups whose error rates are known to differ. There a few own labels are better than that.
    """
    labelled = np.bincount(group[labels.chosen], minlength=len(counts.total))
    whole = len(counts.total) == 1
    pool = np.broadcast_to(pool, len(labelled))
    least = np.where(pool, LEAST_OWN_LABELS, _LEAST_UNPOOLED_LABELS)
    candidates = np.flatnonzero((labelled >= np.minimum(least, counts.total)) | whole)
    cells = _Cells(found, group, candidates, labels)
    usable = (cells.unseen_share <= _MOST_UNSEEN) | whole | ~pool[candidates]
    corpus = _Cells(found, np.zeros(len(found), int), np.zeros(1, int), labels)
    caught, missed = (corpus.true_share(strata, finite=False) for strata in (corpus.is_found, ~corpus.is_found))
    sizes = _true_effective_size(counts, found.mean(), caught.value[0], missed.value[0])
    own = _with_corpus_noise(cells.true_share(), sizes[candidates])

    precision, recall = (Estimates(*unknown) for unknown in np.full((2, 3, len(labelled)), np.nan))
    rates = Estimates(*np.where(pool, _pooled(counts.rates, found.mean(), caught, missed), np.nan))
    method = np.where(np.isnan(rates.value), NONE, POOLED)
    method[candidates[usable]] = OWN
    accuracy = _precision_and_recall(cells, counts.rates.value[candidates])
    for target, source in zip(chain(rates, precision, recall), chain(own, *accuracy), strict=True):
        target[candidates[usable]] = source[usable]
    return Correction(rates, labelled, method, precision, recall)


class _Cells:
    """Some groups × the strata. Within a cell the labelled units are a simple random sample."""

    def __init__(self, found: np.ndarray, group: np.ndarray, wanted: np.ndarray, labels: Labels) -> None:
        strata = int(labels.stratum.max()) + 1
        line_of_group = np.full(int(group.max()) + 1, len(wanted))  # the other groups share a last line
        line_of_group[wanted] = np.arange(len(wanted))
        cell = line_of_group[group] * strata + labels.stratum

        def table(cells: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
            return np.bincount(cells, weights, (len(wanted) + 1) * strata).reshape(-1, strata)

        seen, hits = table(cell[labels.chosen]), table(cell[labels.chosen], labels.truth)
        self.is_found: np.ndarray = table(cell, found).sum(axis=0) > 0
        self._size, self._seen = table(cell)[:-1], seen[:-1]
        self._weight = self._size / self._size.sum(axis=1, keepdims=True)
        # A cell without labels borrows its stratum's share, or the detector's word, and may be anything from 0 to 1.
        borrowed = np.where(seen.any(axis=0), hits.sum(axis=0) / np.maximum(seen.sum(axis=0), 1), self.is_found)
        self._shares = exact_interval(np.where(seen, hits / np.maximum(seen, 1), borrowed)[:-1], self._seen)
        self.unseen_share = (self._weight * (self._seen == 0)).sum(axis=1)

    def true_share(self, strata: np.ndarray | bool = True, finite: bool = True) -> Estimates:
        """Of each group's units, those that are true and in these strata. If `finite`, a cell read whole is certain."""
        weight = self._weight * strata
        unread = np.sqrt(1 - self._seen / np.maximum(self._size, 1)) if finite else 1.0

        def margin(limit: np.ndarray) -> np.ndarray:
            parts = weight * unread * np.abs(limit - self._shares.value)
            return np.linalg.norm(parts * (self._seen > 0), axis=1) + (parts * (self._seen == 0)).sum(axis=1)

        value = (weight * self._shares.value).sum(axis=1).clip(0, 1)
        return Estimates(value, value - margin(self._shares.low), value + margin(self._shares.high))


def _precision_and_recall(cells: _Cells, found: np.ndarray) -> tuple[Estimates, Estimates]:
    """`found` is the share of each group that the detector flagged."""
    caught, missed = (cells.true_share(strata, finite=False) for strata in (cells.is_found, ~cells.is_found))
    with np.errstate(divide="ignore", invalid="ignore"):
        precision = Estimates(*(np.array(caught) / found).clip(0, 1))
        recall = caught.value / (caught.value + missed.value)

        def margin(caught_limit: np.ndarray, missed_limit: np.ndarray) -> np.ndarray:
            moved = [caught_limit / (caught_limit + missed.value), caught.value / (caught.value + missed_limit)]
            return np.linalg.norm(np.nan_to_num(moved - recall), axis=0)

        low, high = recall - margin(caught.low, missed.high), recall + margin(caught.high, missed.low)
    return precision, Estimates(recall, low.clip(0, 1), high.clip(0, 1))


def _true_effective_size(counts: GroupCounts, overall: float, caught: float, missed: float) -> np.ndarray:
    """True labels bunch more than detected ones, which errors blur: by the square of the correlation of the two."""
    true = caught + missed
    spread = overall * (1 - overall) * true * (1 - true)
    agreement = (caught - overall * true) ** 2 / spread if spread > 0 else 0
    design_effect = 1 + (counts.total / counts.effective_size - 1) / max(agreement, _LEAST_SEPARATION**2)
    return np.maximum(counts.total / design_effect, counts.least_size)


def _with_corpus_noise(labelling: Estimates, effective_size: np.ndarray) -> Estimates:
    """Add what other documents would have changed, so that the interval means what the raw one means."""
    value, low, high = exact_interval(labelling.value, effective_size)
    down, up = np.hypot(value - low, value - labelling.low), np.hypot(high - value, labelling.high - value)
    return Estimates(value, (value - down).clip(0, 1), (value + up).clip(0, 1))


def _pooled(raw: Estimates, overall: float, caught: Estimates, missed: Estimates) -> Estimates:
    """Rogan and Gladen's (raw − false alarms) / (recall − false alarms).

    Recall and false alarms are carried over to a group. Precision can't be, because it follows the group's own rate.
    `overall` is the share of the corpus that was found; `caught` is true and found, and `missed` true and not found.
    """

    def corrected(rate: np.ndarray, caught: np.ndarray, missed: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore", invalid="ignore"):
            recall, false_alarms = caught / (caught + missed), (overall - caught) / (1 - caught - missed)
            separation = recall - false_alarms
            return np.where(separation > _LEAST_SEPARATION, (rate - false_alarms) / separation, np.nan)

    value = corrected(raw.value, caught.value, missed.value)
    # Each of the three inputs at each of its limits: 3 × 2 × groups.
    moves = np.array(
        [
            [corrected(limit, caught.value, missed.value) - value for limit in raw[1:]],
            [corrected(raw.value, limit, missed.value) - value for limit in caught[1:]],
            [corrected(raw.value, caught.value, limit) - value for limit in missed[1:]],
        ]
    )
    down, up = (np.linalg.norm((sign * moves).max(axis=1).clip(0), axis=0) for sign in (-1, 1))
    # A limit at which the detector might be useless leaves the rate open.
    down, up = np.nan_to_num(down, nan=np.inf), np.nan_to_num(up, nan=np.inf)
    value = value.clip(0, 1)
    return Estimates(value, (value - down).clip(0, 1), (value + up).clip(0, 1))
