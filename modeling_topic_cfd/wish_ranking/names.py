"""A group's name: the words of one of its customers."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from ..model.asks import LACK, REQUEST, WISH
from ..text.language import UNDETERMINED, identify_language
from .phrases import wording_of
from .results import Find

_CANDIDATES = 200
# In UTF-8, where a Chinese or Korean character says about as much as three letters do.
_MOST_BYTES = 45
_LONGEST_ACRONYM = 9
# All of these are in units of typicality. A request reads as a heading, and a wish often as half a sentence.
_OF_FORM = {REQUEST: 0.03, LACK: 0.0, WISH: -0.01}
_PER_EXTRA_BYTE, _OTHER_LANGUAGE, _PER_LOG_SCORE, _PER_LOG_USE, _PER_LOG_CHANCE = 0.004, 0.3, 0.07, 0.015, 0.15
_TEMPERATURE = 3  # The encoder is surer of a name than it is right.


def names_for(
    finds: Sequence[Find], typicality: Mapping[str, float], name_score: Callable[[str], float]
) -> Iterator[str]:
    """Endless, the best first: typical, whole, plain and in the main language. `finds` starts with the most typical."""
    uses = Counter(find.phrase for find in finds)
    languages = {find: identify_language(find.sentence) for find in finds[:_CANDIDATES]}
    known = Counter(language for language in languages.values() if language != UNDETERMINED)
    usual = {UNDETERMINED, *(language for language, _ in known.most_common(1))}

    def merit(find: Find) -> float:
        size, chance = len(find.phrase.encode()), 1 / (1 + math.exp(-name_score(find.phrase) / _TEMPERATURE))
        gains = _PER_LOG_SCORE * math.log(find.score) + _PER_LOG_USE * math.log(uses[find.phrase]) + _OF_FORM[find.form]
        losses = (0 if languages[find] in usual else _OTHER_LANGUAGE) - _PER_LOG_CHANCE * math.log(chance)
        return typicality[find.phrase] + gains - losses - _PER_EXTRA_BYTE * max(0, size - _MOST_BYTES)

    names = list(dict.fromkeys(_as_heading(find.wanted) for find in sorted(languages, key=merit, reverse=True)))
    yield from names
    yield from (f"{names[0]} ({number})" for number in count(2))


def _as_heading(wanted: str) -> str:
    """A shout is lowered, and a name such as "iPad" is left alone."""
    wording = wording_of(wanted)
    wording = (
        wording.lower() if wording.isupper() and len(wording) > _LONGEST_ACRONYM and wording.isascii() else wording
    )
    return wording if wording[1:2].isupper() else wording[:1].upper() + wording[1:]
