"""Wishes within products, categories or periods, and which of them are unusually common there or rising."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import betainc

from ..columns.column import Column
from ..columns.dates import PERIODS
from ..columns.grouping import NO_DATE, group_by
from ..columns.lookup import find_column
from ..detections.detections import Detections
from ..errors import InputError
from .counting import Population, Tally, documents_of, ranked
from .results import Breakdown, Find, Rise, Slice, Standing, Wish

FALSE_MARK_CHANCE = 0.05  # of any false mark in a whole breakdown
LEAST_TESTED = 5  # documents of a wish. Rarer ones would add comparisons, and hardly ever a mark
_RECENT_SHARES = (0.0, 0.25, 0.5)  # "recent" is the last period, the last quarter of the documents, or the last half


class _Split(NamedTuple):
    """The documents of one value, or of the whole file, before a period and from then on."""

    since: int
    before: int
    after: int


def crossed_columns(detections: Detections, wanted: str) -> list[Column]:
    """`wanted` is a column, or two with a comma between them."""
    name, _, period = wanted.rpartition(":")
    is_one = find_column(detections, wanted) or (find_column(detections, name) and period in PERIODS)
    columns = [group_by(detections, name.strip()) for name in ([wanted] if is_one else wanted.split(","))]
    if len(columns) > 2 or len({column.source for column in columns}) < len(columns):
        raise InputError(f"--by {wanted}: name one column or two different ones, as in category,date:month.")
    return columns


def break_down(wishes: Sequence[Wish], columns: Sequence[Column], tally: Tally) -> Breakdown:
    cells = np.ravel_multi_index([column.codes for column in columns], [len(column.values) for column in columns])
    _, examples, slice_of = np.unique(cells, return_index=True, return_inverse=True)
    tested = [wish for wish in wishes if tally.has_all and wish.documents >= LEAST_TESTED]
    period = next((column for column in columns if column.period), None)
    timeline = _Timeline(period, next((each for each in columns if each is not period), None)) if period else None
    comparisons = len(tested) * (len(examples) + (timeline.comparisons if timeline else 0))
    level = FALSE_MARK_CHANCE / max(comparisons, 1)
    rises = [rise for wish in tested for rise in timeline.rises(wish, tally, level)] if timeline else []

    populations = tally.populations(slice_of, len(examples))
    standings: list[list[Standing]] = [[] for _ in examples]
    for wish in wishes:
        own_rises = [rise for rise in rises if rise.wish is wish]
        for part, here, elsewhere, chance in _parts(wish, slice_of, populations, tally):
            since = timeline.rising_since(own_rises, examples[part]) if timeline else None
            standings[part].append(Standing(wish, here, elsewhere, chance <= level, since))
    slices = [
        Slice(tuple(column.values[column.codes[example]] for column in columns), among.size, _ranked(listed))
        for example, among, listed in zip(examples, populations, standings, strict=True)
    ]
    return Breakdown(
        tuple(column.name for column in columns), period.name if period else None, slices, rises, comparisons
    )


def _parts(
    wish: Wish, slice_of: np.ndarray, populations: Sequence[Population], tally: Tally
) -> Iterator[tuple[int, Wish, float | None, float]]:
    """For each slice with the wish: the wish there, its share elsewhere, and the chance of so many there."""
    finds_in: dict[int, list[Find]] = defaultdict(list)
    for find in wish.finds:
        finds_in[slice_of[find.document]].append(find)
    total, repetition, everything = wish.documents, tally.repetition(documents_of(wish.finds)), tally.everything.size
    for part, finds in finds_in.items():
        here, size = tally.wish(wish.name, wish.kind, finds, populations[part], wish.is_new), populations[part].size
        if size is None or everything is None or size == everything:
            yield part, here, None, 1.0
            continue
        chance = chance_of_as_many(here.documents, total, size / everything, repetition) if total >= LEAST_TESTED else 1
        yield part, here, (total - here.documents) / (everything - size), chance


def _ranked(standings: Sequence[Standing]) -> list[Standing]:
    return [replace(standings[at], here=here) for at, here in ranked([standing.here for standing in standings])]


class _Timeline:
    """Compares recent periods with earlier ones, within each value of another column if there is one."""

    def __init__(self, period: Column, other: Column | None) -> None:
        self._period, self._other = period, other
        self._is_dated = np.array([value != NO_DATE for value in period.values], bool)[period.codes]
        self._value_of = other.codes if other else np.zeros_like(period.codes)
        periods_of: dict[int, list[int]] = defaultdict(list)
        for value, code in zip(self._value_of[self._is_dated], period.codes[self._is_dated], strict=True):
            periods_of[int(value)].append(code)
        self._splits = {value: _splits(np.bincount(codes)) for value, codes in periods_of.items()}
        self.comparisons = sum(map(len, self._splits.values()))

    def rises(self, wish: Wish, tally: Tally, level: float) -> Iterator[Rise]:
        documents = documents_of(wish.finds)
        documents = documents[self._is_dated[documents]]
        for value in np.unique(self._value_of[documents]).tolist():
            own = documents[self._value_of[documents] == value]
            tests = []
            for split in self._splits[value]:
                recent = int((self._period.codes[own] >= split.since).sum())
                expected = split.after / (split.before + split.after)
                tests.append((chance_of_as_many(recent, len(own), expected, tally.repetition(own)), recent, split))
            if tests and min(tests)[0] <= level:
                _, recent, split = min(tests)
                within, since = self._other.values[value] if self._other else None, self._period.values[split.since]
                yield Rise(wish, within, since, (len(own) - recent) / split.before, recent / split.after)

    def rising_since(self, rises: Sequence[Rise], document: int) -> str | None:
        """The start of the rise that this document lies in."""
        within = self._other.values[self._value_of[document]] if self._other else None
        rise = next((rise for rise in rises if rise.within == within and self._is_dated[document]), None)
        return rise.since if rise and self._period.values.index(rise.since) <= self._period.codes[document] else None


def _splits(sizes: np.ndarray) -> list[_Split]:
    """`sizes` has the documents of each period, up to the last that has any."""
    from_then_on, total = sizes[::-1].cumsum()[::-1], int(sizes.sum())
    starts = {int(np.flatnonzero(from_then_on >= share * total)[-1]) for share in _RECENT_SHARES}
    splits = [_Split(since, total - int(from_then_on[since]), int(from_then_on[since])) for since in sorted(starts)]
    return [split for split in splits if split.before]


def chance_of_as_many(hits: int, total: int, expected: float, repetition: float) -> float:
    """That `hits` or more of a wish's `total` documents fall in a part that holds `expected` of all documents."""
    return float(betainc(hits / repetition, (total - hits) / repetition + 1, expected)) if hits else 1.0
