"""The columns that rates are given by, and the one whose values are resampled."""

import logging
import re
from collections.abc import Sequence

import numpy as np

from ..errors import InputError, counted, listed
from ..formats.detections import Column, Detections
from ..formats.schema import DETECTED_LANGUAGE
from ..tables.columns import name_key
from .dates import PERIODS, Dates, has_uncertain_year, parse_dates

logger = logging.getLogger(__name__)


EMPTY, NO_DATE, OTHER = "(empty)", "(no date)", "(other)"
DOCUMENT, LANGUAGE = "document", "language"
_AUTHOR_NAME = re.compile(
    r"(author|user|reviewer|customer|writer|autor|verfasser|kunde|nutzer|投稿者|著者|ユーザー)(id|name|名)?"
)
_ANONYMOUS = re.compile("anonym(ous)?|guest|gast|unknown|匿名|(amazon|kindle)?(customer|kunde|カスタマー)")
_LANGUAGE_NAME = re.compile("language|locale|sprache|言語|^lang|lang$")
_DATE_NAME = re.compile("date|time|datum|created|日")
_DATE_SIGN = re.compile(r"(?<!\d)\d{4}(?!\d)|\d-[A-Za-z]{3}-\d")
FEW_VALUES = 30
_LEAST_MEAN_DOCUMENTS = 20  # of a period that is chosen unasked
_LEAST_MONTHS = 4  # that show a trend
LONGEST_VALUE = 120
_PROBED_VALUES = 200
# Mistakes of identification would otherwise be dozens of tiny groups, each with a claim on a sample.
_LEAST_LANGUAGE_SHARE = 0.01


def group_by(detections: Detections, wanted: str) -> Column:
    """`wanted` is a column, or a column of dates and a period: "date:month". The only one needs no name."""
    if wanted in PERIODS and not _match(detections, wanted):
        dated = [column.name for column in detections.columns.values() if holds_dates(column)]
        wanted = f"{dated[0]}:{wanted}" if len(dated) == 1 else wanted
    name, _, period = wanted.rpartition(":")
    if not name or _match(detections, wanted):
        column = named_column(detections, wanted, "--by")
        if _is_detected(detections, column):
            is_rare = np.bincount(column.codes) < _LEAST_LANGUAGE_SHARE * len(column.codes)
            codes = [OTHER if rare else value or EMPTY for value, rare in zip(column.values, is_rare, strict=True)]
            return _sorted(column.name, column.codes, codes)
        # "en" and "EN" are one language.
        spelling: dict[str, str] = {}
        keys = list(map(str.casefold, column.values)) if is_by_language(column) else column.values
        names = [spelling.setdefault(key, value) or EMPTY for key, value in zip(keys, column.values, strict=True)]
        return _sorted(column.name, column.codes, names)
    column = named_column(detections, name, "--by")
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
    return _by_period(column, dates, period)


def is_by_language(column: Column) -> bool:
    return bool(_LANGUAGE_NAME.search(name_key(column.name)))


def _is_detected(detections: Detections, column: Column) -> bool:
    """In an output of an earlier version, a column of that name is the input's."""
    if column.name != DETECTED_LANGUAGE:
        return False
    return not detections.summary or column.name not in (detections.summary.kept_columns or [])


def _language_column(detections: Detections) -> Column | None:
    """The input's own, if it has one that is filled in, or else the detected one."""
    named = [column for column in detections.columns.values() if is_by_language(column) and any(column.values)]
    return min(named, key=lambda column: column.name == DETECTED_LANGUAGE, default=None)


def cluster_column(detections: Detections, wanted: str | None) -> Column | None:
    """None stands for documents. Unasked, a column that is named like an author's and has values that recur."""
    if wanted == DOCUMENT and wanted not in detections.columns:
        return None
    if wanted is not None:
        return named_column(detections, wanted, "--cluster")
    authors = [column for name, column in detections.columns.items() if _AUTHOR_NAME.fullmatch(name_key(name))]
    # One with fewer values than another holds kinds of author.
    finest = max(authors, key=lambda column: len(column.values), default=None)
    return finest if finest and 1 < len(finest.values) < len(detections.rows) else None


def cluster_numbers(column: Column) -> np.ndarray:
    """Documents without an author, or under a shop's name for anonymous ones, are not all by one."""
    blank = np.array([bool(not value or _ANONYMOUS.fullmatch(name_key(value))) for value in column.values])[
        column.codes
    ]
    return np.where(blank, len(column.values) + np.arange(len(column.codes)), column.codes)


def has_column(detections: Detections, name: str) -> bool:
    return _match(detections, name) is not None


def _match(detections: Detections, name: str) -> Column | None:
    similar = [column for other, column in detections.columns.items() if name_key(other) == name_key(name)]
    exact = detections.columns.get(name) or detections.columns.get(f"input_{name}")
    # "date:month" must not find a column called "date_month".
    found = exact or (similar[0] if len(similar) == 1 and ":" not in name else None)
    return found or (_language_column(detections) if name_key(name) == LANGUAGE else None)


def named_column(detections: Detections, name: str, option: str) -> Column:
    if column := _match(detections, name):
        return column
    fix = f"Set {option} to one of: {listed(detections.columns)}"
    if not detections.columns:
        fix = "It has none of the input's columns: run `topic-cfd detect` again and keep them"
    raise InputError(f"{detections.path} has no column {name!r} from the input. {fix}.")


def holds_dates(column: Column) -> bool:
    probed = [value for value in column.values[:_PROBED_VALUES] if value]
    is_named = bool(_DATE_NAME.search(name_key(column.name)))
    if not is_named and not any(map(_DATE_SIGN.search, probed)):
        return False  # long ids look like Unix times, and versions like 1.2.10
    if any(len(value) > LONGEST_VALUE for value in probed):
        return False
    dates = parse_dates(probed)
    # A column of numbers may hold years, or anything else.
    shows_enough = is_named or dates.is_ambiguous or dates.finest == "day" or not any(map(str.isdigit, probed))
    return shows_enough and sum(map(bool, dates.days)) > len(probed) / 2


def by_fitting_period(column: Column) -> Column:
    dates = parse_dates(column.values)
    if dates.is_ambiguous:
        logger.warning(
            f"Column {column.name!r} doesn't show whether day or month comes first: only its years are used."
        )
    days = set(filter(None, dates.days))
    most = min(FEW_VALUES, max(4, len(column.codes) // _LEAST_MEAN_DOCUMENTS))
    counts = {period: len(set(map(PERIODS[period], days))) for period in dates.periods}
    too_fine = ("day", "week") if counts.get("month", 0) >= _LEAST_MONTHS else ()
    fitting = (period for period, count in counts.items() if count <= most and period not in too_fine)
    return _by_period(column, dates, next(fitting, "year"))


def _by_period(column: Column, dates: Dates, period: str) -> Column:
    _say_how_years_are_read(column, dates)
    names = {day: PERIODS[period](day) if day else NO_DATE for day in set(dates.days)}
    unread = [code for code, day in enumerate(dates.days) if day is None and column.values[code]]
    if unread:
        documents = counted(int(np.isin(column.codes, unread).sum()), "document")
        examples = listed((column.values[code] for code in unread), 3)
        logger.warning(f"Column {column.name!r} has no readable date for {documents} ({examples}): see {NO_DATE}.")
    return _sorted(f"{column.name}:{period}", column.codes, [names[day] for day in dates.days], period)


def _say_how_years_are_read(column: Column, dates: Dates) -> None:
    for value, day in zip(column.values[:_PROBED_VALUES], dates.days, strict=False):
        if day and has_uncertain_year(value):
            logger.warning(
                f"Column {column.name!r} has two digits that may be the year or the day: {listed([value])} is read "
                f"as {PERIODS[dates.finest](day)}. If that is wrong, write the dates as 2024-03-31."
            )
            return


def _sorted(name: str, codes: np.ndarray, names: Sequence[str], period: str | None = None) -> Column:
    """Codes with one name become one group. 2 comes before 10, and what is missing comes last."""

    def place(value: str) -> tuple[bool, float, str, str]:
        number = float(value.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", value) else np.inf
        return value in (EMPTY, NO_DATE, OTHER), number, value.casefold(), value

    values = sorted(set(names), key=place)
    code_of = {value: code for code, value in enumerate(values)}
    return Column(name, np.array([code_of[value] for value in names], int)[codes], values, period)
