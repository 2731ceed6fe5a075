"""Splitting a document into sentences: Unicode's rules, from ICU, mended for the way people write reviews.

ICU's own lists of abbreviations (`en@ss=standard`) are not used: the English one lacks "Dr." and holds "It." and "On.",
each knows one language only, and loading one takes far longer than splitting a review.
"""

import re
from collections.abc import Iterator

from icu4py.breakers import SentenceBreaker

from ..model.spans import Span, trimmed
from .boundaries import east_asian, european
from .boundaries.conditionals import parts_a_conditional
from .boundaries.gap import Gap
from .boundaries.lines import passages
from .boundaries.plain_text import PlainText
from .markup import BLOCK_TAG, CLOSING_TAG, OPENING_TAG
from .own_words import own_stretches

_ONLY_TAGS = re.compile(rf"(?:\s|{BLOCK_TAG}|{OPENING_TAG}|{CLOSING_TAG})*+", re.IGNORECASE)
_OTHER_SPACE = re.compile(r"[^\S ]")
_WORD_CHARACTER = re.compile(r"[^\W_]")
# ICU sees no end at most of these, and none at a full stop before a small letter or without a space.
_MARKS = ".…☺★☆~～〜"
_LAST_SYLLABLES = "ぁ-ん다요네죠냐음듯함됨라용염"  # of Japanese and Korean sentences, before a space
_MARK = re.compile(f"[{_MARKS}{_LAST_SYLLABLES}](?:(?<=[{_MARKS}])| )")
# What the sentence before a gap keeps of it: the mark, and the brackets, quotes and emoji that close the sentence.
_CLOSING = re.compile(r"(?:.*?[.!?…☺。！？])?(?:[^ 「『（【〈《(\[⟨¿¡„]| +(?=[☺!?.)]|[»…] ))*+")


def is_blank(text: str) -> bool:
    """Whether there is nothing but white space and tags."""
    return _ONLY_TAGS.fullmatch(text) is not None


def split_sentences(text: str) -> list[Span]:
    """Slice offsets, in order. Only white space, tags on their own, and what is not in `own_stretches` are left out."""
    sentences = [
        (offset + start, offset + end)
        for offset, last in own_stretches(text)
        for start, end in _sentences(text[offset:last])
    ]
    return sentences if sentences or is_blank(text) else [trimmed(text, 0, len(text))]


def _sentences(text: str) -> Iterator[Span]:
    plain = PlainText(text)
    for offset, end in passages(plain):
        start, passage = offset, plain.text[offset:end]
        if passage[0] in "⟨⟩" and is_blank(text[slice(*plain.in_source((offset, end)))]):
            continue
        for cut in _sentence_ends(passage if passage.isprintable() else _OTHER_SPACE.sub(" ", passage)):
            yield plain.in_source(trimmed(plain.text, start, offset + cut))
            start = offset + cut


def _sentence_ends(passage: str) -> Iterator[int]:
    start = 0
    for gap_start, gap_end in _gaps(passage):
        if _is_end(Gap.at(passage, start, gap_start, gap_end)):
            closing = _CLOSING.match(passage, gap_start, gap_end)
            start = closing.end() if closing else gap_start
            yield start
    yield len(passage)


def _gaps(passage: str) -> Iterator[Span]:
    """The stretches between two words in which a sentence may end. So punctuation and emoji alone are no sentence."""
    places = {end for _, end in SentenceBreaker(passage, "en").segments()}
    places.update(mark.end() for mark in _MARK.finditer(passage))
    gap_end = 0
    for place in sorted(places):
        if place <= gap_end:
            continue
        word = _WORD_CHARACTER.search(passage, place)
        if word is None:
            return
        gap_start, gap_end = place, word.start()
        while gap_start and not passage[gap_start - 1].isalnum():
            gap_start -= 1
        if 0 < gap_start < gap_end:
            yield gap_start, gap_end


def _is_end(gap: Gap) -> bool:
    if gap.is_before_comma or gap.is_in_address:
        return False
    is_end = east_asian.is_end if east_asian.applies_to(gap) else european.is_end
    return is_end(gap) and not parts_a_conditional(gap)
