"""How each wish's share differs between two sets of documents. The page's statistics.js does the same after an edit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..estimation.intervals import differences, exact_interval
from .counting import Tally, documents_of
from .results import Change, Share, Sides, Versus, Wish
from .trends import FALSE_MARK_CHANCE, LEAST_TESTED, chance_of_as_many

RISING, FALLING, NEW, GONE, MORE, LESS = "rising", "falling", "new", "gone", "more common", "less common"


def compare(wishes: Sequence[Wish], sides: Sides, tally: Tally) -> Versus:
    side_of = np.full(len(sides.column.values), -1)
    side_of[sides.first.codes], side_of[sides.second.codes] = 0, 1
    sizes = np.array([sides.first.documents, sides.second.documents])
    changes, chances = [], {}
    for place, wish in enumerate(wishes):
        documents = documents_of(wish.finds)
        own_sides = side_of[sides.column.codes[documents]]
        counts, repetition = np.bincount(own_sides + 1, minlength=3)[1:], tally.repetition(documents[own_sides >= 0])
        shares = exact_interval(counts / sizes, sizes / repetition)
        first, second = (Share(*map(float, share)) for share in zip(*shares, strict=True))
        difference = Share(*(float(values[1]) for values in differences(shares, 0)))
        changes.append(Change(wish, (int(counts[0]), int(counts[1])), first, second, difference))
        if (total := counts.sum()) >= LEAST_TESTED:
            tails = (chance_of_as_many(counts[at], total, sizes[at] / sizes.sum(), repetition) for at in (0, 1))
            chances[place] = 2 * min(tails)
    # Holm's steps: the clearest difference must pass the strictest level, and the first to fail ends the marks.
    for step, place in enumerate(sorted(chances, key=chances.__getitem__)):
        if chances[place] > FALSE_MARK_CHANCE / (len(chances) - step):
            break
        changes[place] = replace(changes[place], mark=_mark(changes[place], sides.is_ordered))
    return Versus(sides, changes, len(chances))


def _mark(change: Change, is_ordered: bool) -> str:
    if change.difference.value > 0:
        return (RISING if change.documents[0] else NEW) if is_ordered else MORE
    return (FALLING if change.documents[1] else GONE) if is_ordered else LESS
