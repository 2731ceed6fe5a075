"""The numbers and dates in a column that was read as text, as every column of a CSV file is."""

import re
from collections.abc import Iterable
from typing import Any

from ..tables.columns import name_words
from .dates import clear_moment
from .meaning import names_codes, names_dates, names_versions

MOST_DIGITS = 15  # that a spreadsheet keeps of a number
_MOST_FLOAT_DIGITS = 17  # that a program prints of a fraction
_CODE_DIGITS, _ID_DIGITS = 10, 12  # from which a whole number is an id, with a code's name and without
FIRST_YEAR = 1901  # Excel miscounts earlier days

# "007" and "+49" are codes.
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.(\d+))?", re.ASCII)
_AMOUNT = re.compile("price|cost|amount|total|revenue|rating|score|stars|weight|preis|betrag|prix|precio|価格")


class ColumnType:
    """Is shown every cell of a column, and then converts them: all its texts, or none."""

    def __init__(self, name: str) -> None:
        self._has_numbers = self._has_moments = self._has_long_ids = False
        self._is_text = names_versions(name)
        self._is_amount = any(map(_AMOUNT.search, name_words(name)))
        self._id_digits = _CODE_DIGITS if names_codes(name) else _ID_DIGITS
        if self._is_amount or names_dates(name):
            self._id_digits = MOST_DIGITS + 1

    def see(self, cell: Any) -> None:
        self._has_long_ids |= type(cell) is int and abs(cell) >= 10**MOST_DIGITS
        if self._is_text or not isinstance(cell, str) or not cell:
            return
        if self._is_number(cell):
            self._has_numbers = True
        elif (moment := clear_moment(cell)) and moment.year >= FIRST_YEAR:
            self._has_moments = True
        else:
            self._is_text = True

    def convert(self, cell: Any) -> Any:
        if self._has_long_ids and type(cell) is int:
            return str(cell)  # beside a missing value, pandas would round it
        if not isinstance(cell, str) or self._is_text or self._has_numbers == self._has_moments:
            return cell
        if not cell:
            return None
        return clear_moment(cell) if self._has_moments else float(cell) if "." in cell else int(cell)

    def _is_number(self, cell: str) -> bool:
        """19.90 is one as a price. Elsewhere a last zero may matter, as in version 1.10."""
        number, digits = _NUMBER.fullmatch(cell), sum(map(str.isdigit, cell))
        if not number or not number[1]:
            return bool(number) and digits < self._id_digits
        return digits <= _MOST_FLOAT_DIGITS and (self._is_amount or number[1] == "0" or not number[1].endswith("0"))


def typed(name: str, cells: Iterable[Any]) -> list[Any]:
    """For a column that fits in memory."""
    cells, column = list(cells), ColumnType(name)
    for cell in cells:
        column.see(cell)
    return list(map(column.convert, cells))
