"""The detections of one run as a DataFrame."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ..columns.cell_types import typed
from ..columns.column import DETECTED_LANGUAGE
from ..screen.audit import SCORED_BY
from ..tables.documents import TEXT_COLUMN
from ..tables.frames import Frame
from ..tables.inputs import Paths
from .reading import read_table
from .schema import Columns
from .summary import SUMMARY_ATTRIBUTE, Summary
from .table import TableBuilder, carried_values


class FrameBuilder(TableBuilder):
    """Of a DataFrame it takes the input's rows themselves, so that their index and types stay."""

    def __init__(self, source: Paths | Frame) -> None:
        self._input = source.data if isinstance(source, Frame) else None
        super().__init__(None if self._input is None else (TEXT_COLUMN, SCORED_BY, DETECTED_LANGUAGE))

    def frame(self, summary: Summary, columns: Columns, output: Path | None) -> pd.DataFrame:
        table = self.table()
        if output and len(table) < summary.rows_written:  # an earlier run wrote the others
            table = read_table(output)
        found = table.select(list(columns.own)).to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
        found = found.astype(dict.fromkeys(("row", "start", "end"), "int64"))
        own_cells = {}
        if self._input is not None:
            rows = self._input.iloc[found["row"]]
            own_cells = {name: rows.iloc[:, at].array for name, at, _ in columns.kept if at < rows.shape[1]}
            found.index = rows.index
        for name in columns.carried:
            found[name] = own_cells[name] if name in own_cells else _cells(table, name)
        found.attrs[SUMMARY_ATTRIBUTE] = summary.as_json()
        return found


def _cells(table: pa.Table, name: str) -> list[Any]:
    codes, values = carried_values(table, name)
    return list(map(typed(name, values).__getitem__, codes))
