"""Choosing how much a screen may rule out, and measuring what it then keeps and saves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from ..data.clues import Clues
from ..text.language import language_name
from .audit import AUDIT_ONE_IN
from .stored import StoredScreen
from .teacher import Teacher

# With fewer, even a cut-off below all of them would lose more than 2% of new finds.
LEAST_FINDS = 50
# A fixed loss would make the cut-off hang on two or three finds that look like any sentence, at any cost in time.
_WORTH_OF_FINDS, _MOST_LOST = 10, 0.04  # 1% of the finds is worth 10% of the tokens
# Finds are few, so near misses count too, each by its probability.
_NEAR_MISS = 0.1
# At most half of the boundary, so that a sentence which is ruled out always has label 0.
HIGHEST_CUTOFF = 0.25
CLUE_LANGUAGES = ("en", "de", "ja")  # of the built-in clue phrases

ByLanguage = Mapping[str, Sequence[str]]


def with_cutoffs(screen: StoredScreen, teacher: Teacher, held_out: ByLanguage) -> StoredScreen:
    """A language with too few finds gets none, and so goes to the encoder."""
    cutoffs = {}
    for language, texts in held_out.items():
        taught = expit(teacher.log_odds(texts))
        if language in screen.languages and (taught > 0.5).sum() >= LEAST_FINDS:
            screened, lengths = _screened(screen, teacher, texts, language)
            cutoffs[language] = best_cutoff(screened, taught, lengths)
    return replace(screen, cutoffs=cutoffs)


def best_cutoff(screened: np.ndarray, taught: np.ndarray, lengths: np.ndarray) -> float:
    """Given each sentence's probability from the screen and from its teacher, and its number of tokens."""
    order = np.argsort(screened)
    finds, tokens = np.where(taught >= _NEAR_MISS, taught, 0)[order], lengths[order]
    lost, saved = ((np.cumsum(part) - part) / part.sum() for part in (finds, tokens))
    gains = np.where(lost <= _MOST_LOST, saved - _WORTH_OF_FINDS * lost, -np.inf)
    return min(HIGHEST_CUTOFF, float(screened[order][gains.argmax()]))


def _screened(
    screen: StoredScreen, teacher: Teacher, texts: Sequence[str], language: str
) -> tuple[np.ndarray, np.ndarray]:
    """Each sentence's probability from the screen, and its number of tokens."""
    token_ids, window = teacher.engine.tokenize(texts), teacher.checkpoint.config["max_input_length"]
    return screen.probabilities(token_ids, language, window), np.array([len(ids) for ids in token_ids])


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
        screened, lengths = _screened(screen, teacher, texts, language)
        passed = screened >= screen.cutoffs[language]
        clue_free = found & np.array([not clues.spans(text) for text in texts])
        finds, kept, clue_free_finds, clue_free_kept = (
            int(chosen.sum()) for chosen in (found, found & passed, clue_free, clue_free & passed)
        )
        return cls(
            len(texts), finds, kept, clue_free_finds, clue_free_kept, float(lengths[passed].sum() / lengths.sum())
        )

    def in_words(self, language: str) -> str:
        clue_free = f", and {self.clue_free_kept:,} of the {self.clue_free_finds:,} with no clue phrase"
        return (
            f"{language_name(language)}: in {self.sentences:,} held-out sentences the screen keeps {self.kept:,} of "
            f"{self.finds:,} finds{clue_free if language in CLUE_LANGUAGES else ''}. "
            f"It saves the encoder {(1 - self.tokens_passed) * (1 - 1 / AUDIT_ONE_IN):.0%} of the tokens."
        )
