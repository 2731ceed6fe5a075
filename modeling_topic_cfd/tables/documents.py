"""The documents that detection reads from files or from standard input, and the chunks that they come in."""

import io
import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby, tee
from pathlib import Path
from typing import Any, NamedTuple, Self

from ..errors import InputError, counted, listed
from .columns import named_columns, split_names
from .decoding import ByteStream, read_lines
from .delimited import plain_table
from .frames import Frame
from .inputs import Paths, input_files, path_names, short_names
from .joined import joined_table
from .reader import Reading, open_tables, stream_tables
from .table import Row, Table, Tally
from .text_column import find_text_column

logger = logging.getLogger(__name__)

TEXT_COLUMN = "text_column"  # the field that says which of several a sentence is from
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
Names = str | Sequence[str] | None


@dataclass
class SkippedRows:
    places: Tally  # as an editor counts, for messages
    rows: list[int] = field(default_factory=list)  # as the output counts

    def add(self, row: Row) -> None:
        self.places.add(row.position)
        if len(self.rows) < _MOST_LISTED_ROWS:
            self.rows.append(row.number)


class Texts:
    """A table's text columns, to be read once. Rows that are passed over keep their numbers, and are counted.

    With several, a row gives a document for each, which has the column's name after its cells.
    """

    def __init__(self, table: Table, *columns: int, typed_rows: Iterator[Row] | None = None) -> None:
        self.table = table
        self.columns = columns
        self.is_typed = typed_rows is not None
        self.empty = SkippedRows(Tally(table.unit))
        self.unreadable = SkippedRows(Tally(table.unit))
        self._rows = typed_rows or table.with_unreadable_rows()

    @classmethod
    def open(
        cls,
        paths: Paths | Frame,
        text_column: Names = None,
        encoding: str | None = None,
        sheet: str | None = None,
        header_row: int | None = None,
    ) -> Self:
        """Files, patterns or folders, or "-" for standard input. Mistakes are reported before a model is loaded."""
        wanted = [name for name in ([text_column] if isinstance(text_column, str) else text_column or ()) if name]
        if isinstance(paths, Frame):
            return cls._of_table(paths.table(), wanted)
        names, files = path_names(paths), input_files(paths)
        if not files:
            raise InputError("No file is named. Name one, or a folder.")
        if files == ["-"] and sys.stdin.isatty() and not wanted:
            # The rows bypass the table, whose look-ahead would keep someone who is typing waiting.
            return cls(Table(_STDIN, ["text"], ()), 0, typed_rows=_typed_rows(encoding or sys.stdin.encoding))
        reading = Reading([*wanted, *chain.from_iterable(map(split_names, wanted))], encoding, sheet, header_row)
        if len(files) > 1:
            logger.info(f"Reading {len(files):,} files as one: {listed(short_names(files), 5)}.")
        is_one_file = len(names) == 1 and files == names
        tables = _tables(files, reading, is_one_file)
        table = next(tables)
        if table.origin:
            tables = chain([table], tables)
            again = _tables(files, reading, is_one_file)
            if not all(Path(file).expanduser().is_file() for file in files):  # a pipe can be read only once
                tables, again = tee(tables)
            name = names[0] if len(names) == 1 else counted(len(files), "file")
            table, columns = joined_table(name, tables, again, lambda part: text_columns(part, wanted))
            if columns:
                return cls(table, *columns)
        return cls._of_table(table, wanted)

    @classmethod
    def _of_table(cls, table: Table, wanted: Sequence[str]) -> Self:
        if not table.head:
            raise _no_text(table)
        return cls(table, *text_columns(table, wanted))

    @classmethod
    def of(cls, name: str, texts: Sequence[str]) -> Self:
        return cls(plain_table(name, texts), 0)

    def documents(self, is_blank: Callable[[str], bool] = str.isspace) -> Iterator[Document]:
        found, first_problem = False, None
        for row in self._rows:
            try:
                documents = self._documents(row, is_blank)
            except InputError as problem:
                if first_problem is None:  # now, since the end of a big file may be hours away
                    logger.warning("%s Such rows are skipped and counted.", first_problem := problem)
                self.unreadable.add(row)
                continue
            if not documents:
                self.empty.add(row)
            found = found or bool(documents)
            yield from documents
        if not found:
            raise first_problem or _no_text(self.table, self.columns)
        self.empty.places.warn(self.table.name, "skipped for having no text")
        self.unreadable.places.warn(self.table.name, "skipped for being unreadable")

    def _documents(self, row: Row, is_blank: Callable[[str], bool]) -> list[Document]:
        if row.problem:
            raise InputError(row.problem)
        table, several = self.table, len(self.columns) > 1
        return [
            Document(row.number, text, [*row.cells, table.columns[column]] if several else row.cells)
            for column in self.columns
            if (text := table.text(row, column)) and not is_blank(text)
        ]


def text_columns(table: Table, wanted: Sequence[str]) -> list[int]:
    """By default it is the obvious column."""
    return named_columns(table, wanted, _OPTION) if wanted else [find_text_column(table, _OPTION)]


def _tables(files: Sequence[str], reading: Reading, is_one_file: bool) -> Iterator[Table]:
    for file, short_name in zip(files, short_names(files), strict=True):
        for table in stream_tables(_standard_input(), reading) if file == "-" else open_tables(file, reading):
            if not is_one_file:
                member = table.origin.pop("file", None)
                table.origin = {"file": f"{short_name}/{member}" if member else short_name} | table.origin
            yield table


def _standard_input() -> ByteStream:
    # Notebooks and test runners replace standard input with a stream that has no bytes underneath.
    buffer = getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())
    return ByteStream(buffer, _STDIN, close_stream=False)


def _typed_rows(encoding: str) -> Iterator[Row]:
    for number, line in enumerate(read_lines(_standard_input(), encoding)):
        yield Row(number, number + 1, [line])


def _no_text(table: Table, columns: Sequence[int] = ()) -> InputError:
    if columns and len(table.columns) - table.added > 1:
        names = listed(table.columns[column] for column in columns)
        return InputError(f"{table.name}: column {names} is empty. Choose another with {_OPTION}.")
    return InputError(f"{table.name} is empty: it has no rows with text.")


def chunked(documents: Iterable[Document]) -> Iterator[Chunk]:
    """The documents of a row stay together."""
    chunk: Chunk = []
    characters = 0
    for _, of_row in groupby(documents, lambda document: document.row):
        for document in of_row:
            chunk.append(document)
            characters += len(document.text)
        if len(chunk) >= CHUNK_SIZE or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
