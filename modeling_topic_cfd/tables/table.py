"""What every file format is read into: named columns and a stream of rows."""

import logging
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple

from ..errors import InputError, counted

logger = logging.getLogger(__name__)


MAX_TEXT_CHARS = 1_000_000
MAX_ROW_CHARS = 10_000_000
HEAD_ROWS = 200  # how much of a file is looked at to work out its layout
HEAD_CHARS = 5000  # and of each cell

_SURROGATE = re.compile("[\ud800-\udfff]")


class LongLine(str):
    """Stands for a line over the limit. It is a quote if the line had an odd number of them, and otherwise empty."""


def too_long(place: str) -> str:
    return f"{place}: longer than the limit of {MAX_ROW_CHARS:,} characters. Split it over several rows."


class Row(NamedTuple):
    """One record. Blank rows are rows too, so that numbers match the file."""

    number: int  # from 0, below the header
    position: int  # from 1, as an editor shows it; see `Table.unit`
    cells: list[Any]  # one for each column
    problem: str | None = None  # why the row can't be read, as a whole message; its cells are then empty

    @property
    def is_blank(self) -> bool:
        return not any(cell_text(cell).strip() for cell in self.cells)


@dataclass(frozen=True)
class Source:
    """A file or sheet of the input, and how its rows are numbered."""

    file: str
    sheet: str | None
    row: int  # the `Row.number` of its first row
    shown_row: int  # the number that a spreadsheet shows beside that row


class Table:
    """A file's rows, to be iterated once. The file closes when they run out or the table is dropped."""

    def __init__(
        self, name: str, columns: list[str], rows: Iterable[Row], unit: str = "line", has_header: bool = True
    ) -> None:
        self.name = name
        self.columns = columns  # "1", "2", ... where the file names none
        self.unit = unit  # what `Row.position` counts
        self.has_header = has_header
        self.arrow_types: list[Any] | None = None  # of the columns, where the file declares them
        self.class_names: dict[str, list[str]] = {}  # what the numbers in a `ClassLabel` column stand for
        self.origin: dict[str, str] = {}  # its file and sheet, where an input has several
        self.added = 0  # how many of the last columns say where a row is from, and are not the input's own
        rest = iter(rows)
        self.head = list(islice(rest, HEAD_ROWS))
        self._rows = chain(self.head, rest)
        self.first_row = self.head[0].position if self.head else 1  # as a spreadsheet shows it
        self.sources: list[Source] = []  # of several tables that are read as one, as far as they have been read
        problem = next((row.problem for row in self.head if row.problem), None)
        if problem and all(row.is_blank for row in self.head):
            raise InputError(problem)  # the fault is the file's, not a row's

    def __iter__(self) -> Iterator[Row]:
        for row in self._rows:
            if row.problem:
                raise InputError(row.problem)
            yield row

    def with_unreadable_rows(self) -> Iterator[Row]:
        """For callers that count such rows. Plain iteration refuses them."""
        return self._rows

    def place(self, row: Row) -> str:
        """Where a row is, for messages."""
        return f"{self.name}, {self.unit} {row.position}"

    def text(self, row: Row, column: int) -> str:
        """A cell that must hold one text."""
        cell = row.cells[column]
        if isinstance(cell, list | dict):
            raise InputError(
                f"{self.place(row)}: column {self.columns[column]!r} holds a list or an object. "
                "Give each text a row of its own."
            )
        text = cell_text(cell)
        if len(text) > MAX_TEXT_CHARS:
            raise InputError(
                f"{self.place(row)}: the text has {len(text):,} characters, and the limit is {MAX_TEXT_CHARS:,}. "
                "Split it over several rows."
            )
        return text


@dataclass
class Tally:
    """Counts rows that share a fault and remembers the first few, in constant memory."""

    unit: str = "line"
    count: int = 0
    first: list[int] = field(default_factory=list)

    def add(self, position: int) -> None:
        self.count += 1
        if len(self.first) < 5:
            self.first.append(position)

    def __str__(self) -> str:
        more = ", ..." if self.count > len(self.first) else ""
        return f"{self.unit}{'s' if self.count > 1 else ''} {', '.join(map(str, self.first))}{more}"

    def warn(self, name: str, fault: str) -> None:
        if self.count:
            logger.warning("%s: %s %s (%s).", name, counted(self.count, "row"), fault, self)


@contextmanager
def quiet() -> Iterator[None]:
    """For a second look at a file, which would repeat every message."""
    readers = logging.getLogger(__package__)
    level = readers.level
    readers.setLevel(logging.ERROR)
    try:
        yield
    finally:
        readers.setLevel(level)


def cell_text(cell: Any) -> str:
    """A cell as text. Only a missing value is empty: "NA" and "null" are words."""
    if isinstance(cell, str):
        # JSON can spell half an emoji, which neither Arrow nor a tokenizer accepts.
        return cell if cell.isascii() else _SURROGATE.sub("\ufffd", cell)
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "replace")
    return str(cell)
