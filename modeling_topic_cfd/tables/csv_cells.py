"""Text in a CSV file that no spreadsheet runs as a formula."""

import re
from typing import Any

# The apostrophe is among them so that removing one from the start of a cell always gives the text back.
# Spreadsheets may trim spaces first, and East Asian ones take the full-width signs too.
_FORMULA_START = re.compile(r"[\t\r']|[\s\u200b\ufeff]*[-=+@＝＋－＠]")
# A spreadsheet that expects semicolons, as a German one does, starts a new cell inside ours. ;-) is no formula.
_INNER_FORMULA = r"""'*[ \xa0\u3000"]*(?:[=＝]|[-+@＋－＠][-+@(\w])"""
_BEFORE_INNER_FORMULA = re.compile(rf"(?<=[;\t\r\n])(?={_INNER_FORMULA})")
_ADDED_APOSTROPHE = re.compile(rf"(?<=[;\t\r\n])'(?={_INNER_FORMULA})")


def as_csv_cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return ("'" if _FORMULA_START.match(value) else "") + _BEFORE_INNER_FORMULA.sub("'", value)


def from_csv_cell(cell: Any) -> Any:
    return _ADDED_APOSTROPHE.sub("", cell.removeprefix("'")) if isinstance(cell, str) else cell
