"""Split delimited lines into cells.

The csv module can't do this job: a stray quote makes it swallow rows, it can't go back and read them again, and
its field size limit is process-wide.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from modeling_topic_cfd.data.grid import Record
from modeling_topic_cfd.data.table import MAX_ROW_CHARS, Tally

NO_DELIMITER = "\n"  # never inside a line, so every line is one cell

_INSIDE = re.compile(r'(?:[^"]++|"")*+')
_OPENING = re.compile(r' *"')


class CellSplitter:
    """Reads CSV quoting where it is well formed, and takes any other quote as part of the text."""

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
        self.saw_literal_quote = False
        self.saw_needed_quoting = False
        self.unclosed = Tally()
        self.swallowing = Tally()

    def __iter__(self) -> Iterator[Record]:
        while (line := self._next_line()) is not None:
            position = self._position
            yield position, self._split(line) if self._quoting and '"' in line else line.split(self._delimiter)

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
        size, stop, closing = len(first), 0, None
        while size <= MAX_ROW_CHARS and (line := self._next_line()) is not None:
            taken.append(line)
            size += len(line) + 1
            stop = _end_of_inside(line, 0)
            if stop < len(line):
                closing = self._closing.match(line, stop)
                break

        whole_rows = closing is not None and self._are_rows([first, *taken])
        # Texts hardly ever contain tabs, so in TSV those are two stray quotes with rows between them.
        if closing is None or (whole_rows and self._delimiter == "\t"):
            self._returned.extendleft(reversed(taken))
            self._position = position
            self.unclosed.add(position)
            return None
        if whole_rows:
            self.swallowing.add(position)
        self.saw_needed_quoting = True
        cell = "\n".join([first[start:], *taken[:-1], taken[-1][:stop]])
        return cell.replace('""', '"'), taken[-1], closing.end()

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
