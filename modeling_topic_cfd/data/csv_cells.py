"""Text in a CSV file that no spreadsheet runs as a formula."""

from typing import Any

# The apostrophe is among them so that removing one from the start of a cell always gives the text back.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def as_csv_cell(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and value.startswith(_FORMULA_STARTS) else value


def from_csv_cell(cell: Any) -> Any:
    return cell[1:] if isinstance(cell, str) and cell.startswith("'") else cell
