"""The two models of a ranking. What they have read once comes from the cache, and then neither is loaded."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from tqdm.auto import tqdm

from .. import __version__
from ..answers import remembered
from ..inference import ready
from ..model.asks import Ask
from .reader import WishReader

if TYPE_CHECKING:
    from .encoder import Encoder


class WishModels:
    """Making one downloads what is missing, so that a run can fail before its work starts."""

    def __init__(self, reader: str | None = None, encoder: str | None = None) -> None:
        self.reader = WishReader(reader)
        self.encoder_name = encoder or ready.PHRASE_ENCODER
        self._encoder_folder = ready.resolve(self.encoder_name)
        # Nothing says whether another encoder is still the one that it was, so its vectors are not kept.
        self._encoder_identity = ready.identity(Path(self._encoder_folder))
        if self._encoder_identity is None:
            self._encoder([""])

    def asks(self, sentences: Iterable[str], count: int) -> Iterator[list[Ask]]:
        answers = self._remembered(sentences, self.reader)
        for answer in tqdm(answers, "Reading wishes", count, unit=" sentences", delay=5, leave=False, disable=None):
            yield [Ask(*fields) for fields in json.loads(answer)] if answer else []

    def keep(self, sentences: list[str], asks: list[list[Ask]]) -> None:
        """What the reader's model has given elsewhere."""
        known = dict(zip(sentences, asks, strict=True))
        list(self._remembered(sentences, lambda new: [known[sentence] for sentence in new]))

    def _remembered(self, sentences: Iterable[str], read: Callable[[list[str]], list[list[Ask]]]) -> Iterator[bytes]:
        def as_bytes(new: list[str]) -> list[bytes]:
            return [json.dumps(asks).encode() if asks else b"" for asks in read(new)]

        return remembered(f"asks-{self.reader.fingerprint}-{__version__}", sentences, as_bytes)

    def encode(self, phrases: Sequence[str]) -> np.ndarray:
        """Rows for a `PhraseSpace`, in half precision, so that they are the same from the cache or not."""

        def as_bytes(new: list[str]) -> list[bytes]:
            return [row.tobytes() for row in self._encoder(new).astype(np.float16)]

        model = self._encoder_identity and f"phrases-{self._encoder_identity}"
        return np.frombuffer(b"".join(remembered(model, phrases, as_bytes)), np.float16).reshape(len(phrases), -1)

    @cached_property
    def _encoder(self) -> "Encoder":
        from .encoder import Encoder

        return Encoder(str(self._encoder_folder))
