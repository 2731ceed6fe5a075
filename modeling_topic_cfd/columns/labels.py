"""A group's value in plain words, and periods on a true time axis."""

import calendar
import re
from collections.abc import Sequence
from datetime import date, timedelta

from ..text.language import UNDETERMINED, language_name
from .column import DETECTED_LANGUAGE
from .dates import PERIODS
from .grouping import EMPTY, NO_DATE, OTHER

MISSING = {EMPTY: "Not given", NO_DATE: "No date", OTHER: "Rare languages"}

_PERIOD = re.compile(r"([1-9]\d{3})(?:-W(?P<week>\d\d)|-Q(?P<quarter>[1-4])|-(?P<month>\d\d)(?:-(?P<day>\d\d))?)?")


def label_of(column: str, value: str) -> str:
    """`column` is a column's name, which for periods ends in theirs, as in "date:month"."""
    if value in MISSING:
        return MISSING[value]
    if column == DETECTED_LANGUAGE:
        return "Language unclear" if value == UNDETERMINED else language_name(value)
    return period_name(value) if ":" in column and column.rpartition(":")[2] in PERIODS else value


def period_name(value: str) -> str:
    """2025-04 as Apr 2025, 2025-Q2 as Q2 2025, and 2025-W15 as Week of 7 Apr 2025."""
    if not (period := period_of(value)) or period == "year":
        return value
    day = first_day(value)
    month = f"{calendar.month_abbr[day.month]} {day.year}"
    names = {"quarter": f"{value[-2:]} {day.year}", "week": f"Week of {day.day} {month}", "day": f"{day.day} {month}"}
    return names.get(period, month)


def period_of(value: str) -> str | None:
    """Such as "month" for 2025-04."""
    try:
        first_day(value)
    except ValueError:
        return None
    return _PERIOD.fullmatch(value).lastgroup or "year"  # type: ignore[union-attr]


def first_day(value: str) -> date:
    if not (match := _PERIOD.fullmatch(value)):
        raise ValueError(f"{value} is no period")
    if match["week"]:
        return date.fromisocalendar(int(match[1]), int(match["week"]), 1)
    month = 3 * int(match["quarter"]) - 2 if match["quarter"] else int(match["month"] or 1)
    return date(int(match[1]), month, int(match["day"] or 1))


def time_axis(periods: Sequence[str]) -> list[str]:
    """Those in order, and every one that they leave out."""
    if not periods:
        return []
    first, last = first_day(periods[0]), first_day(periods[-1])
    days = (first + timedelta(step) for step in range((last - first).days + 1))
    return list(dict.fromkeys(map(PERIODS[str(period_of(periods[0]))], days)))
