"""Which phrases are the same wish."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from .gists import direction_in

Encode = Callable[[Sequence[str]], np.ndarray]
Phrases = dict[str, int]  # with the number of finds of each

# The mean cosine between the phrases of two groups, from which on they are one wish.
SAME_WISH = 0.62
# Linkage takes time and memory by the square, so it sees only this many phrases at once.
_BATCH_SIZE = 3000
_MOST_CENTRES = 3000


class PhraseSpace:
    """Phrases as vectors."""

    def __init__(self, phrases: Sequence[str], encode: Encode) -> None:
        self._position = {phrase: position for position, phrase in enumerate(phrases)}
        self._vectors = encode([" ".join(phrase.replace(":", " ").split()) for phrase in phrases])

    def vectors(self, phrases: Sequence[str]) -> np.ndarray:
        return self._vectors[[self._position[phrase] for phrase in phrases]]

    def centre(self, group: Phrases) -> np.ndarray:
        """Not scaled, so that its product with a vector is the mean cosine with the members."""
        return np.average(self.vectors(list(group)), axis=0, weights=list(group.values())).astype(np.float32)

    def typicality(self, group: Phrases) -> dict[str, float]:
        return dict(zip(group, (self.vectors(list(group)) @ self.centre(group)).tolist(), strict=True))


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
            waiting[direction_in(phrase)].append(phrase)
    for direction, queue in waiting.items():
        centres = {
            position: space.centre(group)
            for position, group in enumerate(known)
            if direction_in(next(iter(group))) == direction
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
    return groups


def _nearest(vectors: np.ndarray, centres: Mapping[int, np.ndarray]) -> list[int | None]:
    if not centres:
        return [None] * len(vectors)
    positions, cosines = list(centres), vectors @ np.stack(list(centres.values())).T
    return [positions[row.argmax()] if row.max() >= SAME_WISH else None for row in cosines]


def _linked(phrases: Sequence[str], space: PhraseSpace) -> list[list[str]]:
    if len(phrases) < 2:
        return [[phrase] for phrase in phrases]
    vectors = space.vectors(phrases)
    distances = (1 - vectors @ vectors.T)[np.triu_indices(len(phrases), 1)].clip(0)
    groups = defaultdict(list)
    for phrase, label in zip(phrases, fcluster(linkage(distances, "average"), 1 - SAME_WISH, "distance"), strict=True):
        groups[label].append(phrase)
    return list(groups.values())
