"""Which phrases are the same wish."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence

import numpy as np

from .linkage import average_linkage, nearest_rows
from .phrases import Phrases

# Gives each phrase's unit vector, and in a last column the log-odds that it would do as a name.
Encode = Callable[[Sequence[str]], np.ndarray]

# The cosine with a group's direction, or with a single phrase, from which on a phrase is the same wish.
SAME_WISH = 0.6
# Rounds of linkage before that: the least mean cosine, and how many asks a group needs to take part.
_NEARLY_EQUAL, _KINDRED_GROUPS = (0.72, 1), (0.54, 2)


class PhraseSpace:
    def __init__(self, phrases: Iterable[str], encode: Encode) -> None:
        self._position = {phrase: position for position, phrase in enumerate(sorted(set(phrases)))}
        rows = encode(list(self._position)) if self._position else np.empty((0, 1))
        self._vectors, self._name_scores = rows[:, :-1], rows[:, -1]

    def name_score(self, phrase: str) -> float:
        return float(self._name_scores[self._position[phrase]])

    def vectors(self, phrases: Iterable[str]) -> np.ndarray:
        return self._vectors[[self._position[phrase] for phrase in phrases]].astype(np.float32)

    def centre(self, group: Phrases) -> np.ndarray:
        """Not scaled, so that its product with a vector is the mean cosine with the members."""
        if not group:
            return np.zeros(self._vectors.shape[1], np.float32)
        return np.average(self.vectors(group), axis=0, weights=list(group.values())).astype(np.float32)

    def typicality(self, group: Phrases) -> dict[str, float]:
        return dict(zip(group, (self.vectors(group) @ self.centre(group)).tolist(), strict=True)) if group else {}


def collected(phrases: Sequence[str], written: Sequence[Sequence[str]], space: PhraseSpace) -> dict[str, int]:
    """The phrases that say the same as one that a user wrote, each with the position of that one's group."""
    owners = [(position, phrase) for position, own in enumerate(written) for phrase in own]
    if not owners or not phrases:
        return {}
    nearest, likeness = nearest_rows(space.vectors(phrases), space.vectors(phrase for _, phrase in owners))
    return {phrases[index]: owners[nearest[index]][0] for index in np.flatnonzero(likeness >= SAME_WISH).tolist()}


def group_phrases(
    phrases: Phrases, known: Sequence[Phrases], left_out: Container[str], space: PhraseSpace
) -> list[Phrases]:
    """The members of each known group, then new groups. `left_out` has phrases that fitted no known group before.

    Which known group a phrase joins depends on that phrase alone, so more reviews never move it.
    """
    home = {phrase: position for position, group in enumerate(known) for phrase in group}
    # In an order that doesn't depend on that of the file.
    ordered = sorted(phrases, key=lambda phrase: (-phrases[phrase], phrase))
    if known and (unseen := [phrase for phrase in ordered if phrase not in home and phrase not in left_out]):
        nearest, likeness = nearest_rows(space.vectors(unseen), _directions(np.stack(list(map(space.centre, known)))))
        home |= {unseen[index]: int(nearest[index]) for index in np.flatnonzero(likeness >= SAME_WISH)}
    rest = [phrase for phrase in ordered if phrase not in home]
    labels = linked(space.vectors(rest), np.array([phrases[phrase] for phrase in rest]))
    home |= dict(zip(rest, (labels + len(known)).tolist(), strict=True))
    groups: dict[int, Phrases] = defaultdict(dict, {position: {} for position in range(len(known))})
    for phrase in ordered:
        groups[home[phrase]][phrase] = phrases[phrase]
    return list(groups.values())


def linked(vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A label for each vector.

    Each round links the directions of the last one's groups. A direction is free of much of its members' own
    wording, so the several forms of a common wish meet, where a single round would leave them apart.
    """
    labels, sums, sizes = np.arange(len(vectors)), vectors * counts[:, None].astype(np.float32), counts.copy()
    for threshold, least in (_NEARLY_EQUAL, _KINDRED_GROUPS, (SAME_WISH, 1)):
        groups, joined = np.flatnonzero(sizes >= least), np.arange(len(vectors))
        joined[groups] = groups[average_linkage(_directions(sums[groups]), sizes[groups], threshold)]
        gone = groups[joined[groups] != groups]
        np.add.at(sums, joined[gone], sums[gone])
        np.add.at(sizes, joined[gone], sizes[gone])
        labels, sizes[gone] = joined[labels], 0
    return labels


def _directions(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
