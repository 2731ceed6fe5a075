"""Figures and users' text, laid out for a terminal."""

import io
from collections.abc import Container, Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..errors import printable
from ..estimation.rates import percent

_LINE_WIDTH = 1000  # so that no cell is wrapped


def one_line(value: str, widest: int = 48) -> str:
    text = printable(value)
    return text if len(text) <= widest else text[: widest - 3] + "..."


def with_interval(value: float | None, low: float | None, high: float | None) -> list[str]:
    if value is None or low is None or high is None:
        return ["-", "-"]
    return [percent(value), f"{percent(low, high)} to {percent(high)}"]


def in_points(value: float | None, low: float | None, high: float | None) -> list[str]:
    if value is None or low is None or high is None:
        return ["-", "-"]
    digits = 1 if high - low >= 0.01 else 2
    value_text, low_text, high_text = (f"{100 * share:+.{digits}f}" for share in (value, low, high))
    return [value_text, f"{low_text} to {high_text}"]


def aligned(header: Sequence[str], rows: Iterable[Sequence[str]], left: Container[int]) -> str:
    """`left` has the positions of the columns of text. As `Text`, a user's value is never taken for markup."""
    columns = (Column(Text(title), justify="left" if place in left else "right") for place, title in enumerate(header))
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(Text, row))
    text = io.StringIO()
    Console(file=text, width=_LINE_WIDTH, color_system=None, force_jupyter=False).print(table)
    return "\n".join(map(str.rstrip, text.getvalue().splitlines()))
