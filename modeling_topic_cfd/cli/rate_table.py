"""Rates as a table for the terminal."""

import unicodedata
from itertools import groupby

from ..estimation.correction import POOLED
from ..estimation.rates import Rate, percent

_WIDEST_GROUP = 48


def as_text(rates: list[Rate], label: str) -> str:
    blocks = []
    for unit, same_unit in groupby(rates, lambda rate: rate.unit):
        listed = list(same_unit)
        header = ["", f"{unit}s", label, "rate", "interval"]
        header += ["corrected", "interval", "labelled"] if listed[0].correction else []
        blocks.append(_aligned([[*header, ""], *map(_cells, listed)]))
    return "\n\n".join(blocks)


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
