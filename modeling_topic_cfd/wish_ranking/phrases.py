"""A wanted thing's words, as they are compared and as they are shown."""

import unicodedata

Phrases = dict[str, int]  # with the number of asks of each

_APOSTROPHES = str.maketrans("’´`", "'''")


def wording_of(text: str) -> str:
    """On one line."""
    return " ".join(text.split())


def phrase_of(text: str) -> str:
    """Asks with one phrase are always one wish."""
    return unicodedata.normalize("NFKC", wording_of(text).translate(_APOSTROPHES)).lower()
