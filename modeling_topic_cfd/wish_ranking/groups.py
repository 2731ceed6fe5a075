"""Which phrases are the same wish."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from .gists import split_phrase
from .space import Phrases, PhraseSpace

# The mean likeness between the phrases of two groups, from which on they are one wish.
SAME_WISH = 0.62
# Enough for a lone phrase that ends in a group's main subject, as "springy colors" does.
_SAME_HEAD = 0.4
# Linkage takes time and memory by the square, so it sees only this many phrases at once.
_BATCH_SIZE = 3000
_MOST_CENTRES = 3000


def group_phrases(phrases: Phrases, known: Sequence[Phrases], space: PhraseSpace) -> list[Phrases]:
    """The members of each known group, then new groups. Phrases that point different ways never meet."""
    groups: list[Phrases] = [{} for _ in known]
    home = {phrase: position for position, group in enumerate(known) for phrase in group}
    waiting: dict[str, list[str]] = defaultdict(list)
    # The commonest first, and in an order that doesn't depend on that of the file.
    for phrase in sorted(phrases, key=lambda phrase: (-phrases[phrase], len(phrase), phrase)):
        if phrase in home:
            groups[home[phrase]][phrase] = phrases[phrase]
        else:
            waiting[split_phrase(phrase)[0]].append(phrase)
    for direction, queue in waiting.items():
        centres = {
            position: space.centre(group)
            for position, group in enumerate(known)
            if split_phrase(next(iter(group)))[0] == direction
        }
        most = len(centres) + _MOST_CENTRES
        for first in range(0, len(queue), _BATCH_SIZE):
            batch, rest = queue[first : first + _BATCH_SIZE], []
            for phrase, position in zip(batch, _nearest(space.vectors(batch), centres), strict=True):
                if position is None:
                    rest.append(phrase)
                else:
                    groups[position][phrase] = phrases[phrase]
            for members in sorted(_linked(rest, space), key=len, reverse=True):
                groups.append({phrase: phrases[phrase] for phrase in members})
                if sum(groups[-1].values()) > 1 and len(centres) < most:
                    centres[len(groups) - 1] = space.centre(groups[-1])
    _adopt_lone_phrases(groups, known, space)
    return groups


def _adopt_lone_phrases(groups: list[Phrases], known: Sequence[Phrases], space: PhraseSpace) -> None:
    heads = {
        split_phrase(max(group, key=group.__getitem__)): (position, space.centre(group))
        for position, group in enumerate([*known, *groups[len(known) :]])
        if position < len(known) or sum(group.values()) > 1
    }
    for group in groups[len(known) :]:
        if sum(group.values()) == 1:
            [phrase] = group
            direction, subject = split_phrase(phrase)
            position, centre = heads.get((direction, subject.rpartition(" ")[2]), (0, None))
            if centre is not None and space.vectors([phrase])[0] @ centre >= _SAME_HEAD:
                groups[position][phrase] = group.pop(phrase)


def _nearest(vectors: np.ndarray, centres: Mapping[int, np.ndarray]) -> list[int | None]:
    if not centres:
        return [None] * len(vectors)
    positions, likeness = list(centres), vectors @ np.stack(list(centres.values())).T
    return [positions[row.argmax()] if row.max() >= SAME_WISH else None for row in likeness]


def _linked(phrases: Sequence[str], space: PhraseSpace) -> list[list[str]]:
    if len(phrases) < 2:
        return [[phrase] for phrase in phrases]
    vectors = space.vectors(phrases)
    distances = (1 - vectors @ vectors.T)[np.triu_indices(len(phrases), 1)].clip(0)
    groups = defaultdict(list)
    for phrase, label in zip(phrases, fcluster(linkage(distances, "average"), 1 - SAME_WISH, "distance"), strict=True):
        groups[label].append(phrase)
    return list(groups.values())
