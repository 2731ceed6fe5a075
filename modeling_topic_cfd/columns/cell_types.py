"""The numbers and dates in a column that was read as text, as every column of a CSV file is."""

import re
from collections.abc import Iterable
from typing import Any

from .dates import clear_moment

MOST_DIGITS = 15  # that a spreadsheet keeps of a number
_MOST_FLOAT_DIGITS = 17  # that a program prints of a fraction
FIRST_YEAR = 1901  # Excel miscounts earlier days

# "007" and "+49" are codes.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.(\d+))?", re.ASCII)


class ColumnType:
    """Is shown every cell of a column, and then converts them: all its texts, or none."""

    def __init__(self) -> None:
        self._has_numbers = self._has_moments = self._has_words = self._has_padding = False
        self._decimals: set[int] = set()

    def see(self, cell: Any) -> None:
        if self._has_words or not isinstance(cell, str) or not cell:
            return
        number = _NUMBER.fullmatch(cell)
        if number and sum(map(str.isdigit, cell)) <= (_MOST_FLOAT_DIGITS if number[1] else MOST_DIGITS):
            decimals = number[1] or ""
            self._has_numbers = True
            self._has_padding |= decimals.endswith("0")
            self._decimals.add(len(decimals))
        elif (moment := clear_moment(cell)) and moment.year >= FIRST_YEAR:
            self._has_moments = True
        else:
            self._has_words = True

    def convert(self, cell: Any) -> Any:
        # 19.90 beside 5.25 is a price, but 1.10 beside 1.9 is a version.
        has_versions = self._has_padding and len(self._decimals) > 1
        if not isinstance(cell, str) or self._has_words or has_versions or self._has_numbers == self._has_moments:
            return cell
        if not cell:
            return None
        return clear_moment(cell) if self._has_moments else float(cell) if "." in cell else int(cell)


def typed(cells: Iterable[Any]) -> list[Any]:
    """For a column that fits in memory."""
    cells, column = list(cells), ColumnType()
    for cell in cells:
        column.see(cell)
    return list(map(column.convert, cells))
