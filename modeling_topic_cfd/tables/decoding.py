"""Turn a byte stream in any encoding, gzipped or not, into lines of text."""

import codecs
import gzip
import io
import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from ..errors import InputError, first_line
from .table import MAX_ROW_CHARS, Tally

logger = logging.getLogger(__name__)

_SAMPLE_CHARS = 200_000
_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
WESTERN = ("cp1252", "mac_roman", "cp850")  # what Excel's three kinds of CSV use
_MIN_BYTES_FOR_STATISTICS = 60

_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_KANA = re.compile("[ぁ-ヿ]")
_JAPANESE_RUN = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e]{2,}")
# Not seen in Western writing: long runs without ASCII, and a symbol or capital inside a lower-case word.
_NOT_WESTERN = re.compile(
    r"[^\x00-\x7f\xa0…–—“”„‘’«»•]{4,}|(?<=[a-z])[À-ÖØ-ÞŠŽŸŒ]|[ƒ†‡ˆ‰˜¤¦¨¬¯¸\u2500-\u25ff]"
    r"|(?<=[A-Za-z])[^\x00-\x7f\xa0\xadÀ-ÿœ’‘´–—…®™°·](?=[a-z])"
)


class ByteStream(io.RawIOBase):
    """Shows a stream's first bytes as `head` without seeking, so that pipes work too."""

    def __init__(self, stream: Any, close_stream: bool = True) -> None:
        self._stream = stream
        self._close_stream = close_stream
        self.head: bytes = stream.read1(4096)
        self._unread = self.head

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread[: len(buffer)] or self._stream.read1(len(buffer))
        self._unread = self._unread[len(data) :]
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        if self._close_stream:
            self._stream.close()
        super().close()


def unzipped(stream: ByteStream, name: str) -> ByteStream:
    """The stream's content, whether or not it is gzipped."""
    if not stream.head.startswith(b"\x1f\x8b"):
        return stream
    with readable(name):
        return ByteStream(gzip.GzipFile(fileobj=io.BufferedReader(stream)))


@contextmanager
def readable(name: str) -> Iterator[None]:
    """Report a failed read as something that the user can fix."""
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{name} is damaged or cut short ({first_line(error)}). Copy or compress it again.") from None
    except OSError as error:
        raise InputError(f"{name} can't be read: {error.strerror or first_line(error)}.") from None


def read_lines(stream: ByteStream, name: str, limit: int = MAX_ROW_CHARS) -> Iterator[str]:
    """Decoded lines, without their line ends."""
    wide = wide_encoding(stream.head)
    if not wide and len(_CONTROL_BYTES.findall(stream.head)) > max(2, len(stream.head) / 25):
        stream.close()
        raise InputError(f"{name} is not a text file. Save it as CSV, TSV, JSON, JSON Lines, Parquet, xlsx or text.")
    lines = _split_lines(stream, name, wide, limit)
    for line in lines if wide else _decode_legacy(lines, name):
        # Joined files have a byte-order mark at each joint; DOS tools end a file with Ctrl-Z.
        yield "" if line == "\x1a" else line.lstrip("\ufeff")


def _split_lines(stream: ByteStream, name: str, wide: str | None, limit: int) -> Iterator[str]:
    # surrogateescape keeps bytes that aren't UTF-8, so the encoding can be settled wherever the first one turns up.
    errors = "strict" if wide else "surrogateescape"
    with readable(name), io.TextIOWrapper(io.BufferedReader(stream), wide or "utf-8", errors) as text:
        number = 0
        try:
            while line := text.readline(limit + 1):
                number += 1
                line = line.removesuffix("\n")
                if len(line) > limit:
                    raise InputError(
                        f"{name}, line {number}: longer than the limit of {limit:,} characters. "
                        "Put each text or record on a line of its own."
                    )
                yield line
        except UnicodeError:
            raise InputError(f"{name} is damaged {wide} text after line {number}. Save it again as UTF-8.") from None


def _decode_legacy(lines: Iterator[str], name: str) -> Iterator[str]:
    """Pass UTF-8 through. From the first line that isn't, decode with the encoding that the next lines suggest."""
    number, utf8_seen = 0, False
    for line in lines:
        number += 1
        if not line.isascii():
            if _UNDECODED.search(line):
                break
            utf8_seen = True
        yield line
    else:
        return

    ahead, size = [line], len(line)
    while size < _SAMPLE_CHARS and (following := next(lines, None)) is not None:
        ahead.append(following)
        size += len(following) + 1
    sample = b"\n".join(_original_bytes(line[:_SAMPLE_CHARS]) for line in ahead if not line.isascii())
    encoding = legacy_encoding(sample, utf8_seen)
    if encoding is None:
        raise InputError(f"{name}, line {number}: not UTF-8, and the encoding can't be told. Save the file as UTF-8.")
    if encoding != "utf-8":
        logger.warning("%s is not UTF-8: reading it as %s. If letters look wrong, save it as UTF-8.", name, encoding)

    damaged = Tally()
    for position, line in enumerate(chain(ahead, lines), number):
        # Western text is never valid UTF-8 by chance, so such a line was pasted in from a UTF-8 file.
        if _UNDECODED.search(line) or encoding not in (*WESTERN, "utf-8"):
            line = _original_bytes(line).decode(encoding, "replace")
            if "\ufffd" in line:
                damaged.add(position)
                if damaged.count == 1:  # now, since the end of a big file may be hours away
                    logger.warning("%s, line %d: not valid %s. Bad bytes are read as U+FFFD.", name, position, encoding)
        yield line
    if damaged.count > 1:
        damaged.warn(name, "had bad bytes")


def _original_bytes(line: str) -> bytes:
    return line.encode("utf-8", "surrogateescape")


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32, if the file's first bytes are in one of them."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    first, second = head[0::2], head[1::2]
    for encoding, low, high in (("utf-16-le", first, second), ("utf-16-be", second, first)):
        # Japanese has few zero bytes, but its line ends still have one each.
        line_ends = list(zip(low, high, strict=False)).count((ord("\n"), 0))
        if high.count(0) > max(len(high) / 2, 2 * low.count(0)) or 0 < line_ends >= head.count(b"\n") / 2:
            return encoding
    return None


def legacy_encoding(sample: bytes, utf8_seen: bool) -> str | None:
    """The encoding of lines that aren't valid UTF-8: "utf-8" if they are only damaged, None if it can't be told."""
    as_utf8 = sample.decode("utf-8", "surrogateescape")
    bad = len(_UNDECODED.findall(as_utf8))
    good = len(_NON_ASCII.findall(as_utf8)) - bad
    if good > 3 * bad:
        return "utf-8"
    japanese = _japanese_runs(sample, "cp932")
    if _KANA.search(japanese):
        return "cp932"
    if good >= bad or utf8_seen:
        return "utf-8"
    if len(_KANA.findall(_japanese_runs(sample, "euc_jp"))) > bad / 10:
        return "euc_jp"
    # Kanji alone rank below Windows-1252, because “I’d is also two kanji.
    if _looks_western(sample, "cp1252"):
        return "cp1252"
    if japanese and bad < _MIN_BYTES_FOR_STATISTICS:
        return "cp932"
    for encoding in WESTERN[1:]:
        if _looks_western(sample, encoding):
            return encoding
    if bad < _MIN_BYTES_FOR_STATISTICS:
        return "utf-8" if bad <= 3 else None  # a stray byte or two is damage, not an encoding

    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    return best.encoding if best and not best.encoding.startswith("utf") else None


def _japanese_runs(sample: bytes, encoding: str) -> str:
    """The Japanese words that this encoding finds, if they account for most of what isn't ASCII."""
    text = sample.decode(encoding, "replace")
    runs = "".join(_JAPANESE_RUN.findall(text))
    fits = len(runs) >= 0.6 * len(_NON_ASCII.findall(text)) and text.count("\ufffd") <= len(runs) / 50
    return runs if fits else ""


def _looks_western(sample: bytes, encoding: str) -> bool:
    text = sample.decode(encoding, "replace")
    odd = sum(map(len, _NOT_WESTERN.findall(text))) + text.count("\ufffd")
    special = len(_NON_ASCII.findall(text))
    return odd <= 0.15 * special and special <= max(10, len(text) / 3)
