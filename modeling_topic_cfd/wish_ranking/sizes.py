"""Whether a size is larger or smaller than the one that the writer has."""

from typing import NamedTuple

from ..model.spans import Span
from .directions import Direction
from .patterns import any_of, either, pattern

UP, DOWN, UNKNOWN = "size up", "size down", "unknown size"

_LETTERS = (
    r"p?x{2,}sp?",
    r"p?xsp? (?:x|extra)[-_]?small",
    r"small sp ps s",
    r"medium med mp m",
    r"large lp l",
    r"xl (?:x|extra)[-_]?large",
    r"x{2,}l",
)
_MEDIUM = 3
_LETTER = "|".join(f"({either(words)})" for words in _LETTERS)
_NUMBER = (
    r"(?<=\b(?:an?|the|size|usual|regular|in|größe) )(\d\d?)p?\b"
    r"(?!['\"./%-]\d|['\"%]| ?(?:inch|star|size|lb))"
)
_SIZE = pattern(
    rf"(?<!['.\w-](?=[a-z]))(?<!\b(?:too|runs?|is|was|were|bit|little|very|so|as|\w+n't) )(?:{_LETTER}|{_NUMBER})"
)
_STEPS = {
    DOWN: any_of(r"down(sized?)? smaller kleiner\w* 小さ[いめ] サイズ(下|ダウン) 下のサイズ"),
    UP: any_of(
        r"""(?<!(pick|end|look|stock|set|hook|read)(ed)?_(\w+_)?)up(sized?)? larger bigger größer\w*
        大き[いめ] サイズ(上|アップ) 上のサイズ"""
    ),
}
_SIZE_WORD = any_of(r"""(down|up)?siz(e|es|ed|ing) (gone|go|went|going)(?=_(up|down|smaller|larger|bigger))
    größen? nummer サイズ""")
_RANGES = {"petite": any_of("petites?"), "tall": any_of("(?<=in_(a_)?)talls? tall(?=_size)")}
# Elsewhere "a 5" may be stars, and "an LP" a record.
_ABOUT_FIT = any_of(r"""siz\w+ wear worn wore fit\w* order\w* bought_\w+_in waist x+[sl]
    small medium large größe サイズ にすれ""")
_TOO_BIG = any_of(r"(too|runs?|bit|little|is|was)_(big|large|loose|roomy) huge swimming zu_(groß|weit) 大きすぎ")
_TOO_SMALL = any_of(r"(too|runs?|bit|little|is|was)_(small|tight|snug) zu_(klein|eng) 小さすぎ")
# "A medium" is a size. "A medium roast" and "the 2 pack" are not.
_NOUN = pattern(
    r"[ -](?!(?:size[sd]?|petite|regular|instead|would|could|might|may|as|for|in|and|or|to|too|with|rather|now|because"
    r"|but|so|\w+ly|on|at|if|just|since|which|that|one|version|i|perhaps|(?:be|ge)\w+|kaufen|nehmen|sollen)\b)\p{L}"
)


class _Size(NamedTuple):
    is_number: bool
    value: int
    span: Span


def size_direction(sentence: str, clause: Span) -> Direction | None:
    """None unless the clause names a size, or a step to another."""
    text = sentence[slice(*clause)]
    named, word = _sizes(text) if _ABOUT_FIT.search(sentence) else [], _SIZE_WORD.search(text)
    steps = [(match, name) for name, words in _STEPS.items() if (match := words.search(text))]
    if steps and (word or named):
        step, name = min(steps, key=lambda entry: entry[0].start())
        return Direction(name, [step.span(), *([word.span()] if word else [])])
    for name, words in _RANGES.items():
        if match := words.search(text):
            return Direction(name, [match.span()])
    return Direction(_compared(sentence, clause, named[0]), [named[0].span], is_inferred=True) if named else None


def _sizes(text: str) -> list[_Size]:
    """The pattern has a group for each letter size in turn, and last one for a number."""
    matches = (match for match in _SIZE.finditer(text) if not _NOUN.match(text, match.end()))
    return [
        _Size(match[0][0].isdigit(), int(match.groups()[-1] or (match.lastindex or 1) - 1), match.span())
        for match in matches
    ]


def _compared(sentence: str, clause: Span, wanted: _Size) -> str:
    """With the nearest other size in the sentence, or else with how the writer's own fits."""
    for size in [*reversed(_sizes(sentence[: clause[0]])), *_sizes(sentence[clause[0] :])]:
        if size.is_number == wanted.is_number and size.value != wanted.value:
            return DOWN if wanted.value < size.value else UP
    if bool(_TOO_BIG.search(sentence)) != bool(_TOO_SMALL.search(sentence)):
        return DOWN if _TOO_BIG.search(sentence) else UP
    return UNKNOWN if wanted.is_number or wanted.value == _MEDIUM else DOWN if wanted.value < _MEDIUM else UP
