"""A group's name, taken from its own sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from .gists import Gist, split_phrase
from .patterns import pattern

_LONGEST = 40
# A wording may hold only one of a pair.
_QUOTATION_MARK = pattern(r"""["“”„「」『』]|(?<!\w)'|'(?!\w)""")


def names_for(gists: Sequence[Gist]) -> Iterator[str]:
    """Endless, the best first. `gists` starts with the most typical."""
    gists = [gist for gist in gists if not gist.is_inferred] or gists
    wordings = [" ".join(_QUOTATION_MARK.sub("", gist.wording).split()) for gist in gists]
    uses, subject = Counter(map(str.casefold, wordings)), split_phrase(gists[0].phrase)[1]

    def drawbacks(text: str) -> tuple[int, ...]:
        folded = text.casefold()
        return len(text) > _LONGEST, subject not in folded, -uses[folded], not text.isascii(), len(text.split())

    names = [
        text[:1].upper() + text[1:_LONGEST] + "…" * (len(text) > _LONGEST) for text in sorted(wordings, key=drawbacks)
    ]
    yield from names
    yield from (f"{names[0]} ({number})" for number in count(2))
