"""A detection output, whatever its format, read back into the table."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..errors import InputError, first_line
from ..tables.csv_cells import from_csv_cell
from ..tables.decoding import ByteStream, read_lines
from ..tables.frames import Frame
from ..tables.inputs import Paths, matching_paths
from ..tables.json_tables import json_objects
from ..tables.reader import open_table
from ..tables.table import Table, cell_text
from .schema import OWN_FIELDS, Record, flat_record
from .table import TableBuilder
from .writers import Excel

# An output that has lost the others can still be read.
_REQUIRED = ("sentence", "row", "start", "probability", "label")
# Byte-order marks and the zeros of UTF-16, in which PowerShell redirects output.
_BEFORE_JSON = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"
_RECORDS_AT_ONCE = 10_000
_TEXTS = [name for name, kind in OWN_FIELDS.items() if kind == "string"]
# With the type and the limits of each.
_NUMBERS: dict[str, tuple[type, int, int]] = {name: (int, 0, 2**53) for name in OWN_FIELDS if name not in _TEXTS}
_NUMBERS |= {"probability": (float, 0, 1), "topic": (int, -1, 100_000)}


def output_paths(paths: Paths | Frame) -> list[Path]:
    if isinstance(paths, Frame):
        return [Path(paths.name)]  # for messages
    if found := [Path(name).expanduser() for name in matching_paths(paths)]:
        return found
    raise InputError("No file is named. Name the output of `topic-cfd detect`.")


def read_table(source: Path | Frame) -> pa.Table:
    builder, records = TableBuilder(), (_checked(source, *numbered) for numbered in read_records(source))
    while batch := list(islice(records, _RECORDS_AT_ONCE)):
        builder.add(batch)
    return builder.table()


def read_records(source: Path | Frame) -> Iterator[tuple[int, Record]]:
    """Each record as it is written, with its line or record number."""
    if isinstance(source, Frame):
        return _table_records(source.table())
    if source.is_file():
        stream = ByteStream.open(source, str(source)).unpacked()
        # The general reader takes its columns from the first records, which may all be without spans.
        if not stream.head or stream.head.lstrip(_BEFORE_JSON).startswith(b"{"):
            return json_objects(str(source), read_lines(stream))
        stream.close()
    return _table_records(open_table(source, _REQUIRED))


def _table_records(table: Table) -> Iterator[tuple[int, Record]]:
    # All but Parquet, DataFrames and our own workbooks began as CSV.
    is_our_workbook = table.unit == "row" and table.columns[0] == Excel.first[0]
    was_escaped = table.unit != "record" and not is_our_workbook
    names = list(map(from_csv_cell, table.columns)) if was_escaped else table.columns
    for row in table:
        if not row.is_blank:
            cells = map(from_csv_cell, row.cells) if was_escaped else row.cells
            yield row.position, dict(zip(names, cells, strict=True))


def _checked(source: Path | Frame, position: int, written: Record) -> Record:
    """With the table's types, which a spreadsheet or CSV has lost."""
    record = flat_record(written)
    for name in _REQUIRED:
        if name not in record:
            fix = "Name the output of `topic-cfd detect`, with all its columns"
            raise InputError(f"{source}, line {position} has no {name!r}. {fix}.")
    try:
        for name, (kind, least, most) in _NUMBERS.items():
            cell: Any = record.get(name)
            if type(cell) is not kind:
                if cell in (None, "") and name not in _REQUIRED:
                    record[name] = None
                    continue
                # A spreadsheet may have saved a probability with a decimal comma.
                cell = record[name] = float(str(cell).replace(",", ".")) if kind is float else int(float(cell))
            if not least <= cell <= most:
                raise ValueError(f"the {name} is {cell}")
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f"{source}, line {position} is not a detection's row: {first_line(error)}.") from None
    for name in _TEXTS:
        text = cell_text(record.get(name))
        record[name] = text if text or name in _REQUIRED else None
    return record
