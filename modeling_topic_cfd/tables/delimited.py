"""CSV, TSV and plain text: work out the separator and the quoting from the first lines, then split the cells."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from .columns import all_values, heads_values, is_value
from .header import Record, filled_rows, grid_table, named_header, usual_width
from .markdown import find_rule, markdown_table
from .table import HEAD_ROWS, MAX_ROW_CHARS, LongLine, Row, Table, Tally, too_long

_DELIMITERS = "\t,;|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)

_NO_DELIMITER = "\n"  # never inside a line, so every line is one cell

_INSIDE = re.compile(r'(?:[^"]++|"")*+')
_OPENING = re.compile(r' *"')


class _Layout(NamedTuple):
    delimiter: str
    width: int
    named: bool = False  # a header with a known name was found
    agreement: float = 1.0  # the share of rows that have this width
    padded: bool = False  # a space follows each separator
    headed: bool = False  # the first row has a word above a column of numbers

    @property
    def is_evident(self) -> bool:
        """Enough to take a file for a table that is not named like one."""
        if self.named and self.agreement > 0.5:
            return True
        return self.agreement == 1 and (self.delimiter == "\t" or self.headed)

    @property
    def likelihood(self) -> tuple[bool, float]:
        """A known name in a title is no header, which shows in how few rows agree with it."""
        return self.named and self.agreement > 0.5, self.agreement


_ONE_COLUMN = _Layout(_NO_DELIMITER, 1)


def plain_table(name: str, lines: Iterable[str]) -> Table:
    rows = (
        Row(number, number + 1, [""], too_long(f"{name}, line {number + 1}"))
        if isinstance(line, LongLine)
        else Row(number, number + 1, [line])
        for number, line in enumerate(lines)
    )
    return Table(name, ["text"], rows)


def delimited_table(
    name: str, lines: Iterator[str], expected: Collection[str], may_be_plain: bool, header_row: int | None = None
) -> Table:
    """`may_be_plain` is for .txt and unknown extensions: those are tables only on good evidence."""
    titles = max(0, (header_row or 0) - 1)
    head = list(islice(lines, titles + HEAD_ROWS))
    head[:titles] = [""] * len(head[:titles])  # they must have no say in the layout
    if rule := find_rule(head):
        return markdown_table(name, chain(head, lines), head[rule - 1], rule, expected)
    delimiters = _DELIMITERS
    hint = _EXCEL_HINT.fullmatch(head[0]) if head else None
    if hint:
        delimiters, head[0] = hint[1], ""
    layouts = [layout for delimiter in delimiters if (layout := _layout(head, delimiter, expected))]
    if may_be_plain and not (hint or header_row):
        layouts = [layout for layout in layouts if layout.is_evident]
        if not layouts:
            return plain_table(name, chain(head, lines))
    layout = max(layouts, key=lambda layout: layout.likelihood, default=_ONE_COLUMN)
    if header_row is None and layout.agreement < 0.9 and _is_titled_column(head, layout.delimiter):
        layout = _ONE_COLUMN
    records = _records(name, chain(head, lines), layout, _uses_quoting(head, layout))
    return grid_table(name, records, expected, header_row=header_row)


def _layout(head: list[str], delimiter: str, expected: Collection[str]) -> _Layout | None:
    """How the lines look when split here, or None if that doesn't make two columns or more."""
    records = list(_CellSplitter(head, delimiter))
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
    headed = len(rows) > 2 and not padded and heads_values(rows[0], rows[1:])
    return _Layout(delimiter, width, False, agreement, padded, headed)


def _is_titled_column(head: list[str], delimiter: str) -> bool:
    """Whether one name stands below a title, so that the commas of the title and the texts are only punctuation."""
    records = list(_CellSplitter(head, _NO_DELIMITER))
    filled, rows = filled_rows(records)
    has_title = any(cell.strip() for _, cells in records[: min(filled, default=0)] for cell in cells)
    return has_title and delimiter not in rows[0][0]


def _uses_quoting(head: list[str], layout: _Layout) -> bool:
    """Many TSV files have no quoting at all. There, even a text wholly in quotes keeps them."""
    if layout.delimiter != "\t":
        return True
    splitter = _CellSplitter(head, layout.delimiter, layout.width)
    for _ in splitter:
        pass
    # A quote left open may only mean that the head ends inside a cell, so it proves nothing in a long file.
    cut_short = len(head) >= HEAD_ROWS and splitter.unclosed.count > 0
    return splitter.saw_needed_quoting or cut_short or not splitter.saw_literal_quote


def _records(name: str, lines: Iterable[str], layout: _Layout, quoting: bool) -> Iterator[Record]:
    splitter = _CellSplitter(lines, layout.delimiter, layout.width, quoting)
    for position, cells in splitter:
        yield position, [cell.lstrip(" ") for cell in cells] if layout.padded and cells else cells
    splitter.unclosed.warn(name, "opened a quote that never closes; it is read as part of the text")
    splitter.swallowing.warn(name, "had a quoted text whose lines look like rows; check for a stray quote")


class _CellSplitter:
    """Reads CSV quoting where it is well formed, and takes any other quote as part of the text.

    The csv module can't do this job: a stray quote makes it swallow rows, it can't go back and read them again, and
    its field size limit is process-wide.
    """

    def __init__(self, lines: Iterable[str], delimiter: str, width: int = 0, quoting: bool = True) -> None:
        self._lines = iter(lines)
        self._returned: deque[str] = deque()
        self._delimiter = delimiter
        self._width = width  # 0 while unknown
        self._quoting = quoting
        end = rf" *(?={re.escape(delimiter)}|\Z)"
        self._closing = re.compile('"' + end)
        self._backslashed = re.compile(r'((?:[^"\\]++|\\.)*+)"' + end)
        self._separator = re.compile(re.escape(delimiter) + r"(?! )")
        self._position = 0
        self._is_too_long = False  # the row being read
        self.saw_literal_quote = False
        self.saw_needed_quoting = False
        self.unclosed = Tally()
        self.swallowing = Tally()

    def __iter__(self) -> Iterator[Record]:
        while (line := self._next_line()) is not None:
            position, self._is_too_long = self._position, isinstance(line, LongLine)
            cells = self._split(line) if self._quoting and '"' in line else line.split(self._delimiter)
            yield position, [] if self._is_too_long else cells

    def _next_line(self) -> str | None:
        line = self._returned.popleft() if self._returned else next(self._lines, None)
        self._position += line is not None
        return line

    def _split(self, line: str) -> list[str]:
        cells: list[str] = []
        start = 0
        while start <= len(line):
            opening = _OPENING.match(line, start)
            quoted = self._quoted(line, opening.end()) if opening else None
            if quoted:
                cell, line, end = quoted
            else:
                end = line.find(self._delimiter, start)
                end = len(line) if end < 0 else end
                cell = line[start:end]
                self.saw_literal_quote |= '"' in cell
            cells.append(cell)
            start = end + 1
        return cells

    def _quoted(self, line: str, start: int) -> tuple[str, str, int] | None:
        """The quoted cell that starts here, the line that it ends in, and where. None if it isn't one."""
        stop = _end_of_inside(line, start)
        if stop == len(line):
            return self._quoted_lines(line, start)
        if closing := self._closing.match(line, stop):
            cell = line[start:stop]
            self.saw_needed_quoting |= '""' in cell or self._delimiter in cell
            return cell.replace('""', '"'), line, closing.end()
        if escaped := self._backslashed.match(line, start):  # as databases and R write it
            self.saw_needed_quoting = True
            return re.sub(r'\\(["\\])', r"\1", escaped[1]), line, escaped.end()
        return None

    def _quoted_lines(self, first: str, start: int) -> tuple[str, str, int] | None:
        position = self._position
        taken: list[str] = []
        size, stop, closing, is_too_long = len(first), 0, None, False
        while (line := self._next_line()) is not None:
            taken.append(line)
            size += len(line) + 1
            is_too_long |= isinstance(line, LongLine)
            stop = _end_of_inside(line, 0)
            if stop < len(line):
                closing = self._closing.match(line, stop)
                break
            if size > MAX_ROW_CHARS:
                widths = [text.count(self._delimiter) + 1 for text in taken if text]
                if widths.count(self._width) > len(widths) / 2:
                    break  # these are rows, after a stray quote
                self._is_too_long, taken, size = True, [], 0

        whole_rows = closing is not None and self._are_rows([first, *taken])
        # Texts hardly ever contain tabs, so in TSV those are two stray quotes with rows between them.
        if closing is None or (whole_rows and self._delimiter == "\t" and not self._is_one_cell([first, *taken])):
            self._returned.extendleft(reversed(taken))
            self._position = position
            self.unclosed.add(position)
            return None
        if whole_rows:
            self.swallowing.add(position)
        self._is_too_long |= is_too_long
        self.saw_needed_quoting = True
        cell = "\n".join([first[start:], *taken[:-1], taken[-1][:stop]])
        return cell.replace('""', '"'), taken[-1], closing.end()

    def _is_one_cell(self, lines: list[str]) -> bool:
        """Whether a text with tabs is likelier than rows between two stray quotes."""
        cells = zip(lines[0].split("\t"), lines[-1].split("\t"), strict=False)
        kinds = {is_value(one) + is_value(two) for one, two in cells if one and two}
        word_meets_number, numbers_line_up = 1 in kinds, 2 in kinds
        return self.saw_needed_quoting or word_meets_number or (len(lines) == 2 and not numbers_line_up)

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether each line would be a complete row if the quotes meant nothing."""
        if self._delimiter == "\t":
            widths = {line.count("\t") + 1 for line in lines if line}
        else:
            widths = {len(self._separator.findall(line)) + 1 for line in lines if line}
        return len(widths) == 1 and widths != {1} and self._width in (0, *widths)


def _end_of_inside(line: str, start: int) -> int:
    inside = _INSIDE.match(line, start)
    return inside.end() if inside else start
