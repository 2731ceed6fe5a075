"""The two sets of documents that are compared: periods, versions, platforms or products."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..columns.column import Column, Documents, folded
from ..columns.grouping import by_value, group_by
from ..columns.labels import MISSING, label_of, period_of
from ..columns.meaning import names_versions
from ..errors import InputError, listed
from .results import Side, Sides

_RANGE = ".."


def is_ordered(column: Column) -> bool:
    """Whether its values follow one another, so that a wish can rise over them."""
    return column.period is not None or names_versions(column.name)


def given_codes(column: Column) -> list[int]:
    return [code for code, value in enumerate(column.values) if value not in MISSING]


def halves(periods: Column) -> Sides | None:
    codes = given_codes(periods)
    middle = (len(codes) + 1) // 2
    return _sides(periods, codes[:middle], codes[middle:]) if len(codes) > 1 else None


def asked_sides(documents: Documents, wanted: Sequence[str], grouped: Sequence[Column]) -> Sides:
    """`wanted` has values, or ranges as in 1.0..1.4. One alone stands against all later values, or all others."""
    flag = f"--versus {','.join(wanted)}"
    # A value may have a comma of its own.
    readings = [wanted, *([wanted[0].split(",")] if len(wanted) == 1 and "," in wanted[0] else [])]
    for columns in _candidates(documents, readings[-1], grouped):
        found = [
            (column, codes)
            for column in columns
            for sides in readings
            if len(sides) <= 2 and all(codes := [_codes(column, side.strip()) for side in sides])
        ]
        if len({column.name for column, _ in found}) > 1:
            raise InputError(f"{flag} fits {listed(column.name for column, _ in found)}. Name one with --by.")
        for column, (first, *second) in found:
            others = [code for code in given_codes(column) if code not in first]
            later = [code for code in others if code > first[-1]] if is_ordered(column) else others
            if not (last := second[0] if second else later) or set(first) & set(last):
                raise InputError(f"{flag} leaves nothing to compare. Name two that don't overlap, the earlier first.")
            return _sides(column, first, last)
    values = f" {grouped[0].name!r} has {listed(grouped[0].values, 6)}." if grouped else ""
    raise InputError(
        f"{flag}: name one or two values of a column, as in 2024,2025 or iOS,Android or 1.0..1.4,2.0.{values}"
    )


def _candidates(documents: Documents, sides: Sequence[str], grouped: Sequence[Column]) -> Iterator[Sequence[Column]]:
    """The likeliest first. A column that nobody named is tried last."""
    yield grouped
    periods = {period_of(end.strip()) for side in sides for end in side.split(_RANGE)}
    period, problem = periods.pop() if len(periods) == 1 else None, None
    if period:
        try:
            yield [group_by(documents, period)]
        except InputError as error:
            problem = InputError(str(error).replace(f"--by {period}", "--versus"))
    yield [by_value(column) for column in documents.columns.values() if len(column.values) < len(column.codes)]
    if problem:
        raise problem


def _codes(column: Column, side: str) -> list[int]:
    """Empty if the column has no such value."""
    keys = list(map(folded, column.values))
    if folded(side) in keys:
        return [keys.index(folded(side))]
    first, _, last = (folded(end) for end in side.partition(_RANGE))
    if column.period and period_of(first.upper()) == period_of(last.upper()) == column.period:
        return [code for code in given_codes(column) if first <= keys[code] <= last]  # an end may have no documents
    is_range = is_ordered(column) and first in keys and last in keys
    return list(range(keys.index(first), keys.index(last) + 1)) if is_range else []


def _sides(column: Column, first: list[int], second: list[int]) -> Sides:
    sizes, ordered = np.bincount(column.codes), is_ordered(column)
    if ordered and second < first:  # so that rising always means with time
        first, second = second, first

    def side(codes: list[int]) -> Side:
        ends = dict.fromkeys(label_of(column.name, column.values[code]) for code in (codes[0], codes[-1]))
        name = " to ".join(ends) if ordered or len(codes) == 1 else "All the rest"
        return Side(name, codes, int(sizes[codes].sum()))

    return Sides(column, ordered, side(first), side(second))
