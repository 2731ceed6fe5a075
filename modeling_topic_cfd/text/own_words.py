"""The parts of a text that its author wrote, once: without quoted messages, and without a translation's original."""

import re
from collections.abc import Iterator

from ..model.spans import Span

_LINE_BREAK = re.compile(r"<br ?/?>|</?(?:p|div)(?:\s[^<>]{0,300})?>", re.IGNORECASE)
_BLOCK_EDGE = re.compile(
    r"<(/?)(blockquote|style|script|head)(?:\s[^<>]{0,300})?>|\[(/?)(quote)(?:[= ][^\[\]]{0,300})?\]", re.IGNORECASE
)
# ">_<" is a face, and ">5 hours" a comparison.
_QUOTED_LINES = re.compile(r"(?:^ *(?:>|&gt;)(?:[ >&]|[^\W\d_]|\r?$).*+\n?)++", re.MULTILINE)
_WROTE = "wrote|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|写道|書きました|작성"
_ATTRIBUTION = re.compile(
    rf"^(?:(?:On|Am|Le|El|Il|Op|Em) .{{,200}}\n)?.{{,200}}(?:(?:{_WROTE}).{{,100}}|@\S{{,99}}>) ?[:：]\s*+\Z",
    re.MULTILINE,
)
# What mail programs write above an earlier message. The time or the address tells it from a reviewer's story.
_EARLIER_MESSAGE = re.compile(
    rf"^(?:On|Am|Le|El|Il|Op|Em) (?=.{{,200}}(?:\d:\d\d|@)).{{,200}}\n?.{{,100}}(?:{_WROTE}).{{,100}}: *\r?$"
    r"|^-{2,9} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original|元のメッセージ) ?-{2,}"
    r"|^(?:From|Von|De|Da|Van|差出人) ?: .{,200}\n *"
    r"(?:Sent|Gesendet|Envoyé|Enviado(?: el)?|Inviato|Verzonden|送信日時) ?: ",
    re.MULTILINE | re.IGNORECASE,
)
_TRANSLATED = re.compile(
    r"[(（](?:(?:Translated by|Übersetzt von|Von|Traduit par|Traducido por|Tradotto da|Traduzido pelo|Tradução do"
    r"|Vertaald door|由) ?Google(?: übersetzt| ?提供?翻[译譯]| ?翻[译譯])?(?<!Von Google)"
    r"|Google ?(?:による翻訳|번역 제공))[)）]"
)
_ORIGINAL = re.compile(
    r"[(（](?:Original\w?|Origineel|(?:Avis|Texte) d['’]origine|Texto original"
    r"|原文|原始\w\w|원문|원본)[)）]"
)


def own_stretches(text: str) -> list[Span]:
    """In order. A text that is nothing but a quote is someone's feedback passed on, and stays whole."""
    if "\n" not in text and "<" not in text and "[" not in text and "Google" not in text:
        return [(0, len(text))]
    lines = _LINE_BREAK.sub(lambda tag: "\n".rjust(len(tag[0])), text)
    stretches, start = [], 0
    for cut, end in [*sorted([*_blocks(lines), *_quotes(lines), *_originals(lines)]), (len(text), len(text))]:
        if lines[start:cut].strip():
            stretches.append((start, cut))
        start = max(start, end)
    return stretches or [(0, len(text))]


def _blocks(text: str) -> Iterator[Span]:
    opened: dict[str, list[int]] = {}
    for edge in _BLOCK_EDGE.finditer(text):
        starts = opened.setdefault((edge[2] or edge[4]).lower(), [])
        if not (edge[1] or edge[3]):
            starts.append(edge.start())
        elif starts:
            yield _with_attribution(text, starts.pop()), edge.end()


def _quotes(text: str) -> Iterator[Span]:
    if ":" in text and (earlier := _EARLIER_MESSAGE.search(text)):
        # Where the message is marked line by line, the answer may stand below it.
        is_marked = text[earlier.end() :].lstrip().startswith((">", "&gt;", "<blockquote"))
        yield earlier.start(), earlier.end() if is_marked else len(text)
    for quote in _QUOTED_LINES.finditer(text):
        start = _with_attribution(text, quote.start())
        above = text[max(0, start - 400) : start]
        # Right below a line or a heading, the signs are a list's bullets.
        is_apart = not above.strip() or (above[len(above.rstrip()) :].count("\n") > 1 and above.rstrip()[-1] != ":")
        if is_apart or start < quote.start():
            yield start, quote.end()


def _with_attribution(text: str, start: int) -> int:
    attribution = _ATTRIBUTION.search(text, max(0, start - 600), start)
    return attribution.start() if attribution else start


def _originals(text: str) -> Iterator[Span]:
    """The translation is kept, since it is in the language of the export's reader."""
    if (mark := _TRANSLATED.search(text)) and text[mark.end() :].strip():
        original = _ORIGINAL.search(text, mark.end())
        yield mark.start() if original else 0, mark.end()
        if original:
            yield original.start(), len(text)
