"""Rates as a table for the terminal."""

from collections.abc import Callable
from itertools import groupby

from ..columns.labels import label_of
from ..estimation.correction import POOLED
from ..estimation.rates import Rate
from .terminal import aligned, in_points, one_line, with_interval


def as_text(rates: list[Rate], label: str) -> str:
    blocks = []
    for unit, same_unit in groupby(rates, lambda rate: rate.unit):
        listed = list(same_unit)
        header = [f"{unit}s", label, "rate", "interval"]
        header += ["corrected", "interval", "labelled"] if listed[0].correction else []
        blocks.append(aligned(["", *header, ""], map(_cells, listed), left=(0, len(header) + 1)))
        if compared := [rate for rate in listed if rate.versus]:
            figures = ["difference", "corrected_difference"] if listed[0].correction else ["difference"]
            blocks.append(
                _figures_table(f"{unit}s, less {one_line(compared[0].versus or '')}", compared, figures, in_points)
            )
        if checked := [rate for rate in listed if rate.precision is not None or rate.recall is not None]:
            blocks.append(_figures_table(f"the detector, on {unit}s", checked, ["precision", "recall"], with_interval))
    return "\n\n".join(blocks)


def _name(rate: Rate) -> str:
    return one_line(f"{rate.by} = {label_of(rate.by, rate.group)}" if rate.by else rate.group)


def _cells(rate: Rate) -> list[str]:
    cells = [_name(rate), f"{rate.total:,}", f"{rate.found:,}", *with_interval(rate.rate, rate.low, rate.high)]
    if rate.correction:
        cells += [*with_interval(rate.corrected, rate.corrected_low, rate.corrected_high), f"{rate.labelled:,}"]
    remarks = {"small": rate.small, POOLED: rate.correction == POOLED}
    return [*cells, ", ".join(filter(remarks.get, remarks))]


def _figures_table(title: str, rates: list[Rate], figures: list[str], as_cells: Callable[..., list[str]]) -> str:
    header = [title, *(cell for name in figures for cell in (name.replace("_", " "), "interval"))]
    rows = ([_name(rate), *(cell for name in figures for cell in as_cells(*rate.estimate(name)))] for rate in rates)
    return aligned(header, rows, left=(0,))
