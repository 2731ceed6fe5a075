"""The rows of a detection output, whatever its format."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..tables.csv_cells import from_csv_cell
from ..tables.decoding import ByteStream, read_lines
from ..tables.frames import Frame
from ..tables.reader import open_table
from ..tables.table import Table
from .excel import FIRST_COLUMNS
from .schema import REQUIRED_COLUMNS

# Byte-order marks and the zeros of UTF-16, in which PowerShell redirects output.
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"

Record = dict[str, Any]


def read_records(path: Path | Frame) -> Iterator[tuple[int, Record]]:
    """Each record with its line or record number, from 1."""
    if isinstance(path, Frame):
        return _table_records(path.table())
    if path.is_file():
        stream = ByteStream.open(path, str(path)).unpacked()
        if not stream.head or stream.head.lstrip(_BEFORE_JSON).startswith(b"{"):
            return _json_records(path, read_lines(stream))
        stream.close()
    return _table_records(open_table(path, REQUIRED_COLUMNS))


def _json_records(path: Path, lines: Iterator[str]) -> Iterator[tuple[int, Record]]:
    """The general reader takes its columns from the first records, which may all be without spans."""
    for position, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {position}: not a whole JSON object. The file was cut off or edited.")
        yield position, record


def _table_records(table: Table) -> Iterator[tuple[int, Record]]:
    # All but Parquet, DataFrames and our own workbooks began as CSV.
    is_our_workbook = table.unit == "row" and table.columns[0] == FIRST_COLUMNS[0]
    was_escaped = table.unit != "record" and not is_our_workbook
    names = list(map(from_csv_cell, table.columns)) if was_escaped else table.columns
    for row in table:
        if not row.is_blank:
            yield (
                row.position,
                dict(zip(names, map(from_csv_cell, row.cells) if was_escaped else row.cells, strict=True)),
            )
