"""Several tables read as one, with fields that say where each row is from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .columns import name_key
from .table import HEAD_ROWS, Row, Source, Table, quiet

FindTexts = Callable[[Table], list[int]]


@dataclass
class _Columns:
    """Those of all the tables. Two are the same if their names are, or if both hold the text."""

    names: list[str] = field(default_factory=list)
    arrow_types: list[Any] = field(default_factory=list)
    _places: dict[tuple[str | None, int], int] = field(default_factory=dict)

    def add(self, names: list[str], arrow_types: list[Any] | None, texts: list[int]) -> list[int]:
        """Where each of a table's columns goes."""
        places, keys = [], [None if index in texts else name_key(name) for index, name in enumerate(names)]
        for index, key in enumerate(keys):
            repeat = texts.index(index) if key is None else keys[:index].count(key)
            place = self._places.setdefault((key, repeat), len(self.names))
            kind = arrow_types[index] if arrow_types else None
            if place == len(self.names):
                self.names.append(names[index])
                self.arrow_types.append(kind)
            elif self.arrow_types[place] != kind:
                self.arrow_types[place] = None
            places.append(place)
        return places


def joined_table(
    name: str, tables: Iterable[Table], again: Iterator[Table], find_texts: FindTexts
) -> tuple[Table, list[int]]:
    """The table, whose rows are numbered throughout, and its text columns.

    The first pass learns the columns and the second gives the rows, so that thousands of files are never open at once.
    """
    columns, texts = _Columns(), []
    layouts: dict[tuple[str, ...], list[int]] = {}
    placings: list[list[int]] = []
    origins: dict[str, None] = {}
    names: list[str] = []
    for table in tables:
        origins |= dict.fromkeys(table.origin)
        if len(table.head) < HEAD_ROWS and all(row.is_blank for row in table.head):
            placings.append([])
            continue
        # Of a file that was cut into pieces, only the first has the header.
        if table.has_header or len(table.columns) != len(names):
            names = table.columns
        own_texts = layouts[tuple(names)] = layouts.get(tuple(names)) or find_texts(table)
        placings.append(columns.add(names, table.arrow_types, own_texts))
        texts = [placings[-1][index] for index in own_texts]

    sources: list[Source] = []

    def rows() -> Iterator[Row]:
        number = 0
        for places in placings:
            with quiet():
                table = next(again)
            origin = [table.origin.get(key) for key in origins]
            sources.append(Source(table.origin.get("file", name), table.origin.get("sheet"), number, table.first_row))
            for row in table.with_unreadable_rows():
                cells: list[Any] = [None] * len(columns.names)
                for place, cell in zip(places, row.cells, strict=False):
                    cells[place] = cell
                yield Row(number, number, cells + origin, row.problem)
                number += 1

    joined = Table(name, [*columns.names, *origins], rows() if texts else (), "output row")
    joined.arrow_types = columns.arrow_types + [None] * len(origins)
    joined.added, joined.sources = len(origins), sources
    return joined, texts
