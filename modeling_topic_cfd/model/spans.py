"""From the span head's scores to character offsets. Plain Python, so that the ONNX engines can share it."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

Span = tuple[int, int]  # Python slice offsets
SPAN_NAMES = ("antecedent", "consequent")

_JOINERS = "'’-‐"
_ZERO_WIDTH_JOINER = "\u200d"
_FLAG_HALVES = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
# Skin tones, the letters of tag sequences, and half-width voicing marks.
_MODIFIER = re.compile("[\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f\uff9e\uff9f]")
# Japanese has no spaces. A word surely ends after a conditional ending, or at a particle before another script.
_JAPANESE_BREAK = re.compile("(?<=[えけせてねべめれげ]ば)(?![かりんね])|(?<=[ばらとはがをにでも])(?=[^ぁ-ゟー々])")


def is_word_boundary(text: str, index: int) -> bool:
    """Whether cutting before `text[index]` leaves every word, number and visible character whole."""
    if not 0 < index < len(text):
        return True
    before, after = text[index - 1], text[index]
    if before.isspace() or after.isspace():
        return True
    if _ZERO_WIDTH_JOINER in (before, after) or _is_mark(after) or _FLAG_HALVES.match(before + after):
        return False
    if _in_word(text, index - 1) and _in_word(text, index):
        return _JAPANESE_BREAK.match(text, index) is not None
    return True


def decode_spans(text: str, offsets: Sequence[Span], scores: Sequence[Sequence[float]]) -> dict[str, Span | None]:
    """The best antecedent, and the best consequent beside it, if any.

    `scores` has a row for each token: the start and end of the antecedent, then those of the consequent. The first
    token stands for "no consequent".
    """
    words, rows = _words(text, offsets, scores)
    if not words:
        return dict.fromkeys(SPAN_NAMES)
    before = [_best_spans([row[column : column + 2] for row in rows]) for column in (0, 2)]
    after = [_best_spans([row[column : column + 2][::-1] for row in reversed(rows)]) for column in (0, 2)]

    def up_to(span: int, cut: int) -> tuple[float, Span]:
        score, first, last = before[span][cut - 1]
        return score, (words[first][0], words[last][1])

    def from_on(span: int, cut: int) -> tuple[float, Span]:
        score, last, first = after[span][len(words) - cut - 1]
        return score, (words[-1 - first][0], words[-1 - last][1])

    choices: list[tuple[tuple[float, Span], tuple[float, Span | None]]]
    choices = [(up_to(0, len(words)), (scores[0][2] + scores[0][3], None))]
    for cut in range(1, len(words)):
        choices += [(up_to(0, cut), from_on(1, cut)), (from_on(0, cut), up_to(1, cut))]
    antecedent, consequent = max(choices, key=lambda choice: choice[0][0] + choice[1][0])
    return {"antecedent": antecedent[1], "consequent": consequent[1]}


def span_results(text: str, spans: dict[str, Span | None], shift: int = 0) -> dict[str, dict[str, Any] | None]:
    """As users get them. `shift` is where `text` starts in its document."""
    return {
        name: None if span is None else {"text": text[slice(*span)], "start": span[0] + shift, "end": span[1] + shift}
        for name, span in spans.items()
    }


def trimmed(text: str, start: int, end: int) -> Span:
    """Without white space at either end, which some tokenizers count to a token."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def _words(
    text: str, offsets: Sequence[Span], scores: Sequence[Sequence[float]]
) -> tuple[list[Span], list[list[float]]]:
    """Tokens joined into whole words, each with the best scores of its tokens."""
    words: list[Span] = []
    rows: list[list[float]] = []
    for offset, row in zip(offsets, scores, strict=False):
        start, end = trimmed(text, *offset)
        if start == end:
            continue
        if words and start < words[-1][1]:
            start = words.pop()[0]
            row = list(map(max, rows.pop(), row))
        while not is_word_boundary(text, start) and not (words and start <= words[-1][1]):
            start -= 1
        while not is_word_boundary(text, end):
            end += 1
        words.append((start, end))
        rows.append(list(row))
    return words, rows


def _best_spans(rows: Sequence[Sequence[float]]) -> list[tuple[float, int, int]]:
    """For each word, the score, first word and last word of the best span that ends there or before."""
    best, opening, found = (-math.inf, 0, 0), (-math.inf, 0), []
    for index, (start_score, end_score) in enumerate(rows):
        opening = max(opening, (start_score, index))
        best = max(best, (opening[0] + end_score, opening[1], index))
        found.append(best)
    return found


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M") or _MODIFIER.match(char) is not None


def _in_word(text: str, index: int) -> bool:
    char = text[index]
    if char.isalnum() or _is_mark(char) or char == "\u00ad":
        return True
    if not 0 < index < len(text) - 1:
        return False
    around = text[index - 1] + text[index + 1]
    return (char in _JOINERS and around.isalnum()) or (char in ".,:" and around.isdigit())
