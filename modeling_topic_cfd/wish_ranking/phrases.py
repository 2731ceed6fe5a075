"""A wanted thing's words, as they are compared and as they are shown."""

import re
import unicodedata

from ..text.masking import MASK

Phrases = dict[str, int]  # with the number of asks of each

_APOSTROPHES = str.maketrans("’´`", "'''")
_MASKED = re.compile(rf"[+(#]?{MASK}\W*{MASK}")


def wording_of(text: str) -> str:
    """On one line."""
    return " ".join(text.split())


def phrase_of(text: str) -> str:
    """Asks with one phrase are always one wish. Having something masked makes no two alike."""
    text = _MASKED.sub(" ", text).strip() or text
    return unicodedata.normalize("NFKC", wording_of(text).translate(_APOSTROPHES)).lower()
