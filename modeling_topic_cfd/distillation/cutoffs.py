"""Choosing how much a screen may rule out, and measuring what it then keeps and saves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from ..data.clues import Clues
from ..inference.screen.stored import StoredScreen
from .teacher import Teacher

# With fewer, even a cut-off below all of them would lose more than 2% of new finds.
LEAST_FINDS = 50
_ALLOWED_LOSS = 0.02
# Finds are few, so near misses count too, each by its probability. They are lost more easily, which leaves a margin.
_NEAR_MISS = 0.1
# At most half of the boundary, so that a sentence which is ruled out always has label 0.
_HIGHEST_CUTOFF = 0.25
CLUE_LANGUAGES = ("en", "de", "ja")  # of the built-in clue phrases

ByLanguage = Mapping[str, Sequence[str]]


def with_cutoffs(screen: StoredScreen, teacher: Teacher, held_out: ByLanguage) -> StoredScreen:
    """A language with too few finds gets none, and so goes to the encoder."""
    cutoffs = {}
    for language, texts in held_out.items():
        taught = expit(teacher.log_odds(texts))
        if language in screen.languages and (taught > 0.5).sum() >= LEAST_FINDS:
            cutoffs[language] = _highest_cutoff(_probabilities(screen, teacher, texts, language), taught)
    return replace(screen, cutoffs=cutoffs)


def _highest_cutoff(screened: np.ndarray, taught: np.ndarray) -> float:
    order = np.argsort(screened)
    lost = np.cumsum(np.where(taught >= _NEAR_MISS, taught, 0)[order])
    return min(_HIGHEST_CUTOFF, float(screened[order][np.argmax(lost > _ALLOWED_LOSS * lost[-1])]))


def _probabilities(screen: StoredScreen, teacher: Teacher, texts: Sequence[str], language: str) -> np.ndarray:
    return screen.probabilities(teacher.engine.tokenize(texts), language, teacher.checkpoint.config["max_input_length"])


@dataclass(frozen=True)
class Measurement:
    sentences: int
    finds: int
    kept: int
    clue_free_finds: int
    clue_free_kept: int
    tokens_passed: float  # the share that the encoder still reads, apart from the audit

    @classmethod
    def of(cls, screen: StoredScreen, teacher: Teacher, texts: Sequence[str], language: str) -> Self:
        found, clues = teacher.log_odds(texts) > 0, Clues.load(None)
        passed = _probabilities(screen, teacher, texts, language) >= screen.cutoffs[language]
        clue_free = found & np.array([not clues.spans(text) for text in texts])
        counts = (int(chosen.sum()) for chosen in (found, found & passed, clue_free, clue_free & passed))
        lengths = np.array([len(ids) for ids in teacher.engine.tokenize(texts)])
        return cls(len(texts), *counts, tokens_passed=float(lengths[passed].sum() / lengths.sum()))
