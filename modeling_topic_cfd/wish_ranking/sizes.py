"""Whether a size is larger or smaller than the one that the writer has."""

import regex

from ..model.spans import Span
from .directions import Direction
from .patterns import any_of, either, pattern

UP, DOWN, ANOTHER = "size up", "size down", "another size"

_LETTERS = {
    -3: r"x{2,}sp? pxxs",
    -2: r"xsp? pxs (x|extra)[-_]?small",
    -1: r"small sp ps s",
    0: r"medium med mp m",
    1: r"large lp l",
    2: r"xl (x|extra)[-_]?large",
    3: r"x{2,}l",
}
_LETTER = "|".join(f"(?P<size{place + 3}>{either(words)})" for place, words in _LETTERS.items())
_NUMBER = (
    r"(?<=\b(?:an?|the|size|usual|regular|in|größe) )(?P<number>\d\d?)p?\b"
    r"(?!['\"./%-]\d|['\"%]| ?(?:inch|star|size|lb))"
)
_SIZE = pattern(rf"(?<!['.\w])(?<!(?:too|runs?|is|bit|little|very|so) )(?:{_LETTER}|{_NUMBER})")
_DOWN = any_of(r"down(sized?)? smaller kleiner\w* 小さ[いめ] サイズ(下|ダウン)")
_UP = any_of(
    r"""(?<!(pick|end|look|stock|set|hook|read)(ed)?_(\w+_)?)up(sized?)?
    larger bigger größer\w* 大き[いめ] サイズ(上|アップ)"""
)
_SIZE_WORD = any_of(r"siz(e|es|ed|ing) (gone|go|went|going)_(up|down) größe nummer サイズ")
_TOO_BIG = any_of(r"(too|runs?|bit|little|is|was)_(big|large|loose|roomy|long) huge swimming zu_(groß|weit) 大きすぎ")
_TOO_SMALL = any_of(r"(too|runs?|bit|little|is|was)_(small|tight|snug) zu_(klein|eng) 小さすぎ")
# A size is all that is named, as in "a medium", and not "a medium pick" or "the 2 pack".
_NOUN_FOLLOWS = pattern(
    r" (?!(?:size|petite|regular|instead|would|could|might|may|as|for|in|and|or|to|too|with|rather|now|because|but|so"
    r"|probably|definitely|on|at|if|just|since|which|that|one|version)\b)\p{L}"
)


def size_direction(sentence: str, clause: Span) -> Direction | None:
    """None if the clause is about no size."""
    text = sentence[slice(*clause)]
    named = next((match for match in _SIZE.finditer(text) if not _NOUN_FOLLOWS.match(text, match.end())), None)
    word = _SIZE_WORD.search(text)
    steps = [(match, name) for name, words in ((DOWN, _DOWN), (UP, _UP)) if (match := words.search(text))]
    if steps:
        step, name = min(steps, key=lambda entry: entry[0].start())
        if word or named or (step[0].lower() not in ("up", "down") and not _NOUN_FOLLOWS.match(text, step.end())):
            return Direction(name, [step.span(), *([word.span()] if word else [])])
    if named is None:
        return Direction(ANOTHER, [word.span()]) if word else None
    return Direction(_compared(sentence, clause, named.lastgroup, _value(named)), [named.span()])


def _compared(sentence: str, clause: Span, group: str | None, wanted: int) -> str:
    before, after = sentence[: clause[0]], sentence[clause[1] :]
    for match in [*reversed(list(_SIZE.finditer(before))), *_SIZE.finditer(after)]:
        if (match.lastgroup == "number") == (group == "number") and _value(match) != wanted:
            return DOWN if wanted < _value(match) else UP
    if bool(_TOO_BIG.search(sentence)) != bool(_TOO_SMALL.search(sentence)):
        return DOWN if _TOO_BIG.search(sentence) else UP
    return ANOTHER if group == "number" or wanted == 0 else DOWN if wanted < 0 else UP


def _value(match: regex.Match[str]) -> int:
    return int(match["number"]) if match["number"] else int(str(match.lastgroup).removeprefix("size")) - 3
