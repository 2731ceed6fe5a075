"""CSV, TSV and plain text: work out the separator and the quoting from the first lines."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from modeling_topic_cfd.data.grid import Record, all_values, filled_rows, grid_table, named_header, usual_width
from modeling_topic_cfd.data.quoting import NO_DELIMITER, CellSplitter
from modeling_topic_cfd.data.table import HEAD_ROWS, Row, Table

_DELIMITERS = "\t,;|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)


class _Layout(NamedTuple):
    delimiter: str
    width: int
    named: bool = False  # a header with a known name was found
    agreement: float = 1.0  # the share of rows that have this width
    padded: bool = False  # a space follows each separator


def plain_table(name: str, lines: Iterable[str]) -> Table:
    return Table(name, ["text"], (Row(number, number + 1, [line]) for number, line in enumerate(lines)))


def delimited_table(name: str, lines: Iterator[str], expected: Collection[str], may_be_plain: bool) -> Table:
    """`may_be_plain` is for .txt and unknown extensions: those are tables only on good evidence."""
    head = list(islice(lines, HEAD_ROWS))
    delimiters = _DELIMITERS
    hint = _EXCEL_HINT.fullmatch(head[0]) if head else None
    if hint:
        delimiters, head[0] = hint[1], ""
    layouts = [layout for delimiter in delimiters if (layout := _layout(head, delimiter, expected))]
    if may_be_plain and not hint:
        layouts = [
            layout
            for layout in layouts
            if (layout.named and layout.agreement > 0.5) or (layout.delimiter == "\t" and layout.agreement == 1)
        ]
        if not layouts:
            return plain_table(name, chain(head, lines))
    layout = max(layouts, key=lambda layout: (layout.named, layout.agreement), default=_Layout(NO_DELIMITER, 1))
    return grid_table(name, _records(name, chain(head, lines), layout, _uses_quoting(head, layout)), expected)


def _layout(head: list[str], delimiter: str, expected: Collection[str]) -> _Layout | None:
    """How the lines look when split here, or None if that doesn't make two columns or more."""
    records = list(CellSplitter(head, delimiter))
    filled, rows = filled_rows(records)
    if not rows:
        return None
    header = named_header(rows, expected)
    if header is not None:
        width = len(rows[header])
        if width == 1:
            return None
        agreement = sum(len(row) == width for row in rows[header:]) / len(rows[header:])
        padded = all(cell.startswith(" ") for cell in records[filled[header]][1][1:])
        return _Layout(delimiter, width, True, agreement, padded)

    width, agreement = usual_width(rows)
    if width == 1 or agreement < 0.6:
        return None
    later_cells = [cell for index in filled for cell in records[index][1][1:] if cell]
    padded = sum(cell.startswith(" ") for cell in later_cells) > len(later_cells) / 2
    has_values = any(all_values(rows[1:] or rows, column) for column in range(width))
    if (padded or len(rows) == 1) and delimiter != "\t" and not has_values:
        return None  # this is the punctuation of sentences
    if delimiter == "\t" and all(sum(map(bool, row)) == 1 for row in rows):
        return None  # these tabs only indent
    return _Layout(delimiter, width, False, agreement, padded)


def _uses_quoting(head: list[str], layout: _Layout) -> bool:
    """Many TSV files have no quoting at all. There, even a text wholly in quotes keeps them."""
    if layout.delimiter != "\t":
        return True
    splitter = CellSplitter(head, layout.delimiter, layout.width)
    for _ in splitter:
        pass
    # A quote left open may only mean that the head ends inside a cell, so it proves nothing in a long file.
    cut_short = len(head) == HEAD_ROWS and splitter.unclosed.count > 0
    return splitter.saw_needed_quoting or cut_short or not splitter.saw_literal_quote


def _records(name: str, lines: Iterable[str], layout: _Layout, quoting: bool) -> Iterator[Record]:
    splitter = CellSplitter(lines, layout.delimiter, layout.width, quoting)
    for position, cells in splitter:
        yield position, [cell.lstrip(" ") for cell in cells] if layout.padded else cells
    splitter.unclosed.warn(name, "opened a quote that never closes; it is read as part of the text")
    splitter.swallowing.warn(name, "had a quoted text whose lines look like rows; check for a stray quote")
