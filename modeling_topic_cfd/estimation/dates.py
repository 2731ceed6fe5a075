"""Dates as exports write them, and the periods that they fall in."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, timedelta

PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: f"{day.year}-{day.month:02}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.]|年)(\d\d?)(?:[-/.]|月)(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d.])")
_ALL_SHORT = re.compile(r"(\d\d)[-/](\d\d?)[-/](\d\d?)(?!\d)")
_DAY_THEN_NAME = re.compile(
    r"(?<!\d)(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?P<month>[^\W\d]{3,})\.?,?[ -](?P<year>\d{4})"
)
_NAME_THEN_DAY = re.compile(r"(?P<month>[^\W\d]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? (?P<year>\d{4})")
_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})?")  # seconds or milliseconds, 2001 to 2033
_MONTH_NAMES = "jan/jän feb mar/mär apr may/mai jun jul aug sep oct/okt nov dec/dez"
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES.split(), 1) for name in names.split("/")}
_LONGEST = 80


def parse_dates(values: Sequence[str]) -> tuple[list[date | None], bool]:
    """A date or None for each value, and whether the column leaves open if 03/04/2024 is in March or April."""
    texts = [unicodedata.normalize("NFKC", value[:_LONGEST]) for value in values]
    if _has_short_years_first(texts):
        texts = [f"20{text}" if _ALL_SHORT.match(text) else text for text in texts]
    pairs = {(int(match[1]), int(match[3])) for text in texts if (match := _YEAR_LAST.match(text)) and match[2] != "."}
    day_first, month_first = (any(pair[place] > 12 for pair in pairs) for place in (0, 1))
    is_ambiguous = day_first == month_first and any(first != second for first, second in pairs)
    return [_parse(text, month_first) for text in texts], is_ambiguous


def _has_short_years_first(texts: Sequence[str]) -> bool:
    """24/03/21 is common in Japan. In a column of dates the years vary less than the days."""
    fields = [tuple(map(int, match.groups())) for text in texts if (match := _ALL_SHORT.match(text))]
    if not fields:
        return False
    first, middle, last = zip(*fields, strict=True)
    return min(first) > 12 >= max(middle) and max(first) - min(first) < max(last) - min(last)


def _parse(text: str, month_first: bool) -> date | None:
    with suppress(ValueError, KeyError):
        if match := _YEAR_FIRST.match(text):
            return date(*map(int, match.groups()))
        if match := _YEAR_LAST.match(text):
            day, month, year = int(match[1]), int(match[3]), int(match[4])
            if match[2] != "." and day <= 12 and (month_first or month > 12):
                day, month = month, day
            return date(year if year >= 100 else year + (2000 if year < 69 else 1900), month, day)
        if match := _DAY_THEN_NAME.search(text) or _NAME_THEN_DAY.search(text):
            return date(int(match["year"]), _MONTHS[match["month"][:3].lower()], int(match["day"]))
        if match := _UNIX_TIME.fullmatch(text):
            return date(1970, 1, 1) + timedelta(seconds=int(match[1]))
    return None
