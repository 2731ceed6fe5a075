"""Rates as a table for the terminal."""

import io
from itertools import groupby

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..estimation.correction import POOLED
from ..estimation.rates import Rate, percent

_WIDEST_GROUP = 48
_LINE_WIDTH = 1000  # so that no cell is wrapped


def as_text(rates: list[Rate], label: str) -> str:
    blocks = []
    for unit, same_unit in groupby(rates, lambda rate: rate.unit):
        listed = list(same_unit)
        header = [f"{unit}s", label, "rate", "interval"]
        header += ["corrected", "interval", "labelled"] if listed[0].correction else []
        blocks.append(_table(header, listed))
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


def _table(header: list[str], rates: list[Rate]) -> str:
    """As `Text`, a user's value is never taken for markup."""
    numbers = (Column(Text(title), justify="right") for title in header)
    table = Table(Column(), *numbers, Column(), box=None, pad_edge=False)
    for rate in rates:
        table.add_row(*map(Text, _cells(rate)))
    text = io.StringIO()
    Console(file=text, width=_LINE_WIDTH, color_system=None, force_jupyter=False).print(table)
    return "\n".join(map(str.rstrip, text.getvalue().splitlines()))
