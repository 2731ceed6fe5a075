"""A group's name, taken from its own sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from .directions import LESS, direction_of
from .gists import Gist, split_phrase
from .patterns import either, pattern

_LONGEST = 40
# A wording may hold only one of a pair.
_QUOTATION_MARK = pattern(r"""["“”„「」『』]|(?<!\w)'|'(?!\w)""")
_HEDGE = either("a_(little_)?(bit|tad|touch|little|lot) an?_inch just even much either slightly somewhat")
_BE = either(r"(was|were)(n't)? (((had|[wc]ould|should)(n't|'ve)?|to)_(not_)?(have_)?)?be(en)?")
_STATEMENT = pattern(rf"(?:(?:more |other )?(?P<thing>.+?) )??(?P<verb>{_BE}) (?:{_HEDGE} )*(?P<state>.+)")
_NEGATED = pattern(r"n't|\bnot\b")
_COMPARATIVE = pattern(r"(?:more|less) [\w-]+|\w+er")
_ATTRIBUTE = pattern(rf"(?!{either('not no an? the in on at to with without for so as')})[\w-]+(?: [\w-]+)?")
_GERMAN_VERB = pattern(rf" {either('(hätte|wäre|könnte|sollte|müsste|dürfte)n?')}(?: (?:man|ruhig|etwas|gerne?)\b)*")
_VERB = either(r"(was|were|have|had|did|do|[wc]ould|should)(n't)? been")
_CLUMSY = pattern(rf"{_VERB}|^not |\bnot$")
_NO_THING = pattern(rf"{_VERB}|\b(?:there|and|or)$")


def names_for(gists: Sequence[Gist]) -> Iterator[str]:
    """Endless, the best first. `gists` starts with the most typical."""
    gists = [gist for gist in gists if not gist.is_inferred] or gists
    headings = [_as_heading(" ".join(_QUOTATION_MARK.sub("", gist.wording).split())) for gist in gists]
    uses, subject = Counter(map(str.casefold, headings)), split_phrase(gists[0].phrase)[1]

    def drawbacks(text: str) -> tuple[int, ...]:
        folded = text.casefold()
        unfit = len(text) > _LONGEST, bool(_CLUMSY.search(text)), subject not in folded
        return *unfit, -uses[folded], not text.isascii(), len(text.split())

    names = [_shortened(text[:1].upper() + text[1:]) for text in sorted(headings, key=drawbacks)]
    yield from names
    yield from (f"{names[0]} ({number})" for number in count(2))


def _as_heading(wording: str) -> str:
    """Without its "I wish", "cable were longer" reads badly, and "longer cable" reads well."""
    statement = _STATEMENT.fullmatch(wording)
    if not statement or _NO_THING.search(statement["thing"] or ""):
        return _GERMAN_VERB.sub("", wording)
    thing, state = statement["thing"] or "", "not " * bool(_NEGATED.search(statement["verb"])) + statement["state"]
    if thing and not _COMPARATIVE.fullmatch(state) and (direction := direction_of(state).name) not in ("", LESS):
        state = direction
    if not _ATTRIBUTE.fullmatch(state) or direction_of(thing).name:
        return f"{thing} {state}".strip()
    # The capital may be only that of the sentence's start.
    return f"{state} {thing.lower() if thing == thing.capitalize() else thing}".strip()


def _shortened(name: str) -> str:
    """After a whole word, in a script that has spaces."""
    return name if len(name) <= _LONGEST else (name[: _LONGEST + 1].rpartition(" ")[0] or name[:_LONGEST]) + "…"
