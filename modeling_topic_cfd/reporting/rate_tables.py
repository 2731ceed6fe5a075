"""Rates as a table to read, or as a file to compute with."""

import csv
import io
import json
import unicodedata
from collections.abc import Iterable
from dataclasses import fields
from itertools import groupby
from pathlib import Path

from ..data.csv_cells import as_csv_cell
from ..errors import InputError
from .correction import POOLED
from .files import check_output, write_whole
from .rates import Rate, percent

_FIELDS = [field.name for field in fields(Rate)]
_WIDEST_GROUP = 48


def as_text(rates: list[Rate], label: str) -> str:
    blocks = []
    for unit, same_unit in groupby(rates, lambda rate: rate.unit):
        listed = list(same_unit)
        header = ["", f"{unit}s", label, "rate", "interval"]
        header += ["corrected", "interval", "labelled"] if listed[0].correction else []
        blocks.append(_aligned([[*header, ""], *map(_cells, listed)]))
    return "\n\n".join(blocks)


def check_rates_file(path: Path, inputs: Iterable[Path]) -> None:
    """Earlier rates may be replaced. Anything else could be a labelled sample."""
    check_output(path, (".csv", ".jsonl"), inputs)
    if path.exists():
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(20)
        if start and not start.startswith(("unit,by,", '{"unit": ')):
            raise InputError(f"--output {path} holds something other than rates. Name another, or delete it first.")


def write_rates(rates: list[Rate], path: Path) -> None:
    text = io.StringIO()
    if path.suffix.lower() == ".csv":
        csv.writer(text).writerows([_FIELDS, *(map(as_csv_cell, vars(rate).values()) for rate in rates)])
    else:
        text.writelines(json.dumps(vars(rate), ensure_ascii=False) + "\n" for rate in rates)
    write_whole(path, text.getvalue())


def _cells(rate: Rate) -> list[str]:
    # Line breaks and escape codes in a user's value must not reach the terminal.
    name = "".join(char if char.isprintable() else " " for char in f"{rate.by} = {rate.group}" if rate.by) or rate.group
    name = name if len(name) <= _WIDEST_GROUP else name[: _WIDEST_GROUP - 3] + "..."
    cells = [name, f"{rate.total:,}", f"{rate.found:,}", *_with_interval(rate.rate, rate.low, rate.high)]
    if rate.correction:
        cells += [*_with_interval(rate.corrected, rate.corrected_low, rate.corrected_high), f"{rate.labelled:,}"]
    return [*cells, ", ".join(["small"] * rate.small + [POOLED] * (rate.correction == POOLED))]


def _with_interval(value: float | None, low: float | None, high: float | None) -> list[str]:
    if value is None or low is None or high is None:
        return ["-", "-"]
    return [percent(value), f"{percent(low, high)} to {percent(high)}"]


def _aligned(rows: list[list[str]]) -> str:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def line(row: list[str]) -> str:
        first, *numbers, _ = (" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        middle = (padding + cell for padding, cell in zip(numbers, row[1:-1], strict=True))
        return "  ".join([row[0] + first, *middle, row[-1]]).rstrip()

    return "\n".join(map(line, rows))


def _width(text: str) -> int:
    """In a terminal, where a Japanese character takes two cells."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
