"""A text in which each thing that bears on a sentence's end has one spelling, and the way back to the source."""

import html
import re
from bisect import bisect_right

from ...model.spans import Span
from ..markup import BLOCK_TAG, CLOSING_TAG, LINK_TARGET, OPENING_TAG

PARAGRAPH_END = "\u2029"

_LAST_IN_ONE_UNIT = "\uffff"
_PICTOGRAPH = r"[☀-☄☇-➿⬀-⯿\U0001f000-\U0001faff][\ufe0f\u200d]*+"  # without ★ and ☆, which mostly count stars
_EMOTICON = r"[:;]-?(?:\)++|\(++|[DOPp])(?![A-Za-z\d])|\^[_.ㅇ-]?\^;*+|[ㄱ-ㅣ]++"
_JAPANESE_ASIDE = (
    r"[(（](?:[苦爆]?[笑泣汗涙爆]|[^\w()（）]{0,4}[\^≧∀´><＾][^\w()（）]{0,4}[_oω]?[^\w()（）]{0,4})[)）]"
    r"|(?<=[ぁ-ん。！？])(?:[wｗ]++(?![A-Za-zａ-ｚ.])|笑++(?!\w))"
)
_SPELLINGS = {
    PARAGRAPH_END: rf"(?i:{BLOCK_TAG}|&lt;/?(?:br|p|li|[uo]l|div) ?/?&gt;)|\f",
    "\n": r"\r\n?+|[\x85\u2028]|(?:\\r)?\\n",
    "⟨": f"(?i:{OPENING_TAG})",
    "⟩": f"(?i:{CLOSING_TAG})|{LINK_TARGET}",
    "…": r"\.(?: ?\.)++|[・･．]{2,}+|[…‥]++|、、++",
    "☺": rf"(?:{_PICTOGRAPH})++|{_EMOTICON}|{_JAPANESE_ASIDE}",
}
_PLAIN = list(_SPELLINGS)
_WINDOWS_PATH = r"(?<=\b[A-Z]):\\\S++"  # its "\n" is no line break
_SPELLING = re.compile(
    # Most characters start none of these, and one quick look says so.
    r"(?=[!<\[\]&\\.:;^(（wｗ笑・･．…‥、\r\f\x85\u2028☀-⯿ㄱ-ㅣ\ud800-\udfff\U00010000-\U0010ffff])(?:"
    + "".join(f"({pattern})|" for pattern in _SPELLINGS.values())
    + rf"{_WINDOWS_PATH}|&(?:amp;)?#?\w{{2,8}};|[\ud800-\udfff\U00010000-\U0010ffff])"
)


class PlainText:
    """Entities are decoded. Each tag, line break, ellipsis and run of emoji is one character."""

    def __init__(self, source: str) -> None:
        self._places, self._shifts = [0], [0]
        self.text = _SPELLING.sub(self._replace, source)

    def in_source(self, span: Span) -> Span:
        if len(self._places) == 1:
            return span
        start, end = span
        return start + self._shift_at(start), end + self._shift_at(end)

    def _shift_at(self, place: int) -> int:
        return self._shifts[bisect_right(self._places, place) - 1]

    def _replace(self, match: re.Match[str]) -> str:
        plain = _PLAIN[match.lastindex - 1] if match.lastindex else _decoded(match[0])
        if saved := len(match[0]) - len(plain):
            self._shifts.append(self._shifts[-1] + saved)
            self._places.append(match.end() - self._shifts[-1])
        return plain


def _decoded(spelling: str) -> str:
    character = html.unescape(html.unescape(spelling))  # exports often escape twice
    if len(character) != 1:
        # Of the same length, and with nothing that ICU, which counts in UTF-16, would count twice.
        return spelling.encode("latin-1", "replace").decode("latin-1").replace("?", "_")
    if character > _LAST_IN_ONE_UNIT or "\ud800" <= character <= "\udfff":
        return "字" if character.isalnum() else "☺"
    return character
