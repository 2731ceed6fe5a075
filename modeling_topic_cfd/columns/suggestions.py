"""The groupings that a report chooses unasked: those that mean something, and say nothing about a person."""

import re

from ..tables.columns import is_value, name_key
from .column import DETECTED_LANGUAGE, Column, Documents
from .grouping import FEW_VALUES, by_fitting_period, group_by, several_detected_languages
from .meaning import LONGEST_VALUE, filled_count, holds_dates, is_birthday, is_personal, is_rating

_MOST_SUGGESTIONS = 3
_LEAST_MEAN_DOCUMENTS = {"few values": 3, "many values": 30}
# The earlier, the more a reader wants to compare them.
_MEANINGFUL = [
    re.compile(names)
    for names in (
        "categor|class|kategorie|カテゴリ",
        "product|item|model|variation|variant|version|sku|asin|produkt|artikel|商品|製品",
        "department|division|brand|type|abteilung|marke",
        "lang|locale|country|market|region|store|shop|channel|platform|sprache|言語",
    )
]
_TIMELINE = re.compile("review|creat|post|publish|submit")


def suggested_groupings(documents: Documents, cluster: Column | None) -> list[Column]:
    """Categories, products and other words that recur, and then the rating. No ids, counts, flags or dates."""
    candidates = [column for name, column in documents.columns.items() if name != DETECTED_LANGUAGE]
    columns = [
        column
        for column in filter(None, [*candidates, several_detected_languages(documents)])
        if column is not cluster and not is_personal(column) and _recurs(column) and not holds_dates(column)
    ]
    meaningful = [
        column
        for column in columns
        if not is_rating(column) and (_interest(column) < len(_MEANINGFUL) or _holds_words(column))
    ]
    chosen = sorted(meaningful, key=_interest)[:_MOST_SUGGESTIONS] + list(filter(is_rating, columns))[:1]
    return [group_by(documents, column.name) for column in chosen]


def suggested_timeline(documents: Documents) -> Column | None:
    """When the documents were written, in periods that suit their number."""
    dated = [column for column in documents.columns.values() if not is_birthday(column) and holds_dates(column)]
    dated.sort(key=lambda column: not _TIMELINE.search(name_key(column.name)))
    return next((periods for periods in map(by_fitting_period, dated) if len(periods.values) > 1), None)


def _recurs(column: Column) -> bool:
    least = _LEAST_MEAN_DOCUMENTS["few values" if len(column.values) <= FEW_VALUES else "many values"]
    is_short = max(map(len, column.values), default=0) <= LONGEST_VALUE
    # Blanks don't count, or a column of remarks that is mostly empty would pass.
    return is_short and 1 < len(column.values) <= filled_count(column) / least


def _holds_words(column: Column) -> bool:
    return any(len(value) > 1 and not is_value(value) for value in column.values)


def _interest(column: Column) -> int:
    name = name_key(column.name)
    return next((place for place, names in enumerate(_MEANINGFUL) if names.search(name)), len(_MEANINGFUL))
