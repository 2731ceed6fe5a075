"""The sentences that stand for a wish."""

from collections.abc import Sequence

from ..tables.columns import name_key
from .results import Find

QUOTES = 3
LINE_LENGTH = 80  # a quote of up to this length is shown whole
_LONG = 140
_CANDIDATES = 12


def quotes_for(name: str, finds: Sequence[Find]) -> list[Find]:
    """Typical, and each in other words and from another document. `finds` starts with the most typical.

    Those with a word of the name come first, as they are in its language, and then short ones.
    """
    words = [word for word in name.casefold().rstrip("…").split() if len(word) > 3]

    def drawbacks(find: Find) -> tuple[bool, ...]:
        length = len(find.sentence)
        return not any(word in find.sentence.casefold() for word in words), length > _LONG, length > LINE_LENGTH

    quotes: list[Find] = []
    for find in [*sorted(finds[:_CANDIDATES], key=drawbacks), *finds[_CANDIDATES:]]:
        if all(find.row != quote.row and name_key(find.sentence) != name_key(quote.sentence) for quote in quotes):
            quotes.append(find)
        if len(quotes) == QUOTES:
            break
    return quotes
