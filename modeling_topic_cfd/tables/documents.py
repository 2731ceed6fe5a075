"""The documents that detection reads from a file or from standard input, and the chunks that they come in."""

import io
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from ..errors import InputError
from .columns import find_text_column, named_column
from .decoding import ByteStream, read_lines
from .delimited import plain_table
from .reader import open_table, stream_table
from .table import Row, Table, Tally

logger = logging.getLogger(__name__)

_OPTION = "--text-column"
_STDIN = "standard input"
_MOST_LISTED_ROWS = 1000

# Batches are formed within a chunk, and a score can depend a little on its batch. So chunks depend on nothing but
# the texts: not on the machine, the number of processes, or where a run was resumed.
CHUNK_SIZE = 2048
CHUNK_CHARACTERS = 250_000


class Document(NamedTuple):
    row: int  # from 0, below the header
    text: str
    cells: Sequence[Any] = ()


Chunk = list[Document]


@dataclass
class SkippedRows:
    places: Tally  # as an editor counts, for messages
    rows: list[int] = field(default_factory=list)  # as the output counts

    def add(self, row: Row) -> None:
        self.places.add(row.position)
        if len(self.rows) < _MOST_LISTED_ROWS:
            self.rows.append(row.number)


class Texts:
    """A table's text column, to be read once. Rows that are passed over keep their numbers, and are counted."""

    def __init__(self, table: Table, column: int, typed_rows: Iterator[Row] | None = None) -> None:
        self.table = table
        self.column = column
        self.is_typed = typed_rows is not None
        self.empty = SkippedRows(Tally(table.unit))
        self.unreadable = SkippedRows(Tally(table.unit))
        self._rows = typed_rows or table.with_unreadable_rows()

    @classmethod
    def open(cls, path: str | os.PathLike[str], text_column: str | None = None, encoding: str | None = None) -> Self:
        """A missing file or column is reported here, before a model is loaded. "-" is standard input."""
        expected = [text_column] if text_column else []
        if os.fspath(path) != "-":
            table = open_table(path, expected, encoding)
        elif sys.stdin.isatty() and not text_column:
            # The rows bypass the table, whose look-ahead would keep someone who is typing waiting.
            return cls(Table(_STDIN, ["text"], ()), 0, _typed_rows(encoding or sys.stdin.encoding))
        else:
            table = stream_table(_standard_input(), expected, encoding)
        if not table.head:
            raise _no_text(table)
        column = named_column(table, text_column, _OPTION) if text_column else find_text_column(table, _OPTION)
        return cls(table, column)

    @classmethod
    def of(cls, name: str, texts: Sequence[str]) -> Self:
        return cls(plain_table(name, texts), 0)

    def documents(self, is_blank: Callable[[str], bool] = str.isspace, strict: bool = False) -> Iterator[Document]:
        """With `strict`, an unreadable row is an error."""
        found, first_problem = False, None
        for row in self._rows:
            try:
                text = self._text(row)
            except InputError as problem:
                if strict:
                    raise
                if first_problem is None:  # now, since the end of a big file may be hours away
                    logger.warning("%s Such rows are skipped and counted.", first_problem := problem)
                self.unreadable.add(row)
                continue
            if not text or is_blank(text):
                self.empty.add(row)
            else:
                found = True
                yield Document(row.number, text, row.cells)
        if not found:
            raise first_problem or _no_text(self.table, self.column)
        self.empty.places.warn(self.table.name, "skipped for having no text")
        self.unreadable.places.warn(self.table.name, "skipped for being unreadable")

    def _text(self, row: Row) -> str:
        if row.problem:
            raise InputError(row.problem)
        return self.table.text(row, self.column)


def read_texts(path: str | os.PathLike[str], text_column: str | None = None) -> Iterator[tuple[int, str]]:
    """(row from 0, text) for each row with text. An unreadable row is an error."""
    return ((row, text) for row, text, _ in Texts.open(path, text_column).documents(strict=True))


def count_rows(path: str | os.PathLike[str], text_column: str | None, encoding: str | None) -> int:
    """A pass of its own, which keeps quiet about what the real one will report."""
    readers = logging.getLogger(__package__)
    level = readers.level
    readers.setLevel(logging.ERROR)
    try:
        return sum(1 for _ in Texts.open(path, text_column, encoding).table.with_unreadable_rows())
    finally:
        readers.setLevel(level)


def _standard_input() -> ByteStream:
    # Notebooks and test runners replace standard input with a stream that has no bytes underneath.
    buffer = getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())
    return ByteStream(buffer, _STDIN, close_stream=False)


def _typed_rows(encoding: str) -> Iterator[Row]:
    for number, line in enumerate(read_lines(_standard_input(), encoding)):
        yield Row(number, number + 1, [line])


def _no_text(table: Table, column: int | None = None) -> InputError:
    if column is not None and len(table.columns) > 1:
        return InputError(f"{table.name}: column {table.columns[column]!r} is empty. Choose another with {_OPTION}.")
    return InputError(f"{table.name} is empty: it has no rows with text.")


def chunked(documents: Iterable[Document], size: int | None = None) -> Iterator[Chunk]:
    chunk: Chunk = []
    characters = 0
    for document in documents:
        chunk.append(document)
        characters += len(document.text)
        if len(chunk) == (size or CHUNK_SIZE) or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
