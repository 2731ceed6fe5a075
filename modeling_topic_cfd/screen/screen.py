"""Which sentences the screen rules out, and which of those are audited."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import xxhash

from ..errors import InputError
from ..hub import SCREEN_FILE
from .audit import AUDIT_ONE_IN
from .needs import Checkpoint, Decision, Engine
from .network import Packed
from .stored import StoredScreen
from .topics import LeadingTopics

logger = logging.getLogger(__name__)

_TINY = 1e-300


class Sentence(NamedTuple):
    text: str
    language: str  # of its document


class RuledOut(NamedTuple):
    probability: float
    topic: int | None


class Screen:
    def __init__(self, checkpoint: Checkpoint, stored: StoredScreen, decision: Decision) -> None:
        self._stored, self._decision = stored, decision
        self._window = checkpoint.config["max_input_length"]
        self.topics = LeadingTopics(checkpoint)
        self.fingerprint = xxhash.xxh3_128_hexdigest(replace(stored, model=checkpoint.fingerprint).as_bytes())

    @classmethod
    def open(cls, checkpoint: Checkpoint, decision: Decision, required: bool) -> Self | None:
        """None if the checkpoint has no screen that was made for it."""
        path = checkpoint.folder / SCREEN_FILE
        remedy = "Train one with `topic-cfd screen`"
        if checkpoint.groups or not path.is_file():
            if required:
                checkpoint.alone("screened")
                raise InputError(f"{checkpoint.folder} has no screen. {remedy}, or leave out --screen.")
            return None
        stored = StoredScreen.read(path)
        if checkpoint.is_ready or stored.model == checkpoint.fingerprint:
            return cls(checkpoint, stored, decision)
        outdated = f"The model has changed since {path} was made, so that screen is not used. {remedy}."
        if required:
            raise InputError(outdated)
        logger.warning(outdated)
        return None

    def rule_out(self, sentences: Sequence[Sentence], engine: Engine) -> dict[Sentence, RuledOut]:
        ruled_out: dict[Sentence, RuledOut] = {}
        for language, texts in by_language(dict.fromkeys(sentences)).items():
            if language in self._stored.cutoffs:
                ruled_out |= self._in_one_language(texts, language, engine)
        return ruled_out

    def _in_one_language(self, texts: list[str], language: str, engine: Engine) -> dict[Sentence, RuledOut]:
        token_ids = engine.tokenize(texts)
        screened = self._stored.probabilities(token_ids, language, self._window)
        # A sentence's chance of reaching a boundary is at most its expected probability over that boundary.
        chosen = np.flatnonzero(screened < self._stored.cutoffs[language] * self._decision.boundary / 0.5).tolist()
        logits = np.log(np.stack([1 - screened[chosen], screened[chosen]], axis=1).clip(min=_TINY))
        probabilities = self._decision.probabilities(logits)[:, 1].tolist()
        topics = self.topics.of(Packed.of([token_ids[index] for index in chosen]))
        answers = zip(chosen, map(RuledOut, probabilities, topics), strict=True)
        return {Sentence(texts[index], language): answer for index, answer in answers}


def by_language(sentences: Iterable[Sentence]) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for text, language in sentences:
        texts[language].append(text)
    return dict(texts)


def document_seed(text: str) -> int:
    return xxhash.xxh3_64_intdigest(text.encode(errors="replace"))


def is_audited(seed: int, start: int) -> bool:
    """By its document and its place there, so that a stock phrase is not audited everywhere or nowhere."""
    return xxhash.xxh3_64_intdigest(start.to_bytes(8), seed) % AUDIT_ONE_IN == 0
