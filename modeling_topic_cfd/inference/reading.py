"""Reading sentences of any length with an engine, and decoding what they ask for."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..model.asks import Ask, decode_asks, is_asking
from .checkpoint import Checkpoint
from .decision import Decision
from .engines.base import Engine, Scores, tokenizable
from .windows import reading_windows


def reader_fingerprint(checkpoint: Checkpoint, with_student: bool) -> str:
    """Of all that decides a sentence's asks."""
    return f"{checkpoint.fingerprint}-student" if with_student else checkpoint.fingerprint


class Reading(NamedTuple):
    """Sentences that an engine has read. One that is longer than the model's window is several pieces."""

    engine: Engine
    pieces: list[str]  # distinct
    scores: Scores  # of each piece
    places: list[list[tuple[int, int]]]  # for each sentence, its pieces' numbers and where they start in it

    @classmethod
    def of(cls, sentences: Sequence[str], engine: Engine, decision: Decision, window: int) -> "Reading":
        texts, numbers = list(map(tokenizable, sentences)), dict[str, int]()
        places = [
            [(numbers.setdefault(text[start:end], len(numbers)), start) for start, end in spans]
            for text, spans in zip(texts, reading_windows(texts, engine, window), strict=True)
        ]
        return cls(engine, list(numbers), engine.score(list(numbers), decision), places)

    def with_offsets(self, numbers: Sequence[int]) -> Iterator[tuple[int, str, list[tuple[int, int]]]]:
        pieces = [self.pieces[number] for number in numbers]
        return zip(numbers, pieces, self.engine.offsets(pieces), strict=True)

    def asks(self) -> list[list[Ask]]:
        """Of each sentence."""
        scores = self.scores["ask_logits"]
        asking = self.with_offsets([number for number, tokens in enumerate(scores) if is_asking(tokens)])
        found = {number: decode_asks(piece, offsets, scores[number].tolist()) for number, piece, offsets in asking}
        by_sentence: list[list[Ask]] = [[] for _ in self.places]
        for asks, places in zip(by_sentence, self.places, strict=True):
            for number, shift in places:
                for ask in found.get(number, ()):
                    start, end = ask.start + shift, ask.end + shift
                    # Windows overlap, so two of them may find one ask.
                    if all(end <= other.start or other.end <= start for other in asks):
                        asks.append(ask._replace(start=start, end=end))
            asks.sort()
        return by_sentence
