"""Turning bytes, compressed or not and in any usual encoding, into lines of text."""

import codecs
import io
import logging
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import chardet
from xopen import xopen

from ..errors import InputError, as_called, first_line
from .table import MAX_ROW_CHARS, LongLine, Tally, too_long

logger = logging.getLogger(__name__)

# Given every encoding to choose from, a detector takes short texts for rare ones. ISO 8859-1 is reported as
# cp1252; without it, English with a € or a ° is taken for cp850.
_USUAL_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "iso8859-1", "mac_roman", "cp850"),
    *("cp1250", "cp1251", "koi8_r", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949"),
)
_DETECTED_BYTES = 2048
# The library's confidence grows with the sample, so a few words need less than this.
_LEAST_CONFIDENCE, _BYTES_FOR_CONFIDENCE = 0.01, 100
_SAMPLE_BYTES = 200_000
_MOST_SKIPPED_CHARS = 1_000_000_000
_ASCII_LINE = re.compile(rb"(?:[^\0\r\n\x80-\xff]++|\0{4,}+)*+\r?\n")
_NOT_ASCII = re.compile(rb"[\x80-\xff]|\0[^\0]\0")  # UTF-16 and UTF-32 show in their zeros
# In UTF-16 a letter's own zero lies beside it, and must stay.
_PADDING = re.compile(rb"(?<=[^\0]{2})\0{4,}(?=[^\0]{2}|[^\0]?\Z)|(?:\0\0){2,}")
_WHOLE_CHARACTER = re.compile("[^\0-\x7f\udc80-\udcff]")
_BAD_BYTES = re.compile("[\udc80-\udcff]+")


class ByteStream(io.RawIOBase):
    """Shows a stream's first bytes as `head` without seeking, so that pipes work too."""

    def __init__(self, stream: Any, source: str, close_stream: bool = True, head: bytes = b"") -> None:
        """`source` names it in messages. `head` is what has been read from it already."""
        self.source = source
        self._stream = stream
        self._close_stream = close_stream
        self.head = self._unread = head or self._read(4096)

    @classmethod
    def open(cls, path: Path, source: str) -> "ByteStream":
        try:
            return cls(path.open("rb"), source)
        except OSError as error:
            raise InputError(f"{source} can't be read: {error.strerror or first_line(error)}.") from None

    def unpacked(self) -> "ByteStream":
        """The content, if it is compressed. xopen gets no file name, because it would trust a wrong extension."""
        return ByteStream(xopen(io.BufferedReader(self), "rb", threads=0), self.source)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread[: len(buffer)] or self._read(len(buffer))
        self._unread = self._unread[len(data) :]
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        if self._close_stream:
            self._stream.close()
        super().close()

    def _read(self, size: int) -> bytes:
        try:
            return self._stream.read1(size)
        except InputError:
            raise
        except Exception as error:  # each decompressor raises its own kinds
            raise InputError(
                f"{self.source} is damaged or cut short ({first_line(error)}). Copy or compress it again."
            ) from None


def read_lines(
    stream: ByteStream, encoding: str | None = None, limit: int = MAX_ROW_CHARS, mark_long: bool = False
) -> Iterator[str]:
    """Decoded lines, without their line ends. Unless given, the encoding is told from the first that aren't ASCII.

    A line over the limit is an error, or with `mark_long` a `LongLine`.
    """
    with io.BufferedReader(stream) as data:
        number, sample = 1, b""
        if encoding is None:
            while _ASCII_LINE.fullmatch(sample := data.readline(_SAMPLE_BYTES)):
                yield sample.decode().replace("\0", "").rstrip("\r\n\x1a")
                number += 1
            sample += data.read(_SAMPLE_BYTES)
            encoding = _detected_encoding(sample, stream.source)
        yield from _decoded_lines(ByteStream(data, stream.source, head=sample), encoding, number, limit, mark_long)


def _detected_encoding(sample: bytes, name: str) -> str:
    telling = _telling_bytes(sample)
    guess = chardet.detect(telling, include_encodings=_USUAL_ENCODINGS, prefer_superset=True, compat_names=False)
    encoding = guess["encoding"]
    if encoding is None:
        raise InputError(
            f"{name} is not a text file. Save it as CSV, TSV, JSON, JSON Lines, Parquet, xlsx or UTF-8 text."
        )
    if guess["confidence"] < _LEAST_CONFIDENCE * min(1, len(telling) / _BYTES_FOR_CONFIDENCE):
        raise InputError(f"{name}: can't tell its encoding. Name it with --encoding, or save the file as UTF-8.")
    if not encoding.startswith("utf-8"):
        logger.warning(f"{name} is not UTF-8: reading it as {encoding}. {as_called('Change it with --encoding.')}")
    return encoding


def _telling_bytes(sample: bytes) -> bytes:
    """Without what would mislead the library: ASCII lines, padding, and stray bytes, one of which rules UTF-8 out."""
    lines = b"".join(filter(_NOT_ASCII.search, _PADDING.sub(b"", sample).splitlines(keepends=True)))
    text = lines.decode(errors="surrogateescape")
    stray = sum(map(len, _BAD_BYTES.findall(text)))
    if lines.startswith(codecs.BOM_UTF8) or len(_WHOLE_CHARACTER.findall(text)) >= max(stray, 1):
        return _BAD_BYTES.sub("", text).replace("\0", "")[:_DETECTED_BYTES].encode()
    return lines[:_DETECTED_BYTES]


def _decoded_lines(stream: ByteStream, encoding: str, first_number: int, limit: int, mark_long: bool) -> Iterator[str]:
    name, damaged = stream.source, Tally()
    try:
        text = io.TextIOWrapper(io.BufferedReader(stream), encoding, "surrogateescape")
    except LookupError:
        raise InputError(f"There is no --encoding {encoding!r}. Name one such as utf-8, cp1252 or shift_jis.") from None
    for number in count(first_number):
        try:
            line = text.readline(limit + 1)
        except UnicodeError:
            raise InputError(f"{name} is not {encoding} text from line {number} on. Save it again as UTF-8.") from None
        if not line:
            break
        line = line.removesuffix("\n")
        if len(line) > limit:
            if not mark_long or (marker := _skip_line(text, line.count('"'))) is None:
                raise InputError(too_long(f"{name}, line {number}"))
            yield marker
            continue
        if _BAD_BYTES.search(line):
            line = _BAD_BYTES.sub("\ufffd", line)
            damaged.add(number)
            if damaged.count == 1:  # now, since the end of a big file may be hours away
                logger.warning(f"{name}, line {number}: not valid {encoding}. Bad bytes are read as U+FFFD.")
        # Joined files have a byte-order mark at each joint; DOS tools end a file with Ctrl-Z.
        yield "" if line == "\x1a" else line.lstrip("\ufeff").replace("\0", "")
    if damaged.count > 1:
        damaged.warn(name, "had bad bytes")


def _skip_line(text: io.TextIOWrapper, quotes: int) -> LongLine | None:
    """None if it seems to have no end."""
    for _ in range(_MOST_SKIPPED_CHARS // _SAMPLE_BYTES):
        piece = text.readline(_SAMPLE_BYTES)
        quotes += piece.count('"')
        if not piece or piece.endswith("\n"):
            return LongLine('"' * (quotes % 2))
    return None
