"""Parquet and xlsx. Their libraries are slow to import, so they load only when such a file is opened."""

import logging
import warnings
import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from typing import IO, Any

from modeling_topic_cfd.data.grid import Record, filled_rows, grid_table, named_header
from modeling_topic_cfd.data.table import HEAD_ROWS, Row, Table, listed
from modeling_topic_cfd.errors import InputError, first_line

logger = logging.getLogger(__name__)

MAX_WORKBOOK_BYTES = 2_000_000_000  # unpacked


def parquet_table(name: str, file: IO[bytes]) -> Table:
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


def xlsx_table(name: str, file: IO[bytes], expected: Collection[str]) -> Table:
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
