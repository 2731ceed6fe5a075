"""Markdown tables, whose bars, padding and rule under the header are no part of the data."""

import re
from collections.abc import Collection, Iterable, Sequence

from .header import grid_table
from .table import LongLine, Table

_RULE_CELL = re.compile(r":?-+:?")
_BAR = re.compile(r"(?<!\\)\|")
_MAX_TITLES = 2


def find_rule(head: Sequence[str]) -> int | None:
    """The index of the line `|---|---|`, if these lines are a table and not texts that quote one."""
    filled = [index for index, line in enumerate(head) if line.strip()]
    for index in filled[1 : _MAX_TITLES + 2]:
        if "--" in head[index] and all(map(_RULE_CELL.fullmatch, _cells(head[index]))):
            is_quoted = "".join(head[:index]).count('"') % 2
            has_bars = "|" in head[index - 1] and sum("|" in line for line in head) > len(filled) / 2
            return index if has_bars and not is_quoted else None
    return None


def markdown_table(name: str, lines: Iterable[str], header: str, rule: int, expected: Collection[str]) -> Table:
    records = (
        (index + 1, [] if isinstance(line, LongLine) else _cells(line))
        for index, line in enumerate(lines)
        if index != rule
    )
    return grid_table(name, records, [*expected, *filter(None, _cells(header))])


def _cells(line: str) -> list[str]:
    cells = _BAR.split(line.strip().removeprefix("|"))
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [cell.strip().replace("\\|", "|") for cell in cells]
