"""Finding what sentences ask for."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ..errors import InputError
from ..inference.checkpoint import Checkpoint
from ..inference.decision import Decision
from ..inference.engines.base import Engine, tokenizable
from ..inference.engines.choice import open_engine
from ..inference.windows import reading_windows
from ..model.asks import Ask, decode_asks
from ..screen.screen import Screen, Sentence
from ..text.language import UNDETERMINED, identify_language


class WishReader:
    """A checkpoint with an ask head, run by the same engines as a detector, behind its screen if it has one."""

    def __init__(self, model: str | os.PathLike[str], engine: str = "auto", screen: bool = True) -> None:
        self.checkpoint = checkpoint = Checkpoint.open(model).alone("a wish reader")
        if not checkpoint.config.get("ask_head"):
            raise InputError(f"{model} does not mark wanted things. Name a model that was trained with an ask head.")
        self._decision = Decision.for_model(checkpoint.config, None, None)
        self._screen = Screen.open(checkpoint, self._decision, required=False) if screen else None
        self._engine_name = engine

    @property
    def fingerprint(self) -> str:
        return self.checkpoint.fingerprint + (self._screen.fingerprint if self._screen else "")

    @cached_property
    def _engine(self) -> Engine:
        return open_engine(self.checkpoint, self._engine_name, None)

    def __call__(self, sentences: Sequence[str]) -> list[list[Ask]]:
        texts = list(map(tokenizable, sentences))
        asks: dict[str, list[Ask]] = {text: [] for text in texts}
        for text, ask in self._read(self.passing_screen(list(asks))):
            # Windows overlap, so two of them may find one ask.
            if all(ask.end <= other.start or other.end <= ask.start for other in asks[text]):
                asks[text].append(ask)
        return [sorted(asks[text]) for text in texts]

    def passing_screen(self, texts: list[str]) -> list[str]:
        """Short texts have no sure language, so the screen has one cut-off for all the languages that it was taught."""
        if self._screen is None:
            return texts
        taught = {UNDETERMINED, *((self.checkpoint.origin and self.checkpoint.origin.languages) or ())}
        sentences = [Sentence(text, UNDETERMINED) for text in texts if identify_language(text) in taught]
        ruled_out = self._screen.rule_out(sentences, self._engine)
        return [text for text in texts if Sentence(text, UNDETERMINED) not in ruled_out]

    def _read(self, texts: list[str]) -> Iterator[tuple[str, Ask]]:
        if not texts:
            return
        windows = reading_windows(texts, self._engine, self.checkpoint.config["max_input_length"])
        places = [(text, start, end) for text, spans in zip(texts, windows, strict=True) for start, end in spans]
        pieces = [text[start:end] for text, start, end in places]
        scores = self._engine.score(pieces, self._decision)
        asking = np.flatnonzero(self._decision.labels(scores["logits"])).tolist()
        for index, offsets in zip(asking, self._engine.offsets([pieces[index] for index in asking]), strict=True):
            text, shift, _ = places[index]
            for ask in decode_asks(pieces[index], offsets, scores["ask_logits"][index].tolist()):
                yield text, ask._replace(start=ask.start + shift, end=ask.end + shift)
