"""Which phrases are the same wish."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from .gists import split_phrase

Encode = Callable[[Sequence[str]], np.ndarray]
Phrases = dict[str, int]  # with the number of finds of each

# The mean cosine between the phrases of two groups, from which on they are one wish.
SAME_WISH = 0.65
# Enough for a lone phrase that ends in a group's main subject, as "springy colors" does.
_SAME_HEAD = 0.4
# Linkage takes time and memory by the square, so it sees only this many phrases at once.
_BATCH_SIZE = 3000
_MOST_CENTRES = 3000
# What their vectors share, all short phrases do. It is taken off, and is fixed so that saved groups stay valid.
_UNRELATED = (
    *("thing", "table", "idea", "water", "music", "green", "paper", "house"),
    *("reason", "button", "window", "people", "market", "engine", "letter", "garden"),
)


class PhraseSpace:
    """The subjects of phrases as vectors of length 1."""

    def __init__(self, phrases: Sequence[str], encode: Encode) -> None:
        subjects = {split_phrase(phrase)[1] for phrase in phrases}
        self._position = {subject: position for position, subject in enumerate(sorted(subjects))}
        if subjects:
            # The encoder learnt from sentences, and tells nouns apart better after an article.
            vectors = encode([f"the {subject}" for subject in (*self._position, *_UNRELATED)])
            self._vectors = vectors[: len(subjects)]
            self._vectors -= vectors[len(subjects) :].mean(axis=0)
            self._vectors /= np.linalg.norm(self._vectors, axis=1, keepdims=True).clip(1e-6)

    def vectors(self, phrases: Sequence[str]) -> np.ndarray:
        return self._vectors[[self._position[split_phrase(phrase)[1]] for phrase in phrases]]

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
