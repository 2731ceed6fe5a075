"""Stream the texts of a file or of standard input, for detection."""

import io
import os
import sys
from collections.abc import Iterator

from modeling_topic_cfd.data.columns import find_text_column, named_column
from modeling_topic_cfd.data.lines import ByteStream, read_lines, unzipped
from modeling_topic_cfd.data.reader import open_table
from modeling_topic_cfd.data.table import Row, Table, Tally
from modeling_topic_cfd.errors import InputError

_OPTION = "--text-column"
_STDIN = "standard input"


def read_texts(path: str | os.PathLike[str], text_column: str | None = None) -> Iterator[tuple[int, str]]:
    """Yield (row from 0, text). "-" is standard input, with one text on each line.

    Rows without text keep their number, and a warning counts them at the end. A missing file or column is
    reported by this call itself, so that it can be made before a model is loaded.
    """
    if os.fspath(path) == "-":
        if text_column is not None:
            raise InputError(f"Standard input is read as one text a line. Leave out {_OPTION}, or name a file.")
        # The rows bypass the table, whose look-ahead would keep someone who is typing waiting.
        return _texts(Table(_STDIN, ["text"], ()), _stdin_rows(), 0)
    table = open_table(path, [text_column] if text_column else ())
    if not table.head:
        raise _no_text(table)
    column = named_column(table, text_column, _OPTION) if text_column else find_text_column(table, _OPTION)
    return _texts(table, iter(table), column)


def _stdin_rows() -> Iterator[Row]:
    # Notebooks and test runners replace standard input with a stream that has no bytes underneath.
    buffer = getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())
    lines = read_lines(unzipped(ByteStream(buffer, close_stream=False), _STDIN), _STDIN)
    for number, line in enumerate(lines):
        yield Row(number, number + 1, [line])


def _texts(table: Table, rows: Iterator[Row], column: int) -> Iterator[tuple[int, str]]:
    empty, found = Tally(table.unit), False
    for row in rows:
        text = table.text(row, column)
        if text.strip():
            found = True
            yield row.number, text
        else:
            empty.add(row.position)
    if not found:
        raise _no_text(table, column)
    empty.warn(table.name, "skipped for having no text")


def _no_text(table: Table, column: int | None = None) -> InputError:
    if column is not None and len(table.columns) > 1:
        return InputError(f"{table.name}: column {table.columns[column]!r} is empty. Choose another with {_OPTION}.")
    return InputError(f"{table.name} is empty: it has no rows with text.")
