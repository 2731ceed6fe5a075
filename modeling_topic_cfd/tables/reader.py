"""Opening a file of any supported format as tables. Libraries that are slow to import load with their format."""

import os
import re
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from ..errors import InputError, first_line
from ..files import uncompressed_name
from .decoding import ByteStream, read_lines
from .delimited import delimited_table
from .inputs import data_files
from .json_tables import document_limit, json_table
from .parquet_tables import parquet_table
from .table import MAX_ROW_CHARS, Table
from .workbook_tables import ALL_SHEETS, workbook_tables

_PARQUET, _ZIP, _OLD_OFFICE = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_IN_WORKBOOKS = ("xl/", "content.xml")
_CONVERT = "Save it as CSV or xlsx"
_UNPACK = "Unpack it, and name the folder"
_UNSUPPORTED = {
    rb"%PDF-": "a PDF. Save its text as a .txt file",
    rb"\{\\rtf": "rich text. Save it as plain text",
    rb"version https://git-lfs": "a Git LFS pointer, not the data. Run `git lfs pull`",
    rb"(?s).{257}ustar[ \0]": f"a tar archive. {_UNPACK}",
    rb"7z\xbc\xaf|Rar!\x1a": f"a 7z or RAR archive. {_UNPACK}",
    rb"SQLite format 3\0": f"an SQLite database. {_CONVERT}",
    rb"ARROW1\0": "an Arrow file. Save it as Parquet",
    rb"\$FL[23]@|<stata_dta>": f"an SPSS or Stata file. {_CONVERT}",
}
# A text may start with a tag that formats it, or with a word such as <sigh>.
_MARKUP_START = re.compile(
    rb"<(\?xml|!doctype|!--|html\b)|MIME-Version:|<(?s:.{,2000}?)<table\b"
    rb"|<(?!(?:p|br|div|span|a|b|i|u|em|strong|font|img|[uo]l|li|h\d|blockquote)\b)([a-z][\w:.-]*)[^<>]*>(\s*<|[^<]*</\2>)",
    re.IGNORECASE,
)
_JSON_START = re.compile(
    rb"""\{\s*("|u?'[^']*':)|\[\s*([{"]|u?'[^']*',|\[\s*["'])|[\[(]([-\d.]+, )*u?'.*('|, [-\d.]+)[\])]\r?\n[\[(]"""
)


class Reading(NamedTuple):
    """What the user said about a file."""

    expected: Collection[str] = ()  # names of columns, which help to tell the header from titles and from data
    encoding: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # from 1, as an editor or a spreadsheet counts; 0 if there is none


def open_table(
    path: str | os.PathLike[str], expected_columns: Collection[str] = (), encoding: str | None = None
) -> Table:
    """Open CSV, TSV, JSON, JSON Lines, Parquet, a workbook or plain text, compressed or not."""
    tables = open_tables(os.fspath(path), Reading(expected_columns, encoding))
    table = next(tables)
    if next(tables, None):
        raise InputError(f"{os.fspath(path)} holds several files. Unpack it, and name one.")
    return table


def open_tables(name: str, reading: Reading) -> Iterator[Table]:
    """One table or more: an archive has one for each file, and a workbook one for each sheet that is asked for."""
    file = Path(name).expanduser()
    if file.is_dir():
        raise InputError(f"{name} is a folder. Name a file in it.")
    if not file.exists():
        raise InputError(f"{name} does not exist. Check the path.")
    on_disk = file.is_file()
    size = file.stat().st_size if on_disk else None
    open_stream = partial(ByteStream.open, file, name)
    return stream_tables(open_stream(), reading, size, file if on_disk else None, open_stream if on_disk else None)


def stream_tables(
    raw: ByteStream,
    reading: Reading,
    size: int | None = None,
    file: Path | None = None,
    reopen: Callable[[], ByteStream] | None = None,
    in_archive: bool = False,
) -> Iterator[Table]:
    """`size` is in bytes as stored, `file` is where they lie, and `reopen` gives them again."""
    name, stream = raw.source, raw.unpacked()
    if not stream.head.startswith((_PARQUET, _ZIP, _OLD_OFFICE)):
        table = _text_table(stream, reading, size, reopen)
    else:
        with stream:
            seekable = file.open("rb") if file and stream.head[:4] == raw.head[:4] else _spooled(stream)
        if stream.head.startswith(_PARQUET):
            table = parquet_table(name, seekable, reading.expected)
        elif archive := _archive(name, seekable):
            if in_archive:
                raise InputError(f"{name} is an archive in an archive. Unpack the outer one.")
            yield from _archive_tables(name, archive, reading)
            return
        else:
            yield from workbook_tables(name, seekable, reading.expected, reading.sheet, reading.header_row)
            return
    if reading.sheet not in (None, ALL_SHEETS):
        raise InputError(f"{name} is not a workbook, so it has no sheets. Leave out --sheet.")
    yield table


def _text_table(
    stream: ByteStream, reading: Reading, size: int | None, reopen: Callable[[], ByteStream] | None
) -> Table:
    suffix = uncompressed_name(Path(stream.source)).suffix.lower()
    # Without byte-order marks and the zeros of UTF-16, the first characters look the same in every encoding.
    start = stream.head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if what := _unsupported(stream.head, start, suffix):
        stream.close()
        raise InputError(f"{stream.source} is {what}.")
    json_lines = suffix in (".jsonl", ".ndjson")
    if json_lines or suffix == ".json" or _JSON_START.match(start):
        limit = document_limit(size)
        read = partial(
            read_lines, encoding=reading.encoding, limit=MAX_ROW_CHARS if json_lines else limit, mark_long=True
        )
        again = (lambda: read(reopen().unpacked())) if reopen else None
        return json_table(stream.source, read(stream), reading.expected, json_lines, limit, again)
    lines = read_lines(stream, reading.encoding, mark_long=True)
    may_be_plain = suffix not in (".csv", ".tsv", ".tab")
    return delimited_table(stream.source, lines, reading.expected, may_be_plain, reading.header_row)


def _unsupported(head: bytes, start: bytes, suffix: str) -> str | None:
    """What a file is that would be misread as lines of text, and what to do about it."""
    for magic, what in _UNSUPPORTED.items():
        if re.match(magic, head):
            return what
    if _MARKUP_START.match(start) or suffix in (".xml", ".html", ".htm"):
        return f"HTML or XML, which is not read. Open it in a spreadsheet. {_CONVERT}"
    if suffix in (".xlsx", ".parquet") and head:
        return f"not really a {suffix} file. Export it again, or give it its true extension"
    return f"named like a format that is not read. {_CONVERT}" if suffix in (".yaml", ".yml", ".sql") else None


def _spooled(stream: ByteStream) -> IO[bytes]:
    """Parquet, workbooks and archives are read from the end, which compression and pipes don't allow."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115 - the table closes it
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy


def _archive(name: str, file: IO[bytes]) -> zipfile.ZipFile | None:
    """None for a workbook, which may be a zip file too."""
    if file.read(len(_ZIP)) != _ZIP:
        return None
    try:
        archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        file.close()
        raise InputError(f"{name} is not a readable workbook or zip archive. Copy or save it again.") from None
    if any(member.startswith(_IN_WORKBOOKS) for member in archive.namelist()):
        return None
    weakref.finalize(archive, file.close)  # when the last of its tables has been read
    if "[Content_Types].xml" in archive.namelist():
        raise InputError(f"{name} is a Word or PowerPoint file. Save its text as a .txt file.")
    return archive


def _archive_tables(name: str, archive: zipfile.ZipFile, reading: Reading) -> Iterator[Table]:
    members = data_files(name, (member.filename for member in archive.infolist() if not member.is_dir()))

    def open_member(member: str) -> ByteStream:
        return ByteStream(archive.open(member), f"{name}/{member}")

    for member in members:
        try:
            stream = open_member(member)
        except (RuntimeError, zipfile.BadZipFile) as error:  # a password, or a rare kind of compression
            reason = "it has a password" if "password" in str(error) else first_line(error)
            raise InputError(f"{name} can't be opened ({reason}). {_UNPACK}.") from None
        size = archive.getinfo(member).compress_size
        for table in stream_tables(stream, reading, size, reopen=partial(open_member, member), in_archive=True):
            if len(members) > 1:
                table.origin = {"file": member} | table.origin
            yield table
