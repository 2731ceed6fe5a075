"""What a reader may want to add to a group: groups that nearly joined it, and phrases that joined none."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .groups import SAME_WISH, PhraseSpace
from .saved_groups import Group

_NEARLY = 0.55 * SAME_WISH
_MOST_GROUPS, _MOST_PHRASES = 5, 8


class Neighbours(NamedTuple):
    """The nearest first."""

    keys: list[str]
    phrases: list[str]


def neighbours_of(
    chosen: Sequence[Group], groups: Sequence[Group], ungrouped: Sequence[str], space: PhraseSpace
) -> dict[str, Neighbours]:
    """By the key of each of the `chosen` groups."""
    groups = [group for group in groups if group.phrases]
    if not groups:
        return {}
    centres, vectors = np.stack([space.centre(group.phrases) for group in groups]), space.vectors(ungrouped)
    found = {}
    for group in chosen:
        centre = space.centre(group.phrases)
        others = (groups[at] for at in _nearest(centres @ centre, _MOST_GROUPS + 1))
        keys = [other.key for other in others if other.key != group.key][:_MOST_GROUPS]
        found[group.key] = Neighbours(keys, [ungrouped[at] for at in _nearest(vectors @ centre, _MOST_PHRASES)])
    return found


def _nearest(likeness: np.ndarray, most: int) -> list[int]:
    near = np.flatnonzero(likeness >= _NEARLY)
    return near[np.argsort(-likeness[near], kind="stable")[:most]].tolist()
