"""Parquet can't be continued, so chunks are saved as Arrow streams and converted at the end."""

from collections.abc import Sequence
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from .schema import Columns, Finding, text_value
from .writers import Format

_ROW_GROUP_BYTES = 4_000_000  # held in memory, so it is the same for small and large files
_TEXT = pa.string()
_ARROW_TYPES = {str: _TEXT, int: pa.int64(), float: pa.float64()}


class Parquet(Format):
    is_appendable = False

    def __init__(self, columns: Columns) -> None:
        super().__init__(columns)
        self._kept_types = [_kept_type(column.arrow_type) for column in columns.kept]
        types = [_ARROW_TYPES[kind] for kind in columns.own.values()] + self._kept_types
        self._schema = pa.schema(zip(columns.flat_names, types, strict=True))

    def encode(self, findings: Sequence[Finding]) -> bytes:
        if not findings:
            return b""
        values: list[Sequence[Any]] = [*zip(*(self.columns.flat_result(result) for result, _ in findings), strict=True)]
        for column, kind in zip(self.columns.kept, self._kept_types, strict=True):
            kept = [cells[column.position] for _, cells in findings]
            values.append(list(map(text_value, kept)) if kind == _TEXT else kept)
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, self._schema) as stream:
            stream.write_table(pa.table(values, schema=self._schema))
        return sink.getvalue().to_pybytes()

    def convert(self, chunks: BinaryIO, target: BinaryIO) -> None:
        end = chunks.seek(0, 2)
        chunks.seek(0)
        with pq.ParquetWriter(target, self._schema) as writer:
            while (start := chunks.tell()) < end:
                group = []
                while chunks.tell() < min(end, start + _ROW_GROUP_BYTES):
                    group.append(pa.ipc.open_stream(chunks).read_all())
                writer.write_table(pa.concat_tables(group))


def _kept_type(declared: Any) -> Any:
    """Only Parquet says what a whole column holds. In other inputs the last row may differ from all before it."""
    tests = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean, pa.types.is_temporal)
    return declared if declared is not None and any(test(declared) for test in tests) else _TEXT
