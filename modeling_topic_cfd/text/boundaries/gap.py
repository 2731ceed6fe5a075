"""A place between two words where a sentence may end."""

import re
from typing import NamedTuple, Self
from unicodedata import normalize

_BEFORE, _MARKS, _AFTER = 200, 20, 120  # characters that the rules look at

_STOP = re.compile(r"[^\s\"'«»„“”‘’()\[\]⟨⟩「」『』（）…☺★☆~～〜,，、;；:*_/\\%$€&+=°\u0300-\u036f-]")
_COMMA = re.compile(r"[.!?…☺！？~～][\"'”»)\]）」』]* ?[,;，、；][^.!?。！？]*$")
_ADDRESS = re.compile(r"://|www\.|\w@\w|https?:")
_FIRST_WORD = re.compile(r"[^\W\d_]*")
_PIECE = re.compile(r"[^.!?…☺。！？]*")


class Gap(NamedTuple):
    before: str  # the sentence so far
    marks: str  # all that stands between the two words
    after: str

    @classmethod
    def at(cls, text: str, sentence_start: int, start: int, end: int) -> Self:
        before, after = text[max(sentence_start, start - _BEFORE) : start], text[end : end + _AFTER]
        marks = text[start:end] if end - start < 2 * _MARKS else text[start : start + _MARKS] + text[end - _MARKS : end]
        return cls(normalize("NFC", before).lstrip(), marks, normalize("NFC", after))

    @property
    def has_stop(self) -> bool:
        """Without one there is only an ellipsis, an emoji, a space or the like, which may be just a pause."""
        return _STOP.search(self.marks) is not None

    @property
    def is_before_comma(self) -> bool:
        return _COMMA.search(self.marks) is not None

    @property
    def is_in_address(self) -> bool:
        if " " in self.marks or not self.after[0].isascii():
            return False
        return _ADDRESS.search(self.before.rpartition(" ")[2] + self.marks + self.after.partition(" ")[0]) is not None

    @property
    def last_word(self) -> str:
        """In lower case, with any stops and apostrophes inside it."""
        return self.before.rpartition(" ")[2].lstrip("([⟨\"'„“«").lower()

    @property
    def next_word(self) -> str:
        """In lower case. Empty before a number."""
        word = _FIRST_WORD.match(self.after)
        return word[0].lower() if word else ""

    @property
    def next_piece(self) -> str:
        """What follows, up to the next mark that may end a sentence."""
        piece = _PIECE.match(self.after)
        return piece[0] if piece else ""
