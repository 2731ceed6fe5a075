"""Opening a file of any supported format as a `Table`. Libraries that are slow to import load with their format."""

import logging
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from datetime import date, datetime, time
from pathlib import Path
from typing import IO, Any

from ..errors import InputError, first_line, listed
from ..files import uncompressed_name
from .decoding import ByteStream, read_lines
from .delimited import delimited_table
from .header import Record, filled_rows, grid_table, named_header
from .json_tables import MAX_DOCUMENT_CHARS, json_table
from .table import HEAD_ROWS, MAX_ROW_CHARS, Row, Table

logger = logging.getLogger(__name__)

_PARQUET, _ZIP, _OLD_OFFICE = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNSUPPORTED = {
    b"%PDF-": "a PDF. Save its text as a .txt file",
    b"{\\rtf": "rich text. Save it as plain text",
    b"version https://git-lfs": "a Git LFS pointer, not the data. Run `git lfs pull`",
}
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[{"])')

MAX_WORKBOOK_BYTES = 2_000_000_000  # unpacked


def open_table(
    path: str | os.PathLike[str], expected_columns: Collection[str] = (), encoding: str | None = None
) -> Table:
    """Open CSV, TSV, JSON, JSON Lines, Parquet, a workbook or plain text, compressed or not.

    `expected_columns` are names that the user gave. They help to tell the header from titles and from data.
    """
    name, file = os.fspath(path), Path(path).expanduser()
    if file.is_dir():
        raise InputError(f"{name} is a folder. Name a file in it.")
    if not file.exists():
        raise InputError(f"{name} does not exist. Check the path.")
    return stream_table(ByteStream.open(file, name), expected_columns, encoding, file)


def stream_table(
    raw: ByteStream, expected_columns: Collection[str], encoding: str | None, file: Path | None = None
) -> Table:
    """Without a `file`, and so without an extension, the content alone tells the format."""
    name, stream = raw.source, raw.unpacked()
    for magic, what in _UNSUPPORTED.items():
        if stream.head.startswith(magic):
            stream.close()
            raise InputError(f"{name} is {what}.")
    if stream.head.startswith((_PARQUET, _ZIP, _OLD_OFFICE)):
        with stream:
            seekable = (
                file.open("rb") if stream.head[:4] == raw.head[:4] and file and file.is_file() else _spooled(stream)
            )
        if stream.head.startswith(_PARQUET):
            return _parquet_table(name, seekable)
        return grid_table(name, _workbook_records(name, seekable, expected_columns), expected_columns, "row")

    suffix = uncompressed_name(file).suffix.lower() if file else ""
    if suffix in (".xlsx", ".parquet") and stream.head:
        stream.close()
        raise InputError(f"{name} is not really a {suffix} file. Export it again, or give it its true extension.")
    delimited = suffix in (".csv", ".tsv", ".tab")
    json_lines = suffix in (".jsonl", ".ndjson")
    if json_lines or suffix == ".json" or _JSON_START.match(stream.head):
        lines = read_lines(stream, encoding, MAX_ROW_CHARS if json_lines else MAX_DOCUMENT_CHARS)
        return json_table(name, lines, expected_columns, lines_expected=json_lines)
    return delimited_table(name, read_lines(stream, encoding), expected_columns, may_be_plain=not delimited)


def _spooled(stream: ByteStream) -> IO[bytes]:
    """Parquet and workbooks are read from the end, which compression and pipes don't allow."""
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


def _workbook_records(name: str, file: IO[bytes], expected: Collection[str]) -> Iterator[Record]:
    """Of the first visible sheet with a known header, or else of the first with anything in it."""
    sheets = _visible_sheets(name, file)
    heads = {sheet: rows for sheet in sheets if (rows := filled_rows(list(_sheet_records(sheet, HEAD_ROWS)))[1])}
    if not heads:
        return
    chosen = next((sheet for sheet in heads if named_header(heads[sheet], expected) is not None), next(iter(heads)))
    if others := listed(sheet.name for sheet in heads if sheet is not chosen):
        logger.warning(f"{name}: reading sheet {chosen.name!r} only. To read {others}, save it as its own file.")
    yield from _sheet_records(chosen)


def _visible_sheets(name: str, file: IO[bytes]) -> list[Any]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    with file:
        try:
            members = zipfile.ZipFile(file).infolist() if file.read(len(_ZIP)) == _ZIP else []
            if members and not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
                raise InputError(f"{name} is a zip archive, not a workbook. Unpack it, or save it as xlsx or CSV.")
            if sum(member.file_size for member in members) > MAX_WORKBOOK_BYTES:
                raise InputError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
            file.seek(0)
            workbook = CalamineWorkbook.from_filelike(file)
            visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
            return list(map(workbook.get_sheet_by_name, visible))
        except (CalamineError, zipfile.BadZipFile) as error:
            raise InputError(
                f"{name} is not a readable workbook ({first_line(error)}). Save it as xlsx or CSV, without a password."
            ) from None


def _sheet_records(sheet: Any, most: int | None = None) -> Iterator[Record]:
    for position, cells in enumerate(sheet.to_python(skip_empty_area=False, nrows=most), 1):
        yield position, list(map(_sheet_cell, cells))


def _sheet_cell(cell: Any) -> Any:
    """A workbook stores 7 as 7.0. A day gets a time, so that a column of moments has one type."""
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n") or None
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return int(cell)
    return datetime.combine(cell, time()) if type(cell) is date else cell
