"""From the ask head's scores to wanted things. Plain Python, so that the ONNX engines can share it.

The head is a semi-Markov conditional random field. A stretch of tokens scores its first token's start, its last token's
end and every token's inside, and a sentence's marking scores the sum of its stretches.
"""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from .spans import Span, is_word_boundary, trimmed

PRODUCT, REGRET, PRAISE, OTHER = KINDS = ("product", "regret", "praise", "other")
WISH, REQUEST, LACK = FORMS = ("wish", "request", "lack")
# Only a change to the product has several forms.
TAGS = (*((PRODUCT, form) for form in FORMS), *((kind, WISH) for kind in KINDS[1:]))
# The head's columns. The first token's ASKING is the log-odds that the sentence asks for anything, and its FAULT says
# whether something is broken, which training alone uses.
START, END, INSIDE, ASKING, FAULT, FIRST_TAG = range(6)
ASK_COLUMNS = FIRST_TAG + len(TAGS)

_MOST_WORDS = 32
# A wish of the kind `other` is in no ranking. Where that kind won by less, it was wrong in the validation reviews.
_OTHER_MARGIN = 3.0
_NEGLIGIBLE = -9.0  # log-probability
# Thai, Chinese, hiragana and Korean do not set their words or endings apart, so there the tokens decide.
_UNSPACED = re.compile("[\u0e01-\u0e30ぁ-ゖ\u3400-\u9fff가-힣]")


class Ask(NamedTuple):
    start: int
    end: int
    kind: str
    form: str
    score: float  # the probability of exactly these limits, given that the sentence asks for something


class _Word(NamedTuple):
    start: int
    end: int
    rows: list[Sequence[float]]  # of its tokens


def is_asking(scores: Sequence[Sequence[float]]) -> bool:
    return scores[0][ASKING] > 0


def decode_asks(text: str, offsets: Sequence[Span], scores: Sequence[Sequence[float]]) -> list[Ask]:
    """The likeliest wanted thing of a sentence that asks, and each further one that is more likely there than not."""
    if not is_asking(scores):
        return []
    words = _words(text, offsets, scores)
    candidates = sorted(_stretches(words), reverse=True)
    asks: list[Ask] = []
    while candidates:
        probability, first, last = candidates[0]
        rivals = sum(chance for chance, start, end in candidates if start <= last and first <= end)
        if not asks or rivals > 0.5:
            kind, form = _tag([row for word in words[first : last + 1] for row in word.rows])
            asks.append(Ask(words[first].start, words[last].end, kind, form, min(probability, 1.0)))
        candidates = [(chance, start, end) for chance, start, end in candidates if start > last or first > end]
    return sorted(asks)


def ask_results(text: str, asks: Sequence[Ask]) -> list[dict[str, Any]]:
    """As users get them."""
    return [{"text": text[ask.start : ask.end], **ask._asdict()} for ask in asks]


def _tag(rows: Sequence[Sequence[float]]) -> tuple[str, str]:
    scores = {tag: sum(row[FIRST_TAG + column] for row in rows) / len(rows) for column, tag in enumerate(TAGS)}
    scores[OTHER, WISH] -= _OTHER_MARGIN
    return max(scores, key=scores.__getitem__)


def _stretches(words: Sequence[_Word]) -> list[tuple[float, int, int]]:
    """The probability, first word and last word of each stretch, given that at least one is marked."""
    starts, ends = [word.rows[0][START] for word in words], [word.rows[-1][END] for word in words]
    insides = [sum(row[INSIDE] for row in word.rows) for word in words]
    before = _log_totals(starts, insides, ends)
    after = _log_totals(ends[::-1], insides[::-1], starts[::-1])[::-1]
    found = []
    for first in range(len(words)):
        score = before[first] + starts[first]
        for last in range(first, min(len(words), first + _MOST_WORDS)):
            score += insides[last]
            found.append((score + ends[last] + after[last + 1], first, last))
    best = max(found, default=(0.0,))[0]
    # The empty marking scores 0, and is left out of the total.
    total = before[-1] + math.log(-math.expm1(-before[-1])) if before[-1] > 1e-12 else best
    return [(math.exp(score - total), first, last) for score, first, last in found if score - best > _NEGLIGIBLE]


def _log_totals(starts: Sequence[float], insides: Sequence[float], ends: Sequence[float]) -> list[float]:
    """The forward algorithm: for each number of leading words, the log of the summed weight of all their markings."""
    closed, unfinished = [0.0], -math.inf
    for start, inside, end in zip(starts, insides, ends, strict=True):
        unfinished = _log_add(unfinished, closed[-1] + start) + inside
        closed.append(_log_add(closed[-1], unfinished + end))
    return closed


def _log_add(first: float, second: float) -> float:
    return max(first, second) + math.log1p(math.exp(-abs(first - second)))


def _words(text: str, offsets: Sequence[Span], scores: Sequence[Sequence[float]]) -> list[_Word]:
    words: list[_Word] = []
    for offset, row in zip(offsets, scores, strict=False):
        start, end = trimmed(text, *offset)
        if start == end:
            continue
        if words and (start < words[-1].end or not _may_cut(text, start)):
            words[-1] = _Word(words[-1].start, end, [*words[-1].rows, row])
        else:
            words.append(_Word(start, end, [row]))
    return words


def _may_cut(text: str, index: int) -> bool:
    is_unspaced = _UNSPACED.search(text, index - 1, index + 1) is not None and text[index].isalnum()
    return is_unspaced or is_word_boundary(text, index)
