"""Detections in memory, as one Arrow table with a row for each sentence.

It has all of `OWN_FIELDS`, and then the carried columns. A column of the input may mix numbers, texts and lists, and
repeats for each sentence of a row, so it is a dictionary of its different values, each as JSON.
"""

import json
from collections.abc import Container, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa

from ..screen.audit import SCORED_BY
from ..tables.documents import TEXT_COLUMN
from .schema import OWN_FIELDS, Record, json_value

# A plain column of strings ends at 2 GB.
SCHEMA = pa.schema((name, kind.replace("string", "large_string")) for name, kind in OWN_FIELDS.items())


class TableBuilder:
    def __init__(self, carried: Container[str] | None = None) -> None:
        """By default it takes every column that is `carried` in the records."""
        self._carried = carried
        self._parts = [SCHEMA.empty_table()]

    def add(self, records: Sequence[Record]) -> None:
        part = pa.Table.from_pylist(records, SCHEMA)
        # Only these can change within a row of the input, so the cells are encoded once for each run of them.
        keys = [(record["row"], record.get(TEXT_COLUMN), record.get(SCORED_BY)) for record in records]
        is_first = np.array([not index or key != keys[index - 1] for index, key in enumerate(keys)], bool)
        firsts = list(compress(records, is_first))
        for name in dict.fromkeys(name for record in firsts for name in record if name not in OWN_FIELDS):
            if self._carried is None or name in self._carried:
                cells = carried_column([record.get(name) for record in firsts])
                part = part.append_column(name, cells.take(is_first.cumsum() - 1))
        self._parts.append(part)

    def table(self) -> pa.Table:
        """It takes the parts along, so that their memory goes with it."""
        parts, self._parts = self._parts, []
        return joined(parts)


def joined(tables: Sequence[pa.Table]) -> pa.Table:
    return pa.concat_tables(tables, promote_options="default")


def carried_column(cells: Sequence[Any]) -> pa.DictionaryArray:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    return pa.array([encode(json_value(cell)) for cell in cells], pa.large_string()).dictionary_encode()


def carried_values(table: pa.Table, name: str) -> tuple[np.ndarray, list[Any]]:
    """For each sentence the position of its value, and the values. The first is None, for a missing one."""
    if name not in table.column_names:
        return np.zeros(len(table), int), [None]
    column = table[name].unify_dictionaries().combine_chunks()
    return column.indices.fill_null(-1).to_numpy() + 1, [None, *map(json.loads, column.dictionary.to_pylist())]
