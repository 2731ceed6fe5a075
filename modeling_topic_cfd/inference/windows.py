"""Reading a sentence that is longer than the model's window."""

from collections.abc import Iterator, Sequence

from ..model.spans import Span, is_word_boundary
from .engines.base import Engine

# A token takes at least one byte, apart from the few that a tokenizer adds.
_ADDED_TOKENS = 8
# Only this much is tokenised at a time, so that the work is linear in a sentence's length.
_CHARACTERS_PER_TOKEN = 8
_LONGEST_WORD = 30


def reading_windows(texts: Sequence[str], engine: Engine, window: int) -> list[list[Span]]:
    """For each text, pieces that cover it and that the engine reads uncut. Most texts are one piece."""
    pieces = [[(0, len(text))] for text in texts]
    long = [index for index, text in enumerate(texts) if len(text.encode()) + _ADDED_TOKENS > window]
    for index, offsets in zip(long, engine.offsets([texts[index] for index in long]), strict=True):
        if _fitting_length(texts[index], offsets, window) < len(texts[index]):
            pieces[index] = list(_overlapping(texts[index], engine, window))
    return pieces


def _overlapping(text: str, engine: Engine, window: int) -> Iterator[Span]:
    """Each piece starts in the middle of the one before, so a clause of up to half a window is somewhere whole."""
    start = 0
    while True:
        end = _word_start(text, start, min(len(text), start + window * _CHARACTERS_PER_TOKEN))
        while end - start > 1:
            piece = text[start:end]
            length = _fitting_length(piece, engine.offsets([piece])[0], window)
            if length == len(piece):
                break
            end = _word_start(text, start, start + max(length, 1))
        yield start, end
        if end == len(text):
            return
        start = _word_start(text, start, (start + end + 1) // 2)


def _fitting_length(text: str, offsets: Sequence[Span], window: int) -> int:
    """How many characters the tokens cover, if the text was cut at either end, and otherwise its length."""
    if len(offsets) < window:
        return len(text)
    first = min((start for start, end in offsets if end > start), default=0)
    last = max(end for _, end in offsets)
    return last - first if text[:first].strip() or text[last:].strip() else len(text)


def _word_start(text: str, after: int, index: int) -> int:
    """The word boundary at or shortly before `index`, or else `index` itself."""
    nearby = range(index, max(after, index - _LONGEST_WORD), -1)
    return next((place for place in nearby if is_word_boundary(text, place)), index)
