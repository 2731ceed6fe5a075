"""Dates as exports write them, and the periods that they fall in. A column is read in one way throughout."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache, lru_cache
from statistics import median_low, mode
from typing import NamedTuple

from babel.dates import get_month_names

# From the finest to the coarsest.
PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: f"{day.year}-{day.month:02}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}

_LANGUAGES = ("en", "de", "de_AT", "fr", "es", "pt", "it", "nl", "sv", "da", "pl", "tr", "ru")
_LONGEST = 100
_TIME = re.compile(
    r"(?::(?=\d\d:\d\d:)|(?<![\d:]))\d\d?:\d\d[\d:.]*( ?[ap]m\b)?( ?[-+]\d\d:?\d\d| [a-z]{1,3}t\b| utc\b)?"
)
# Such as "Thu" or "Posted on", but not the "v" of a version.
_WORDS_BEFORE = re.compile(r"^(?!v\D{0,7}\d+\.)\D*[^\da-z.-](?=\d+[-/.年년] ?\d+[-/.月월] ?\d)")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0")  # as pandas writes a column that has gaps

_YEAR = r"(?P<year>(?:1[89]|2\d)\d\d)"
_MONTH, _DAY = r"(?P<month>\d\d?)", r"(?P<day>\d\d?)"
_NAME = r"(?<![^\W\d])(?P<name>[^\W\d]{3,})\.?"
_ORDINAL = r"(?:st|nd|rd|th|er|o|\.)?"
_GAP = r"(?: de | del | of |[-/, ]*)"
# Tried in turn, anywhere in a value: "Reviewed in Canada on March 21, 2024".
_FORMS = [
    re.compile(form)
    for form in (
        rf"^(?P<year>[1-9]\d{{3}})[-/.年년] ?{_MONTH}[-/.月월] ?{_DAY}(?!\d)",
        rf"^{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:[t _]?\d{{6}}z?)?$",
        rf"^{_MONTH} {_DAY}, {_YEAR}$",
        rf"^{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}(?!\d)",
        rf"{_NAME}[-/ ]{_DAY}{_ORDINAL}[-/, ]+{_YEAR}(?!\d)",
        rf"(?<!\d){_DAY}{_ORDINAL}{_GAP}{_NAME}{_GAP}(?P<year>\d{{4}}|\d\d)(?!\d)",
        rf"^{_NAME} {_DAY}{_ORDINAL}, '?(?P<year>\d\d)(?!\d)",
        rf"^{_YEAR}(?:[-/m]|[年년] ?|(?=\d\d$)){_MONTH}[月월]?$",
        rf"^{_MONTH}[-/.]{_YEAR}$",
        rf"^\D*?{_NAME}{_GAP}{_YEAR}$",
        rf"^{_NAME}(?:[-/]| ?')(?P<year>\d\d)$",
        rf"^{_YEAR}[-/ ]{_NAME}$",
        rf"^{_YEAR}[-/ ]?q(?P<quarter>[1-4])$",
        rf"^q(?P<quarter>[1-4])[-/ ]?{_YEAR}$",
        rf"^{_YEAR}年?$",
    )
]
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d.])")
_ALL_SHORT = re.compile(r"(\d\d)[-/.] ?(\d\d?)[-/.] ?(\d\d?)(?!\d)")
_SHORT_YEAR_OR_DAY = re.compile(r"\d\d([-/.]) ?\d\d?\1 ?(?:[0-2]\d|3[01])(?!\d)")
_NAME_AND_YEAR_OR_DAY = re.compile(rf"{_NAME}[-/](?P<number>[0-2]\d|3[01])$")

_NUMBER = re.compile(r"(-?\d{5,19})(?:[.,]\d+)?|/date\((-?\d+)[-+\d]*\)/")
_RECENT_UNIX_TIME = re.compile(r"(1\d{9})(?:\d{3})*")  # 2001 to 2033, in seconds or their thousandths
_SERIALS = range(20_000, 60_000)  # Excel's days from 1954 to 2064
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)
_LAST_YEAR = 2068
_FAR_DAYS = 3 * 365


class Dates(NamedTuple):
    days: list[date | None]  # for each value; a month or a year is its first day
    finest: str  # the finest of `PERIODS` that all of them show
    is_ambiguous: bool  # whether nothing shows if 03/04/2024 is in March or April, which leaves the year

    @property
    def periods(self) -> list[str]:
        """Those that the dates can be grouped by."""
        return list(PERIODS)[list(PERIODS).index(self.finest) :]


def parse_dates(values: Sequence[str]) -> Dates:
    plain = list(map(_without_time, values))
    texts = list(dict.fromkeys(plain))
    if _has_days_without_years(texts):
        return Dates([None] * len(values), "day", False)
    prefix = "20" if _has_short_years_first(texts) else ""
    month_first, is_ambiguous = _order([] if prefix else texts)
    usual_number = median_low([abs(number) for text in texts if (number := _number(text))] or [0])

    def parse(text: str) -> tuple[date, str] | None:
        with suppress(ValueError, OverflowError):
            if prefix and _ALL_SHORT.match(text):
                return _written(prefix + text)
            if match := _YEAR_LAST.match(text):
                return _year_last(match, month_first), "day"
            number = _number(text)
            return _counted(number, usual_number) if number else _written(text)
        return None

    found = dict(zip(texts, map(parse, texts), strict=True))
    placeholders = _placeholders({entry[0] for entry in found.values() if entry and entry[1] == "day"})
    found = {text: None if entry and entry[0] in placeholders else entry for text, entry in found.items()}
    periods = [entry[1] for text in plain if (entry := found[text])]
    finest = mode(periods or ["day"])
    # A bare year among days is in no month.
    usable = list(PERIODS)[: list(PERIODS).index(finest) + 1]
    days = [entry[0] if (entry := found[text]) and entry[1] in usable else None for text in plain]
    return Dates(days, "year" if is_ambiguous else finest, is_ambiguous)


@lru_cache(maxsize=10_000)  # days recur
def clear_moment(text: str) -> datetime | None:
    """Of a text that is nothing but a date, and unlike 03/04/2018 is clear without the rest of its column."""
    with suppress(ValueError):
        if _ISO_MOMENT.fullmatch(text):
            return datetime.fromisoformat(text).replace(tzinfo=None)  # a spreadsheet has no time zones
        named_days = (form for form in _FORMS if {"name", "day"} <= form.groupindex.keys())
        if any(form.fullmatch(text.casefold()) for form in named_days) and (found := _written(text.casefold())):
            return datetime.combine(found[0], time())
    return None


def has_uncertain_year(value: str) -> bool:
    """Whether the digits taken for the year could be the day, as in Mar-21 and 24.03.21."""
    text = _without_time(value)
    return bool(_SHORT_YEAR_OR_DAY.match(text) or _NAME_AND_YEAR_OR_DAY.match(text))


def _without_time(value: str) -> str:
    text = _TIME.sub(" ", unicodedata.normalize("NFKC", value[:_LONGEST]).casefold())
    text = _WORDS_BEFORE.sub("", " ".join(text.split()))
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(text)) else text


def _placeholders(days: set[date]) -> set[date]:
    """What programs write for "unknown" and "never": the first or last day of their calendar, far from the others."""
    ordinals = sorted(map(date.toordinal, days))

    def is_alone(day: date) -> bool:
        near = ordinals[bisect(ordinals, day.toordinal() - _FAR_DAYS) : bisect(ordinals, day.toordinal() + _FAR_DAYS)]
        return near[-1] - near[0] <= 2  # time zones move it

    turns = (day for day in days if (day.month, day.day) in ((12, 30), (12, 31), (1, 1)) and not 2000 < day.year < 2038)
    return {day for day in days if day.year > _LAST_YEAR or day == date(2038, 1, 19)} | set(filter(is_alone, turns))


def _has_days_without_years(texts: Sequence[str]) -> bool:
    """Mar-21 is a month, unless the numbers of its column run through a month's days."""
    numbers = {int(match["number"]) for text in texts if (match := _NAME_AND_YEAR_OR_DAY.match(text))}
    return bool(numbers) and min(numbers) < 15 and max(numbers) >= 30


def _has_short_years_first(texts: Sequence[str]) -> bool:
    """24/03/21 is common in Japan and Korea. In a column of dates the years vary less than the days."""
    fields = [tuple(map(int, match.groups())) for text in texts if (match := _ALL_SHORT.match(text))]
    if not fields:
        return False
    first, middle, last = zip(*fields, strict=True)
    return min(first) > 12 >= max(middle) and max(first) - min(first) < max(last) - min(last)


def _order(texts: Sequence[str]) -> tuple[set[str], bool]:
    """The separators with which the month comes first, and whether that is open. With dots the day usually does."""
    pairs = {(int(match[1]), int(match[3]), match[2]) for text in texts if (match := _YEAR_LAST.match(text))}
    month_first, is_ambiguous = set[str](), False
    for separators, needs_proof in (("/-", True), (".", False)):
        own = [pair for pair in pairs if pair[2] in separators]
        shows_day, shows_month = any(first > 12 for first, _, _ in own), any(second > 12 for _, second, _ in own)
        if shows_month and not shows_day:
            month_first.update(separators)
        elif shows_day == shows_month and (needs_proof or shows_day):
            is_ambiguous |= any(first != second for first, second, _ in own)
    return month_first, is_ambiguous


def _year_last(match: re.Match[str], month_first: set[str]) -> date:
    day, month = int(match[1]), int(match[3])
    if match[2] in month_first or month > 12:  # in a column with both orders, the year is still right
        day, month = month, day
    return date(_full_year(match[4]), month, day)


def _written(text: str) -> tuple[date, str] | None:
    """The date, and the finest period that it shows."""
    for match in (match for form in _FORMS for match in form.finditer(text)):
        parts = match.groupdict()
        if "name" in parts and parts["name"] not in _months():
            continue
        year = _full_year(parts["year"])
        if "quarter" in parts:
            return date(year, 3 * int(parts["quarter"]) - 2, 1), "quarter"
        if "name" not in parts and "month" not in parts:
            return date(year, 1, 1), "year"
        month = _months()[parts["name"]] if "name" in parts else int(parts["month"])
        return date(year, month, int(parts.get("day", 1))), "day" if "day" in parts else "month"
    return None


def _full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) > 2 else year + (2000 if year < 69 else 1900)


@cache
def _months() -> dict[str, int]:
    names = {
        name.casefold().rstrip("."): number
        for language in reversed(_LANGUAGES)
        for width, context in (("wide", "format"), ("wide", "stand-alone"), ("abbreviated", "format"))
        for number, name in get_month_names(width, context, language).items()  # type: ignore[arg-type]
    }
    return {"mär": 3, "mrz": 3} | names  # as Excel shortens März


def _number(text: str) -> int | None:
    """A count of days or seconds, unlike 202403 and 20240321."""
    match = _NUMBER.fullmatch(text)
    is_written = match and len(text) in (6, 8, 14) and text.isdigit() and text.startswith(("19", "20"))
    return int(match[1] or match[2]) if match and not is_written else None


def _counted(number: int, usual: int) -> tuple[date, str] | None:
    """The column's usual size tells the unit, which a time near 1970 doesn't show by itself."""
    if recent := _RECENT_UNIX_TIME.fullmatch(str(number)):
        return _UNIX_EPOCH + timedelta(seconds=int(recent[1])), "day"
    if number in _SERIALS and usual in _SERIALS:
        return _EXCEL_EPOCH + timedelta(days=number), "day"
    for per_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= usual // per_second < 4 * 10**9 and number not in _SERIALS:
            return _UNIX_EPOCH + timedelta(seconds=number // per_second), "day"
    return None
