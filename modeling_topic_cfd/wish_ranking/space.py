"""The subjects of phrases as vectors, whose product says how alike they are."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from .gists import split_phrase

Encode = Callable[[Sequence[str]], np.ndarray]
Phrases = dict[str, int]  # with the number of finds of each

# Both lists are fixed, so that the vectors don't depend on the file, and saved groups stay valid.
_UNRELATED = (
    *("thing", "table", "idea", "water", "music", "green", "paper", "house"),
    *("reason", "button", "window", "people", "market", "engine", "letter", "garden"),
)
_NONSENSE = (
    *("blorf", "quenzel", "trabble smoot", "vendrick plim", "schnarbe", "zwolken krumpfel"),
    *("ムルパ", "ケソット ザピル", "鞍槙 楢", "藤兵 誠言 構占"),
)


class PhraseSpace:
    def __init__(self, phrases: Iterable[str], encode: Encode) -> None:
        subjects = sorted({split_phrase(phrase)[1] for phrase in phrases})
        self._position = {subject: position for position, subject in enumerate(subjects)}
        self._vectors = _subject_vectors(subjects, encode) if subjects else np.empty((0, 0), np.float32)

    def vectors(self, phrases: Sequence[str]) -> np.ndarray:
        return self._vectors[[self._position[split_phrase(phrase)[1]] for phrase in phrases]]

    def centre(self, group: Phrases) -> np.ndarray:
        """Not scaled, so that its product with a vector is the mean product with the members."""
        return np.average(self.vectors(list(group)), axis=0, weights=list(group.values())).astype(np.float32)

    def typicality(self, group: Phrases) -> dict[str, float]:
        return dict(zip(group, (self.vectors(list(group)) @ self.centre(group)).tolist(), strict=True))


def _subject_vectors(subjects: Sequence[str], encode: Encode) -> np.ndarray:
    # The encoder learnt from sentences, and tells nouns apart better after an article.
    encoded = encode([f"the {subject}" for subject in (*_UNRELATED, *_NONSENSE, *subjects)])
    unrelated, nonsense, vectors = np.split(encoded, np.cumsum([len(_UNRELATED), len(_NONSENSE)]))
    shared = unrelated.mean(axis=0)
    vectors, unknown = _unit(vectors - shared), _unit(nonsense.mean(axis=0) - shared)
    # All words that the encoder doesn't know point one way, and would make a large group of nothing. Without that
    # part their vectors are short, and match no other.
    return vectors - np.outer(vectors @ unknown, unknown)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-6)
