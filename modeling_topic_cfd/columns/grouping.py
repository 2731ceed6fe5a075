"""Documents in groups: by the values of a column, by periods, or by languages."""

import html
import re
import unicodedata
from collections.abc import Sequence
from logging import WARNING

import numpy as np

from ..errors import InputError, counted, listed
from ..text.language import UNDETERMINED
from .column import DETECTED_LANGUAGE, Column, Documents, folded
from .dates import PERIODS, Dates, has_uncertain_year, parse_dates
from .lookup import LANGUAGE, find_column, named_column
from .meaning import PROBED_VALUES, names_versions
from .timeline import date_column

EMPTY, NO_DATE, OTHER = "(empty)", "(no date)", "(other)"
FEW_VALUES = 30
_LEAST_MEAN_DOCUMENTS = 20  # of a period that is chosen unasked
_LEAST_MONTHS = 4  # that show a trend
# Mistakes of identification would otherwise be dozens of tiny groups, each with a claim on a sample.
_LEAST_LANGUAGE_SHARE = 0.01


def group_by(documents: Documents, wanted: str) -> Column:
    """`wanted` is a column, or a column of dates and a period: "date:month". The documents' own needs no name."""
    if wanted in PERIODS and not find_column(documents, wanted):
        if (dated := date_column(documents)) is None:
            raise InputError(f"--by {wanted} needs the column of dates. Name it with --date, or as in date:{wanted}.")
        wanted = f"{dated.name}:{wanted}"
    name, _, period = wanted.rpartition(":")
    if not name or find_column(documents, wanted):
        column = named_column(documents, wanted, "--by")
        if column.name == DETECTED_LANGUAGE and documents.has_detected_language:
            is_rare = np.bincount(column.codes) < _LEAST_LANGUAGE_SHARE * len(column.codes)
            codes = [OTHER if rare else value or EMPTY for value, rare in zip(column.values, is_rare, strict=True)]
            return _sorted(column.name, column.codes, codes)
        return by_value(column)
    column = named_column(documents, name, "--by")
    if period not in PERIODS:
        raise InputError(f"--by {wanted}: the period must be one of {', '.join(PERIODS)}.")
    dates = parse_dates(column.values)
    if not any(dates.days):
        raise InputError(f"Column {column.name!r} has no dates ({listed(column.values, 3)}). Write them as 2024-03-31.")
    if dates.is_ambiguous and period != "year":
        raise InputError(
            f"Column {column.name!r} doesn't show whether day or month comes first ({listed(column.values, 3)}). "
            f"Write the dates as 2024-03-31, or use --by {column.name}:year."
        )
    if period not in dates.periods:
        raise InputError(
            f"Column {column.name!r} shows no {period} ({listed(column.values, 3)}). "
            f"Use --by {column.name}:{dates.finest}."
        )
    return _by_period(documents, column, dates, period)


def by_value(column: Column) -> Column:
    """The spellings of a name are one group, which has the commonest of them."""
    keys, spelling = list(map(folded, column.values)), dict[str, str]()
    for code in np.argsort(-np.bincount(column.codes), kind="stable"):
        spelling.setdefault(keys[code], unicodedata.normalize("NFC", html.unescape(column.values[code])))
    return _sorted(column.name, column.codes, [spelling[key] if key else EMPTY for key in keys])


def several_languages(documents: Documents) -> Column | None:
    """The input's own column of languages, or else the detected one. None if the file has only one language."""
    languages = group_by(documents, LANGUAGE) if find_column(documents, LANGUAGE) else None
    return languages if languages and len(set(languages.values) - {EMPTY, OTHER, UNDETERMINED}) > 1 else None


def several_detected_languages(documents: Documents) -> Column | None:
    """None also if the input has a column of its own."""
    languages = several_languages(documents)
    return languages if languages and languages.name == DETECTED_LANGUAGE else None


def by_fitting_period(documents: Documents, column: Column) -> Column:
    dates = parse_dates(column.values)
    if dates.is_ambiguous:
        documents.say(
            f"Column {column.name!r} doesn't show whether day or month comes first: only its years are used.", WARNING
        )
    days = set(filter(None, dates.days))
    most = min(FEW_VALUES, max(4, len(column.codes) // _LEAST_MEAN_DOCUMENTS))
    counts = {period: len(set(map(PERIODS[period], days))) for period in dates.periods}
    too_fine = ("day", "week") if counts.get("month", 0) >= _LEAST_MONTHS else ()
    fitting = (period for period, count in counts.items() if count <= most and period not in too_fine)
    return _by_period(documents, column, dates, next(fitting, "year"))


def _by_period(documents: Documents, column: Column, dates: Dates, period: str) -> Column:
    _say_how_years_are_read(documents, column, dates)
    names = {day: PERIODS[period](day) if day else NO_DATE for day in set(dates.days)}
    unread = [code for code, day in enumerate(dates.days) if day is None and column.values[code]]
    if unread:
        count = counted(int(np.isin(column.codes, unread).sum()), "document")
        examples = listed((column.values[code] for code in unread), 3)
        documents.say(f"Column {column.name!r} has no readable date for {count} ({examples}): see {NO_DATE}.", WARNING)
    return _sorted(f"{column.name}:{period}", column.codes, [names[day] for day in dates.days], period)


def _say_how_years_are_read(documents: Documents, column: Column, dates: Dates) -> None:
    for value, day in zip(column.values[:PROBED_VALUES], dates.days, strict=False):
        if day and has_uncertain_year(value):
            documents.say(
                f"Column {column.name!r} has two digits that may be the year or the day: {listed([value])} is read "
                f"as {PERIODS[dates.finest](day)}. If that is wrong, write the dates as 2024-03-31.",
                WARNING,
            )
            return


def _sorted(name: str, codes: np.ndarray, names: Sequence[str], period: str | None = None) -> Column:
    """Codes with one name become one group. 2 comes before 10, and what is missing comes last."""
    has_versions = names_versions(name)

    def place(value: str) -> tuple[bool, list[float], str, str]:
        numbers = [float(value.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", value) else np.inf]
        if has_versions and re.fullmatch(r"\d+(\.\d+)*", value):
            numbers = list(map(float, value.split(".")))
        return value in (EMPTY, NO_DATE, OTHER), numbers, value.casefold(), value

    values = sorted(set(names), key=place)
    code_of = {value: code for code, value in enumerate(values)}
    return Column(name, np.array([code_of[value] for value in names], int)[codes], values, period)
