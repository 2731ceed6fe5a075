"""What a sentence wishes for, in as few words as say it."""

from collections.abc import Set
from itertools import islice
from typing import NamedTuple

from ..model.spans import Span
from .clauses import Clause, wish_clauses
from .content import content_words
from .directions import LESS, UNWANTED, Direction, direction_of
from .kinds import is_relief, kind_of
from .patterns import JAPANESE, any_of, pattern
from .results import OTHER, PRAISE, RANKED_KINDS, REGRET
from .sizes import DOWN, UNKNOWN, UP, size_direction
from .synonyms import canonical

_PLAIN = str.maketrans("’´`\t\xa0", "'''  ")
# What follows these is what the writer got, and points the other way.
_CONTRAST = any_of(r"instead (rather_)?than versus vs as_opposed (an)?statt")
# What follows these is a reason, a place or a second wish.
_ASIDE = any_of(r"and & or as like when while that for to(?!_(have|be)) und oder")
_ASIDE_OF_DIRECTION = pattern(rf"{_ASIDE.pattern}|{any_of('in on at with around through from by').pattern}")
# "An XS would have been better" is the buyer's own mistake, unless the shop had none.
_WRONG_CHOICE = pattern(
    r"(?!.*\b(?:wish\w*|if|c[ao]me|ma[dk]e|offer\w*|available|option)\b)"
    r"(?!had\b).*\b[wc]ould(?: \w+)?(?:'ve| have| of)"
)
# "Softer fabric" is "softer", and "a lower price" is "cheaper".
_IMPLIED = any_of(
    r"""material length width height weight size prices? cost point volume sound
    preise? lautstärke halten 価格 値段 音量? サイズ"""
)
_BETTER = any_of(r"better nicer different another other besser\w*")
_NAME_START = pattern(
    r"\b(?:more|other|better|higher|different|mehr|andere\w?|bessere?\w?|"
    r"(?:came|available) in(?: an?)?|read(?: the)?(?: other)?) $"
)
_NAME_END = pattern(r" (?:\w+ ){0,3}(?:better|besser)\b|[れっ](?:ば|たら)")
_SIZE_STEPS = {"bigger": UP, "smaller": DOWN}
_MOST_WORDS = 4
_MOST_CLAUSES = 20  # each is read against the whole sentence, which may be a whole document


class Gist(NamedTuple):
    clause: Span
    kind: str
    phrase: str = ""  # "longer: sleeves". Finds with one phrase are one wish
    wording: str = ""  # the same in the writer's words: "sleeves weren't so short"
    is_inferred: bool = False  # the wording alone doesn't say which way the wish points


def gist_of(sentence: str, antecedent: Span | None = None, products: Set[str] = frozenset()) -> Gist:
    """`products` has the words for the product itself."""
    sentence, first = sentence.translate(_PLAIN), None
    for clause in islice(wish_clauses(sentence, antecedent), _MOST_CLAUSES):
        gist = _read(sentence, clause, products)
        if gist.kind != OTHER:
            return gist
        first = first or gist.clause
    return Gist(first or antecedent or (0, len(sentence)), PRAISE if is_relief(sentence) else OTHER)


def split_phrase(phrase: str) -> tuple[str, str]:
    """Its direction and its subject. Either may be empty."""
    direction, _, subject = phrase.rpartition(":")
    return direction, subject.strip()


def _read(sentence: str, clause: Clause, products: Set[str]) -> Gist:
    span, kind = (clause.start, clause.end), kind_of(sentence, clause)
    if kind not in RANKED_KINDS:
        return Gist(span, kind)
    start, end = clause.asked
    end = contrast.start() if (contrast := _CONTRAST.search(sentence, start, end)) else end
    text = sentence[start:end]
    if size := size_direction(sentence, (start, end)):
        kind = REGRET if _WRONG_CHOICE.match(sentence[slice(*span)]) else kind
        # Sizes that may be up or down can't share a group.
        phrase = "" if size.name == UNKNOWN else f"{size.name}:"
        return Gist(span, kind, phrase, _wording(text, size.words), size.is_inferred)

    direction = direction_of(text)
    if direction.name in UNWANTED:
        return Gist(span, OTHER)
    words = [word for word in content_words(text, products) if not _overlaps(word, direction.words)]
    words = _without_aside(text, words, direction)
    if not words and direction.name in ("", LESS):
        is_regretted_purchase = kind == REGRET and direction.name == LESS
        return Gist(span, kind, f"{LESS}:", text) if is_regretted_purchase else Gist(span, OTHER)
    subject = " ".join(_subject(text, words, direction))
    name = _SIZE_STEPS.get(direction.name, direction.name) if kind == REGRET and not subject else direction.name
    phrase = f"{name}: {subject}".strip() if name else subject
    return Gist(span, kind, phrase, _wording(text, [*words, *direction.words]))


def _subject(text: str, words: list[Span], direction: Direction) -> list[str]:
    subject = canonical(text[slice(*word)] for word in words)
    if direction.name not in ("", LESS):
        return [word for word in subject if not _IMPLIED.fullmatch(word)]
    if "material" in subject and ("quality" in subject or (len(subject) == 1 and _BETTER.search(text))):
        return ["quality"]
    return [word for word in subject if word != "material"] or subject


def _overlaps(word: Span, others: list[Span]) -> bool:
    return any(start < word[1] and word[0] < end for start, end in others)


def _without_aside(text: str, words: list[Span], direction: Direction) -> list[Span]:
    if direction.name in ("", LESS):
        aside = words and _ASIDE.search(text, words[0][1])
    else:
        aside = _ASIDE_OF_DIRECTION.search(text, direction.words[0][1])
    words = [word for word in words if not aside or word[0] < aside.start()]
    # Japanese puts what matters last.
    return words[-_MOST_WORDS:] if JAPANESE.search(text) else words[:_MOST_WORDS]


def _wording(text: str, words: list[Span]) -> str:
    start, end = min(start for start, _ in words), max(end for _, end in words)
    before, after = _NAME_START.search(text[:start]), _NAME_END.match(text, end)
    return text[before.start() if before else start : after.end() if after else end]
