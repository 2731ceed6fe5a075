"""Which phrases are the same wish."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence

import numpy as np

from .linkage import average_linkage, nearest_rows
from .phrases import Phrases

Encode = Callable[[Sequence[str]], np.ndarray]

# The mean cosine between the phrases of two groups, from which on they are one wish.
SAME_WISH = 0.55


class PhraseSpace:
    def __init__(self, phrases: Iterable[str], encode: Encode) -> None:
        self._position = {phrase: position for position, phrase in enumerate(sorted(set(phrases)))}
        self._vectors = encode(list(self._position)) if self._position else np.empty((0, 0))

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
        nearest, likeness = nearest_rows(space.vectors(unseen), np.stack(list(map(space.centre, known))))
        home |= {unseen[index]: int(nearest[index]) for index in np.flatnonzero(likeness >= SAME_WISH)}
    rest = [phrase for phrase in ordered if phrase not in home]
    labels = average_linkage(space.vectors(rest), np.array([phrases[phrase] for phrase in rest]), SAME_WISH)
    home |= dict(zip(rest, (labels + len(known)).tolist(), strict=True))
    groups: dict[int, Phrases] = defaultdict(dict, {position: {} for position in range(len(known))})
    for phrase in ordered:
        groups[home[phrase]][phrase] = phrases[phrase]
    return list(groups.values())
