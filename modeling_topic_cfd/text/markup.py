"""A text as its readers saw it, without HTML, BBCode or Markdown, and the way back to its source.

Parsers for these give no offsets, and would take a reviewer's <sigh> or 5* for markup.
"""

import html
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable
from html.entities import html5
from unicodedata import is_normalized, normalize

from ..model.spans import Span, trimmed
from .own_words import own_stretches

_BLOCKS = "br|p|li|[uod]l|d[td]|div|h[1-6r]|table|tbody|thead|t[rdh]|blockquote|pre|html|body"
_INLINES = "[abisu]|em|strong|span|font|img|su[bp]|small|big|code|strike|del|ins|mark|center|meta|o:p|wbr"
_ATTRIBUTES = r"(?:\s+[\w:-]+\s*=[^<>]{0,2000})?\s*/?"
BLOCK_TAG = rf"</?(?:{_BLOCKS})(?:\s[^<>]{{0,300}})?/?>|\[/?(?:h[1-6r]|o?list|\*|table|t[rdh]|quote)\]"
LINK_TARGET = r"\]\((?:https?:|www\.|/|mailto:)[^\s()]{0,2000}(?:\([^\s()]{0,99}\))?(?: \"[^\"]{0,200}\")?\)"
_CODES = "[biu]|(?-i:s)|url|colou?r|size|font|spoiler|strike|code|noparse|center"  # [S] is a size
OPENING_TAG = (
    rf"<(?:{_INLINES}){_ATTRIBUTES}>|<!(?:--[^>]{{0,2000}}|doctype[^>]{{0,200}})>|\[(?:{_CODES})(?:=[^\[\]]{{0,2000}})?\]"
    rf"|\[img\][^\[\]]{{0,2000}}\[/img\]|!\[[^\[\]]{{0,300}}{LINK_TARGET}"
)
CLOSING_TAG = rf"</(?:{_INLINES})>|\[/(?:{_CODES})\]"

_SIGN = re.compile(r"[<>&\[*_~`#\n]|Google")
_ENTITY = re.compile(r"&(?:amp;){0,2}(#\d{1,7};|#[xX][\da-fA-F]{1,6};|\w{2,31};)")  # exports often escape twice
# macOS stores accents apart from their letters, and then German passes for Luxembourgish.
_DECOMPOSED = re.compile(".[\u0300-\u036f\u1160-\u11ff\u3099\u309a]+")
_BLOCK = re.compile(BLOCK_TAG, re.IGNORECASE)
_INLINE = re.compile(f"{OPENING_TAG}|{CLOSING_TAG}", re.IGNORECASE)
# Each leaves what it has as `kept`. Signs inside a word, as in f**k and snake_case, are no emphasis.
_EMPHASIS = re.compile(
    r"(?<![A-Za-z\d*_~])(?P<sign>\*{1,3}|(?<!\w)_{1,2}|`|~~(?<!\S~~))(?P<kept>[^\W_](?:[^\n*_~`]{0,500}[^\s*_~`])?)"
    r"(?P=sign)(?![A-Za-z\d*_~])"
)
_MARKDOWN = (
    re.compile(rf"\[(?P<kept>[^\[\]]{{1,300}}){LINK_TARGET}"),
    _EMPHASIS,
    _EMPHASIS,  # one within another
    # Headings, bullets, and emphasis that goes on in another sentence.
    re.compile(r"(?:^ *(?:#{1,6} |> |\*\*(?=[^\W_]))|(?<=[.!?。！？])\*{1,2}$)(?P<kept>)", re.MULTILINE),
)
_SPARE_SPACE = re.compile(r"(?<= ) +")


class CleanText:
    """`text` is the author's own words. It is the source itself if that has no markup, or nothing else."""

    def __init__(self, source: str) -> None:
        self.text = source
        self._places: list[Span] | None = None  # of each character in the source
        if not _SIGN.search(source) and is_normalized("NFC", source):
            return
        edges = [0, *(edge for stretch in own_stretches(source) for edge in stretch), len(source)]
        self._edit((start, end, " ") for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end)
        self._replace(_ENTITY, _character)
        if not is_normalized("NFC", self.text):
            self._replace(_DECOMPOSED, lambda letter: normalize("NFC", letter[0]))
        self._replace(_BLOCK, lambda _: " ")
        self._replace(_INLINE, lambda _: "")
        for pattern in _MARKDOWN:
            self._edit(edit for match in pattern.finditer(self.text) for edit in _around_kept(match))
        if self._places is not None:
            self._replace(_SPARE_SPACE, lambda _: "")
            start, end = trimmed(self.text, 0, len(self.text))
            self.text, self._places = (self.text[start:end], self._places[start:end]) if start < end else (source, None)

    def in_source(self, span: Span) -> Span:
        return span if self._places is None else (self._places[span[0]][0], self._places[span[1] - 1][1])

    def from_source(self, span: Span) -> Span:
        places = self._places
        return span if places is None else (bisect_left(places, (span[0],)), bisect_left(places, (span[1],)))

    def _replace(self, pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str]) -> None:
        self._edit(
            (*match.span(), new) for match in pattern.finditer(self.text) if (new := replacement(match)) != match[0]
        )

    def _edit(self, edits: Iterable[tuple[int, int, str]]) -> None:
        if not (edits := list(edits)):
            return
        old = [(at, at + 1) for at in range(len(self.text))] if self._places is None else self._places
        pieces, places, done = list[str](), list[Span](), 0
        for start, end, new in edits:
            pieces += self.text[done:start], new
            places += old[done:start] + [(old[start][0], old[end - 1][1]) for _ in new]
            done = end
        self.text, self._places = "".join(pieces) + self.text[done:], places + old[done:]


def cleaned(source: str) -> str:
    return CleanText(source).text


def _character(entity: re.Match[str]) -> str:
    """R&D; is none."""
    is_known = entity[1].startswith("#") or entity[1] in html5
    return html.unescape(f"&{entity[1]}").replace("\xa0", " ") if is_known else entity[0].replace("&amp;", "&")


def _around_kept(match: re.Match[str]) -> list[tuple[int, int, str]]:
    return [(match.start(), match.start("kept"), ""), (match.end("kept"), match.end(), "")]
