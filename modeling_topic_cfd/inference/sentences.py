"""Splitting a document into sentences: Unicode's rules, from ICU, mended for the way people write reviews."""

import re
from collections.abc import Iterator

from icu4py.breakers import SentenceBreaker

from ..model.spans import Span, trimmed
from .abbreviations import CONSEQUENT_START, is_inner_stop, starts_with_opener

_CONTEXT = 40  # characters on either side of a possible end that decide about it
_LONGEST_QUOTE = 200
_LONGEST_ADDRESS = 500

_TAG = r"</?(?:br|p|li|[uo]l|div)(?:\s[^<>]{0,300})?/?>"
_ONLY_TAGS = re.compile(rf"(?:\s|{_TAG})*+", re.IGNORECASE)
_LINE_END = r"(?:\r\n?+|[\n\x85\u2028])"
_PARAGRAPH_END = re.compile(rf"{_TAG}|{_LINE_END}[^\S\r\n]*+{_LINE_END}|[\f\u2029]", re.IGNORECASE)
_LIST_ITEM = re.compile(r"^[ \t]*+(?:[-+*•–] |[・•]|\d\d?[.)] )", re.MULTILINE)
_OTHER_SPACE = re.compile(r"[^\S ]")
_EMPHASIS_TAG = re.compile(r"<(/?)(?:[biu]|em|strong|span)>", re.IGNORECASE)
_NOT_ONE_UNIT = re.compile("[\ud800-\udfff\U00010000-\U0010ffff]")

_EMOJI = r"(?:[\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d]|[:;]-?[()DP](?!\w))"
_JAPANESE_ASIDE = r"[(（]苦?[笑泣汗涙][)）]|[wｗ笑]++$"
_TRAILING_EMOJI = re.compile(rf"(?:(?:{_EMOJI}|{_JAPANESE_ASIDE})\s*)*+")
# ICU sees no end before a small letter, without a space, or at an emoji.
_MISSED_END = re.compile(
    rf"\.(?<=[^\s\d.]{{2}}\.)(?: +(?=[a-zäöü])|(?=[A-ZÄÖÜ]))|{_EMOJI}(?<!\bI .)(?<!\bI ..) +(?=[A-ZÄÖÜ])"
)
_WORD_CHARACTER = re.compile(r"[^\W_]")
_OPENING_BRACKETS = "「『（【〈《(["
_CLOSERS = tuple("\"'”’“»«)]")
_QUOTING_PARTICLE = re.compile("と(?!ても|っても|にかく|ころ|りあえず|くに)|って|[をがの]")


def is_blank(text: str) -> bool:
    """Whether there is nothing but white space and the tags that end a sentence."""
    return _ONLY_TAGS.fullmatch(text) is not None


def split_sentences(text: str) -> list[Span]:
    """Slice offsets, in order. Only white space and tags such as `<br>` are left out."""
    if not text.isascii():
        # ICU counts in UTF-16, so an emoji would shift every offset after it.
        text = _NOT_ONE_UNIT.sub(lambda match: "字" if match[0].isalnum() else "☺", text)
    sentences = []
    for offset, end in _paragraphs(text):
        start = offset
        for cut in _sentence_ends(_as_one_line(text[offset:end])):
            sentences.append(trimmed(text, start, offset + cut))
            start = offset + cut
    return sentences


def _paragraphs(text: str) -> Iterator[Span]:
    gaps = [match.span() for match in _PARAGRAPH_END.finditer(text)]
    # One line that starts with a dash or a number may just be wrapped there. Two are a list.
    if "\n" in text and len(items := [match.start() for match in _LIST_ITEM.finditer(text)]) > 1:
        gaps = sorted(gaps + [(item, item) for item in items])
    start = 0
    for gap_start, gap_end in [*gaps, (len(text), len(text))]:
        if text[start:gap_start].strip():
            yield trimmed(text, start, gap_start)
        start = max(start, gap_end)


def _as_one_line(paragraph: str) -> str:
    """Of the same length. Tags such as `<b>` become brackets, which ICU knows how to pass over."""
    return _EMPHASIS_TAG.sub(lambda tag: (")" if tag[1] else "(") * len(tag[0]), _OTHER_SPACE.sub(" ", paragraph))


def _sentence_ends(paragraph: str) -> Iterator[int]:
    # With no space between them, ICU gives the next sentence's opening bracket to the one before.
    segments = SentenceBreaker(paragraph, "en").segments()
    cuts = {start + len(paragraph[start:end].rstrip(_OPENING_BRACKETS)) for start, end in segments}
    for match in _MISSED_END.finditer(paragraph):
        if starts_with_opener(paragraph[match.end() : match.end() + _CONTEXT]):
            cuts.add(match.end())
    start = next_word = 0
    for cut in sorted(cuts):
        if cut <= next_word:
            continue
        # Punctuation and emoji alone are no sentence.
        word = _WORD_CHARACTER.search(paragraph, cut)
        if word is None:
            break
        has_words = _WORD_CHARACTER.search(paragraph, start, cut)
        next_word = word.start()
        if has_words and not _goes_on(paragraph, start, cut):
            emoji = _TRAILING_EMOJI.match(paragraph, cut)
            start = emoji.end() if emoji else cut
            yield start
    if start < len(paragraph):
        yield len(paragraph)


def _goes_on(paragraph: str, start: int, cut: int) -> bool:
    """Whether the sentence from `start` continues past a possible end at `cut`."""
    before, after = paragraph[max(start, cut - _CONTEXT) : cut].rstrip(), paragraph[cut : cut + _CONTEXT]
    if not paragraph[cut - 1].isspace() and after[0].isascii():
        token = paragraph[max(start, cut - _LONGEST_ADDRESS) : cut].split()[-1]
        if "://" in token or "www." in token or "@" in token:
            return True
    if before.endswith("...") and CONSEQUENT_START.match(after):
        return True
    if before.endswith("."):
        return is_inner_stop(before[:-1], after)
    if before.endswith(_CLOSERS) and after[0].islower():
        return True  # "Really?" he asked
    if before.endswith(("」", "』", "）", "！", "？", "!", "?")) and _QUOTING_PARTICLE.match(after):
        return True  # 「高い。」と思った
    near = max(start, cut - _LONGEST_QUOTE)
    in_quote = paragraph.rfind("「", near, cut) > paragraph.rfind("」", near, cut)
    return in_quote and "」" in paragraph[cut : cut + _LONGEST_QUOTE]
