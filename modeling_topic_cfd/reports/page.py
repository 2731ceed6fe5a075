"""One self-contained HTML page from a template, and the places of the marks in its SVG charts."""

import base64
import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from .. import __version__
from ..columns.labels import label_of
from ..errors import counted
from ..estimation.rates import percent
from .sentence_parts import shortened

TEMPLATES = Path(__file__).parent / "templates"

WIDTH, HEIGHT = 300, 150  # of the area inside the axes
_MOST_POINTS = 500
_MOST_DOTS = 30
_TICKS_WANTED = 4

Point = tuple[float, float]


def render(template: str, script: str = "", **values: Any) -> str:
    """Every value is escaped. Besides, the page's policy lets only its own script run, and nothing load."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format} | {
        function.__name__: function for function in (percent, counted, shortened, label_of)
    }
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template(template).render(
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
        plot={"width": WIDTH, "height": HEIGHT},
        **values,
    )


@dataclass(frozen=True)
class Axis:
    """From one round number to another."""

    ticks: list[float]

    @classmethod
    def covering(cls, low: float, high: float) -> "Axis":
        if math.isclose(low, high):
            low, high = min(0, 2 * low), max(0, 2 * high) if high else 1
        rough = (high - low) / _TICKS_WANTED
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough * 0.8)
        first, last = math.floor(round(low / step, 6)), math.ceil(round(high / step, 6))
        return cls([number * step for number in range(first, last + 1)])

    def place(self, value: float, length: float = 100) -> float:
        return round(length * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)


@dataclass(frozen=True)
class LineChart:
    title: str
    caption: str
    x_name: str
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    line: list[Point]
    dots: list[Point]


def line_chart(
    title: str,
    caption: str,
    x_name: str,
    points: Sequence[Point],
    shares: bool = False,
    dots: Sequence[Point] | None = None,
) -> LineChart:
    """With `shares`, both axes run from 0 to 1. By default a short line has a dot at every point."""
    xs, ys = zip(*points, strict=True)
    x_axis = Axis.covering(0, 1 if shares else max(xs))
    y_axis = Axis.covering(0, 1) if shares else Axis.covering(min(ys), max(ys))

    def placed(values: Sequence[Point]) -> list[Point]:
        return [(x_axis.place(x, WIDTH), round(HEIGHT - y_axis.place(y, HEIGHT), 2)) for x, y in values]

    if dots is None:
        dots = points if len(points) <= _MOST_DOTS else []
    return LineChart(
        title,
        caption,
        x_name,
        [(x_axis.place(tick, WIDTH), _tick_text(tick)) for tick in x_axis.ticks],
        [(HEIGHT - y_axis.place(tick, HEIGHT), _tick_text(tick)) for tick in y_axis.ticks],
        placed(_thinned(points)),
        placed(dots),
    )


def _tick_text(tick: float) -> str:
    return f"{tick:,.6g}".replace("-", "−")


def _thinned(points: Sequence[Point]) -> Sequence[Point]:
    """Of each run of neighbours the lowest and the highest, so that a spike stays visible."""
    if len(points) <= _MOST_POINTS:
        return points
    heights = np.array([y for _, y in points])
    runs = np.array_split(np.arange(len(points)), _MOST_POINTS // 2)
    kept = {0, len(points) - 1} | {run[pick(heights[run])] for run in runs for pick in (np.argmin, np.argmax)}
    return [points[index] for index in sorted(kept)]
