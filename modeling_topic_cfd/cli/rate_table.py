"""Rates as a table for the terminal."""

from itertools import groupby

from ..estimation.correction import POOLED
from ..estimation.rates import Rate
from .terminal import aligned, one_line, with_interval


def as_text(rates: list[Rate], label: str) -> str:
    blocks = []
    for unit, same_unit in groupby(rates, lambda rate: rate.unit):
        listed = list(same_unit)
        header = [f"{unit}s", label, "rate", "interval"]
        header += ["corrected", "interval", "labelled"] if listed[0].correction else []
        blocks.append(aligned(["", *header, ""], map(_cells, listed), left=(0, len(header) + 1)))
    return "\n\n".join(blocks)


def _cells(rate: Rate) -> list[str]:
    name = one_line(f"{rate.by} = {rate.group}" if rate.by else rate.group)
    cells = [name, f"{rate.total:,}", f"{rate.found:,}", *with_interval(rate.rate, rate.low, rate.high)]
    if rate.correction:
        cells += [*with_interval(rate.corrected, rate.corrected_low, rate.corrected_high), f"{rate.labelled:,}"]
    return [*cells, ", ".join(["small"] * rate.small + [POOLED] * (rate.correction == POOLED))]
