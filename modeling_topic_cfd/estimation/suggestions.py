"""The groupings that a report chooses unasked: those that mean something, and say nothing about a person."""

import re

from ..formats.detections import Column, Detections
from ..formats.schema import DETECTED_LANGUAGE
from ..tables.columns import is_value, name_key
from .grouping import FEW_VALUES, LONGEST_VALUE, by_fitting_period, group_by, holds_dates
from .languages import several_detected_languages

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
_PERSONAL = re.compile(
    "ages?|birth.*|born|dob|gender|sex|ethnic.*|race|religion|income|e?mail|phone|address|zip|post(al|code)|city|ip|"
    "(first|last|sur|full|nick|user)name|author|user|reviewer|customer|height|weight|body|bust|"
    "alter|geschlecht|geburt.*|plz|年齢|年代|性別|生年月日|氏名|住所"
)
_RATING = re.compile(".*(rating|stars?)|overall|score|sterne|bewertung|評価|星")
_TIMELINE = re.compile("review|creat|post|publish|submit")


def suggested_groupings(detections: Detections, cluster: Column | None) -> list[Column]:
    """Categories, products and other words that recur, and then the rating. No ids, counts, flags or dates."""
    candidates = [column for name, column in detections.columns.items() if name != DETECTED_LANGUAGE]
    columns = [
        column
        for column in filter(None, [*candidates, several_detected_languages(detections)])
        if column is not cluster and not _is_personal(column) and _recurs(column) and not holds_dates(column)
    ]
    meaningful = [
        column
        for column in columns
        if not is_rating(column) and (_interest(column) < len(_MEANINGFUL) or _holds_words(column))
    ]
    chosen = sorted(meaningful, key=_interest)[:_MOST_SUGGESTIONS] + list(filter(is_rating, columns))[:1]
    return [group_by(detections, column.name) for column in chosen]


def suggested_timeline(detections: Detections) -> Column | None:
    """When the documents were written, in periods that suit their number."""
    dated = [column for column in detections.columns.values() if not _is_birthday(column) and holds_dates(column)]
    dated.sort(key=lambda column: not _TIMELINE.search(name_key(column.name)))
    return next((periods for periods in map(by_fitting_period, dated) if len(periods.values) > 1), None)


def is_rating(column: Column) -> bool:
    return bool(_RATING.fullmatch(name_key(column.name)))


def _is_personal(column: Column) -> bool:
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", column.name).casefold())
    return not is_rating(column) and (words == ["name"] or any(map(_PERSONAL.fullmatch, words)))


def _is_birthday(column: Column) -> bool:
    return bool(re.search("birth|born|^dob$|geburt|生年", name_key(column.name)))


def _recurs(column: Column) -> bool:
    least = _LEAST_MEAN_DOCUMENTS["few values" if len(column.values) <= FEW_VALUES else "many values"]
    # Blanks don't count, or a column of remarks that is mostly empty would pass.
    filled = (column.codes != column.values.index("")).sum() if "" in column.values else len(column.codes)
    is_short = max(map(len, column.values), default=0) <= LONGEST_VALUE
    return is_short and 1 < len(column.values) <= filled / least


def _holds_words(column: Column) -> bool:
    return any(len(value) > 1 and not is_value(value) for value in column.values)


def _interest(column: Column) -> int:
    name = name_key(column.name)
    return next((place for place, names in enumerate(_MEANINGFUL) if names.search(name)), len(_MEANINGFUL))
