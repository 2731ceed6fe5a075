"""Detections as a workbook. One can't be continued, so chunks are saved as JSON and converted at the end."""

import json
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, BinaryIO

from ..errors import InputError
from . import workbook
from .cell_types import ColumnType
from .schema import Finding, json_value, text_value
from .workbook import Field, Sheet
from .writers import Format

# What people read comes before the input's columns, and what programs read comes after them.
FIRST_COLUMNS = ("sentence", "label", "probability")


class Excel(Format):
    is_appendable = False

    def encode(self, findings: Sequence[Finding]) -> bytes:
        kept = self.columns.kept
        rows = (
            self.columns.flat_result(result) + [_cell(cells[column.position]) for column in kept]
            for result, cells in findings
        )
        return "".join(json.dumps(row) + "\n" for row in rows).encode()

    def convert(self, chunks: BinaryIO, target: BinaryIO) -> None:
        types = {column.name: ColumnType() for column in self.columns.kept}
        for record in self._records(chunks):
            for name, column in types.items():
                column.see(record[name])
        names = list(dict.fromkeys([*FIRST_COLUMNS, *types, *self.columns.own]))
        fields = [Field(name, "0.000" if name == "probability" else None) for name in names]
        rows = (
            [types[name].convert(record[name]) if name in types else record[name] for name in names]
            for record in self._records(chunks)
        )
        workbook.write_workbook(target, "detections", [Sheet("Sentences", fields, rows)])

    def _records(self, chunks: BinaryIO) -> Iterator[dict[str, Any]]:
        chunks.seek(0)
        names = self.columns.flat_names
        return (dict(zip(names, json.loads(line), strict=True)) for line in chunks)


def check_row_limit(sentence_counts: Iterable[int]) -> None:
    """Stops counting at the limit."""
    total = 0
    for count in sentence_counts:
        if (total := total + count) > workbook.MOST_ROWS:
            raise InputError(
                f"The input has more than the {workbook.MOST_ROWS:,} sentences that an Excel sheet holds. "
                "Add --only-counterfactuals, or name a .csv, .jsonl or .parquet file."
            )


def _cell(cell: Any) -> Any:
    if isinstance(cell, Decimal):
        return json_value(float(cell))
    return json_value(cell) if isinstance(cell, int | float) else text_value(cell)
