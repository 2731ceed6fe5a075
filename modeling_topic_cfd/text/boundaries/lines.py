"""Which line breaks end a sentence: those of paragraphs, lists and separate remarks, but not those of wrapped prose."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

from ...model.spans import Span, trimmed
from . import east_asian
from . import word_lists as words
from .conditionals import parts_a_conditional
from .gap import Gap
from .plain_text import PARAGRAPH_END, PlainText

_PARAGRAPH_GAP = re.compile(rf"{PARAGRAPH_END}|\n[^\S\n]*+\n")
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_LIST_ITEM = re.compile(r"[-+*–>](?![\d-])|[・•●○◎■□◆◇★☆☺①-⑳]|\(?\d\d?(?:[)）]|\.\)|[.．、](?!\d))")
_LABEL = re.compile(r"[^\W\d]+(?: \w+)? ?[:：] ")
_WORD_CHARACTER = re.compile(r"[^\W_]")
_ADDRESS = re.compile(r"[!-~]{25,}")
_STOP = re.compile(r"[.!?。！？]")

# Lines are wrapped at no fewer characters than this, and no more. An East Asian character counts as one.
_NARROWEST, _WIDEST = 25, 135
_NARROWEST_WITHOUT_STOPS = 60


def passages(plain: PlainText) -> Iterator[Span]:
    """The stretches of a plain text that no sentence goes beyond, without the space around them."""
    text, start = plain.text, 0
    for gap_start, gap_end in [*(gap.span() for gap in _PARAGRAPH_GAP.finditer(text)), (len(text), len(text))]:
        if text[start:gap_start].strip():
            paragraph = trimmed(text, start, gap_start)
            yield from _Paragraph(plain, paragraph).passages() if "\n" in text[slice(*paragraph)] else [paragraph]
        start = gap_end


class _Line(NamedTuple):
    text: str
    span: Span
    width: int  # in the source, where it was wrapped
    first_word_width: int

    @classmethod
    def of(cls, match: re.Match[str], plain: PlainText) -> Self:
        start, end = plain.in_source(match.span())
        # East Asian text is wrapped at any character.
        word = match[0].partition(" ")[0] if match[0] < "\u3000" else ""
        _, word_end = plain.in_source((match.start(), match.start() + len(word)))
        return cls(match[0], match.span(), end - start, word_end - start)


class _Paragraph:
    def __init__(self, plain: PlainText, span: Span) -> None:
        self._span = span
        self._lines = [_Line.of(match, plain) for match in _LINE.finditer(plain.text, *span)]
        # A long address has a line to itself, whatever the width.
        self._width = max((line.width for line in self._lines if not _ADDRESS.fullmatch(line.text)), default=0)
        self._has_stops = _STOP.search(plain.text, *span) is not None
        self._is_wrapped = self._looks_wrapped()
        # One line that starts with a dash or a number may just be wrapped there. Two are a list.
        self._is_list = sum(1 for line in self._lines if _LIST_ITEM.match(line.text)) > 1

    def passages(self) -> Iterator[Span]:
        start, end = self._span
        for line, following in pairwise(self._lines):
            if self._ends_at(line.text, following.text, self._is_wrapped and self._is_full(line, following)):
                yield start, line.span[1]
                start = following.span[0]
        yield start, end

    def _looks_wrapped(self) -> bool:
        breaks = [(line, following) for line, following in pairwise(self._lines) if not _STOP.match(line.text[-1])]
        full = [following for line, following in breaks if self._is_full(line, following)]
        if 3 * len(full) < 2 * len(breaks) or self._width > _WIDEST:
            return False
        goes_on = any(following.text[0].islower() for following in full)
        if self._width < _NARROWEST:
            return self._has_stops and goes_on
        return self._has_stops or goes_on or len(full) > 2 or self._width >= _NARROWEST_WITHOUT_STOPS

    def _is_full(self, line: _Line, following: _Line) -> bool:
        """Whether the next word would not have fitted, with some room for wrapping by hand."""
        return line.width + 1 + following.first_word_width > 0.85 * self._width

    def _ends_at(self, line: str, following: str, is_wrapped: bool) -> bool:
        """False where punctuation decides, as it would in the middle of a line."""
        if self._is_list and _LIST_ITEM.match(following):
            return True
        if _STOP.match(line[-1]):
            return False
        gap = _gap_between(line, following)
        if gap is None or _STOP.search(gap.marks.partition("\n")[0]):
            return False
        if gap.marks.partition("\n")[0].endswith((",", "、", "，", "､")) or following[0] in ",、，。.":
            return False
        if east_asian.applies_to(gap):
            return not east_asian.line_goes_on(gap, is_wrapped) and not parts_a_conditional(gap)
        if _LABEL.match(following) and _LABEL.match(line):
            return True
        if is_wrapped or parts_a_conditional(gap):
            return False
        if line.endswith(":"):
            return True
        if (gap.last_word in words.UNFINISHED and line[-1].islower()) or gap.marks.startswith("-\n"):
            return False
        if gap.after[0].islower():
            is_terse = len(self._lines) > 2 and not self._has_stops
            return (is_terse or "☺" in gap.marks) and gap.next_word not in words.CONTINUING
        return True


def _gap_between(line: str, following: str) -> Gap | None:
    """None if either line has no word."""
    last, first = _WORD_CHARACTER.search(line[::-1]), _WORD_CHARACTER.search(following)
    if last is None or first is None:
        return None
    end = len(line) - last.start()
    sentence_start = max((stop.end() for stop in _STOP.finditer(line, 0, end)), default=0)
    return Gap.at(f"{line}\n{following}", sentence_start, end, len(line) + 1 + first.start())
