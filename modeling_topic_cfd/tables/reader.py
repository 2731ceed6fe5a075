"""Opening a file of any supported format as a `Table`. Libraries that are slow to import load with their format."""

import logging
import os
import re
import shutil
import tempfile
import warnings
import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from ..errors import InputError, first_line, listed
from .decoding import ByteStream, read_lines, readable, unzipped
from .delimited import delimited_table
from .header import Record, filled_rows, grid_table, named_header
from .json_tables import MAX_DOCUMENT_CHARS, json_table
from .table import HEAD_ROWS, MAX_ROW_CHARS, Row, Table

logger = logging.getLogger(__name__)

_PARQUET, _ZIP = b"PAR1", b"PK\x03\x04"
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx or CSV, without a password",
    b"%PDF-": "a PDF. Save its text as a .txt file",
    b"{\\rtf": "rich text. Save it as plain text",
    b"BZh91AY": "compressed with bzip2. Unpack it, or use gzip",
    b"\xfd7zXZ": "compressed with xz. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it, or use gzip",
    b"version https://git-lfs": "a Git LFS pointer, not the data. Run `git lfs pull`",
}
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[{"])')

MAX_WORKBOOK_BYTES = 2_000_000_000  # unpacked


def open_table(path: str | os.PathLike[str], expected_columns: Collection[str] = ()) -> Table:
    """Open CSV, TSV, JSON, JSON Lines, Parquet, xlsx or plain text, gzipped or not.

    `expected_columns` are names that the user gave. They help to tell the header from titles and from data.
    """
    name, file = os.fspath(path), Path(path).expanduser()
    with readable(name):
        if file.is_dir():
            raise InputError(f"{name} is a folder. Name a file in it.")
        if not file.exists():
            raise InputError(f"{name} does not exist. Check the path.")
        raw = ByteStream(file.open("rb"))
    return stream_table(name, raw, expected_columns, file)


def stream_table(name: str, raw: ByteStream, expected_columns: Collection[str], file: Path | None = None) -> Table:
    """Without a `file`, and so without an extension, the content alone tells the format."""
    stream = unzipped(raw, name)
    for magic, what in _UNSUPPORTED.items():
        if stream.head.startswith(magic):
            stream.close()
            raise InputError(f"{name} is {what}.")
    if stream.head.startswith((_PARQUET, _ZIP)):
        with readable(name), stream:
            seekable = file.open("rb") if stream is raw and file and file.is_file() else _spooled(stream)
        if stream.head.startswith(_PARQUET):
            return _parquet_table(name, seekable)
        return _xlsx_table(name, seekable, expected_columns)

    suffix = Path(file.name.lower().removesuffix(".gz")).suffix if file else ""
    if suffix in (".xlsx", ".parquet") and stream.head:
        stream.close()
        raise InputError(f"{name} is not really a {suffix} file. Export it again, or give it its true extension.")
    delimited = suffix in (".csv", ".tsv", ".tab")
    json_lines = suffix in (".jsonl", ".ndjson")
    if json_lines or suffix == ".json" or _JSON_START.match(stream.head):
        lines = read_lines(stream, name, MAX_ROW_CHARS if json_lines else MAX_DOCUMENT_CHARS)
        return json_table(name, lines, expected_columns, lines_expected=json_lines)
    return delimited_table(name, read_lines(stream, name), expected_columns, may_be_plain=not delimited)


def _spooled(stream: ByteStream) -> IO[bytes]:
    """Parquet and xlsx are read from the end, which gzip and pipes don't allow."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115 - the table closes it
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy


def _parquet_table(name: str, file: IO[bytes]) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def contents() -> Iterator[Any]:
        """The schema, then each row's cells."""
        with file:
            try:
                # Without these options Arrow reads whole row groups ahead.
                parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
                yield parquet.schema_arrow
                for batch in parquet.iter_batches(batch_size=1024, use_threads=False):
                    yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
            except (pa.ArrowException, OSError, ValueError) as error:
                raise InputError(f"{name} is not readable Parquet ({first_line(error)}). Export it again.") from None

    stream = contents()
    schema = next(stream)
    rows = (Row(number, number + 1, list(cells)) for number, cells in enumerate(stream))
    table = Table(name, schema.names, rows, "record")
    table.arrow_types = schema.types
    return table


def _xlsx_table(name: str, file: IO[bytes], expected: Collection[str]) -> Table:
    return grid_table(name, _workbook_records(name, file, expected), expected, "row")


def _workbook_records(name: str, file: IO[bytes], expected: Collection[str]) -> Iterator[Record]:
    import openpyxl

    with file:
        try:
            with zipfile.ZipFile(file) as archive:
                members = archive.infolist()
            if not any(member.filename.startswith("xl/") for member in members):
                raise InputError(
                    f"{name} is a zip archive, not an xlsx workbook. Unpack it, or save it as xlsx or CSV."
                )
            if sum(member.file_size for member in members) > MAX_WORKBOOK_BYTES:
                raise InputError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about styles and other things that aren't read
                workbook = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheet = _data_sheet(name, workbook, expected)
            if sheet is not None:
                yield from _sheet_records(sheet)
        except InputError:
            raise
        except Exception as error:  # openpyxl has no error class of its own for a damaged file
            raise InputError(f"{name} is not a readable workbook ({first_line(error)}). Save it again.") from None


def _data_sheet(name: str, workbook: Any, expected: Collection[str]) -> Any:
    """The first visible sheet with a known header, or else the first with anything in it."""
    heads = {
        sheet.title: rows
        for sheet in workbook.worksheets
        if sheet.sheet_state == "visible" and (rows := filled_rows(list(islice(_sheet_records(sheet), HEAD_ROWS)))[1])
    }
    if not heads:
        return None
    title = next(
        (title for title, rows in heads.items() if named_header(rows, expected) is not None), next(iter(heads))
    )
    if others := [other for other in heads if other != title]:
        logger.warning("%s: reading sheet %r only. To read %s, save it as its own file.", name, title, listed(others))
    return workbook[title]


def _sheet_records(sheet: Any) -> Iterator[Record]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some writers state a wrong size, which would cut rows off
    width = 0
    for position, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [unescape(cell).replace("\r\n", "\n") if isinstance(cell, str) else cell for cell in values]
        width = max(width, len(cells))  # a sheet doesn't store empty cells at the end of a row
        yield position, cells + [None] * (width - len(cells))
