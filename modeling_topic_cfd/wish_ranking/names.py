"""A group's name: the words of one of its customers."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from .phrases import wording_of
from .results import Find


def names_for(finds: Sequence[Find], typicality: Mapping[str, float]) -> Iterator[str]:
    """Endless, the best first."""
    uses = Counter(find.phrase for find in finds)

    def merit(find: Find) -> float:
        return typicality[find.phrase] + 0.05 * math.log(find.score) + 0.02 * math.log(uses[find.phrase])

    names = list(dict.fromkeys(_as_heading(find.wanted) for find in sorted(finds, key=merit, reverse=True)))
    yield from names
    yield from (f"{names[0]} ({number})" for number in count(2))


def _as_heading(wanted: str) -> str:
    wording = wording_of(wanted)
    return wording[:1].upper() + wording[1:]
