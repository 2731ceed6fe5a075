"""Parquet files as tables."""

import json
import logging
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import IO, Any

from ..errors import InputError, first_line
from .nested_records import inner_list, record_table
from .table import Row, Table

logger = logging.getLogger(__name__)


def parquet_table(name: str, file: IO[bytes], expected: Collection[str]) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def contents() -> Iterator[Any]:
        """The schema, then each row's cells."""
        with file:
            try:
                # Arrow would read whole row groups ahead, and Spark's times as nanoseconds, which end in 2262.
                parquet = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us")
                yield parquet.schema_arrow
                for batch in parquet.iter_batches(batch_size=1024, use_threads=False):
                    columns = (inner for column in batch.columns for inner in _with_members(column))
                    yield from zip(*(_cells(name, column) for column in columns), strict=True)
            except (pa.ArrowException, OSError, ValueError) as error:
                raise InputError(f"{name} is not readable Parquet ({first_line(error)}). Export it again.") from None

    stream = contents()
    schema = next(stream)
    fields = [inner for field in schema for inner in _with_members(field)]
    rows = (Row(number, number + 1, list(cells)) for number, cells in enumerate(stream))
    table = Table(name, [field.name for field in fields], rows, "record")
    table.arrow_types = [field.type for field in fields]
    table.class_names = _class_names(schema.metadata)

    def record(row: Row) -> dict[str, Any]:
        return dict(zip(table.columns, row.cells, strict=True))

    if inner_list(list(map(record, table.head)), expected):
        return record_table(name, ((row.position, record(row)) for row in table), expected, "record")
    return table


def _class_names(metadata: Any) -> dict[str, list[str]]:
    """Of the `ClassLabel` columns, if the `datasets` library wrote the file."""
    with suppress(AttributeError, KeyError, RecursionError, TypeError, ValueError):
        features = json.loads(metadata[b"huggingface"])["info"]["features"]
        return {
            column: list(map(str, kind["names"]))
            for column, kind in features.items()
            if isinstance(kind, dict) and kind.get("_type") == "ClassLabel"
        }
    return {}


def _with_members(column: Any) -> Iterator[Any]:
    """An Arrow field or array, and after a struct its members, which have dotted names."""
    from pyarrow.types import is_struct

    yield column
    if is_struct(column.type):
        for member in column.flatten():
            yield from _with_members(member)


def _cells(name: str, column: Any) -> list[Any]:
    with suppress(OverflowError):
        return column.to_pylist()
    cells = list(map(_moment, column))
    if cells.count(None) > column.null_count:
        logger.warning(f"{name}: dates outside the years 1 to 9999 are read as empty.")
    return cells


def _moment(cell: Any) -> Any:
    """Databases write "never" as the end of 9999, which east of Greenwich is beyond Python's last year."""
    import pyarrow as pa

    with suppress(OverflowError):
        return cell.as_py()
    with suppress(OverflowError, pa.ArrowException):
        return cell.cast(pa.timestamp("us", "UTC")).as_py()
    return None
