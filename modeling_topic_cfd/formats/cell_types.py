"""The numbers and dates in a column that was read as text, as every column of a CSV file is."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any

MOST_DIGITS = 15  # that a spreadsheet keeps of a number
_FIRST_YEAR = 1901  # Excel miscounts earlier days

# "007" and "+49" are codes.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.(\d+))?", re.ASCII)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII)
# Unlike 03/04/2018, each of these is clear without the rest of its column.
_NAMED_DAYS = ("%d-%b-%y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")


class ColumnType:
    """Is shown every cell of a column, and then converts them: all its texts, or none."""

    def __init__(self) -> None:
        self._has_numbers = self._has_moments = self._has_words = self._has_padding = False
        self._decimals: set[int] = set()

    def see(self, cell: Any) -> None:
        if self._has_words or not isinstance(cell, str) or not cell:
            return
        if (number := _NUMBER.fullmatch(cell)) and sum(map(str.isdigit, cell)) <= MOST_DIGITS + 2 * bool(number[1]):
            decimals = number[1] or ""
            self._has_numbers = True
            self._has_padding |= decimals.endswith("0")
            self._decimals.add(len(decimals))
        elif _moment(cell):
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
        return _moment(cell) if self._has_moments else float(cell) if "." in cell else int(cell)


def typed(cells: Iterable[Any]) -> list[Any]:
    """For a column that fits in memory."""
    cells, column = list(cells), ColumnType()
    for cell in cells:
        column.see(cell)
    return list(map(column.convert, cells))


def _moment(text: str) -> datetime | None:
    """By the clock that it was written in, since a spreadsheet has no time zones."""
    try:
        moment = datetime.fromisoformat(text) if _MOMENT.fullmatch(text) else _named_day(text)
    except ValueError:
        return None
    return moment.replace(tzinfo=None) if moment and moment.year >= _FIRST_YEAR else None


@lru_cache(maxsize=10_000)  # strptime is slow, and days recur
def _named_day(text: str) -> datetime | None:
    for form in _NAMED_DAYS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None
