"""The groupings that a report chooses unasked: those that mean something, and say nothing about a person."""

from collections.abc import Iterator

import numpy as np

from ..errors import listed
from ..tables.columns import is_value
from .column import DETECTED_LANGUAGE, Column, Documents
from .grouping import FEW_VALUES, by_fitting_period, by_value, group_by, several_detected_languages
from .meaning import LONGEST_VALUE, holds_dates, is_author, names_codes, subject_rank
from .timeline import date_column

_MOST_SUGGESTIONS = 3
_ALIKE = 0.98
_LEAST_MEAN_DOCUMENTS = {"few values": 3, "many values": 30}


def suggested_groupings(documents: Documents, cluster: Column | None, rating: Column | None) -> list[Column]:
    """Categories, products and the like, and then the rating. Other words that recur are only named, as hints."""
    taken = {DETECTED_LANGUAGE, *(column.name for column in (cluster, rating) if column)}
    candidates = [column for name, column in documents.columns.items() if name not in taken]
    columns = [
        column
        for column in filter(None, [*candidates, several_detected_languages(documents)])
        if _recurs(column) and not holds_dates(column)
    ]
    ranks = {column.name: rank for column in columns if (rank := subject_rank(column)) is not None}
    ordered = sorted(
        (one for one in columns if one.name in ranks), key=lambda one: (ranks[one.name], names_codes(one.name))
    )
    chosen = list(_distinct(ordered))[:_MOST_SUGGESTIONS]
    others = [one.name for one in columns if one.name not in chosen and _holds_words(one) and not is_author(one)]
    if chosen:
        documents.say(f"Grouping by {listed(chosen)}. Change it with --by.")
    if others:
        documents.say(f"Not grouping by {listed(others)}. Name one with --by, and the results will show its values.")
    groupings = [group_by(documents, name) for name in chosen] + (
        [by_value(rating)] if rating and _recurs(rating) else []
    )
    return [by for by in groupings if len(by.values) > 1]


def suggested_timeline(documents: Documents) -> Column | None:
    """When the documents were written, in periods that suit their number."""
    periods = (column := date_column(documents)) and by_fitting_period(documents, column)
    return periods if periods and len(periods.values) > 1 else None


def _distinct(columns: list[Column]) -> Iterator[str]:
    """Without one that parts the documents as an earlier one does, like a product's id beside its name."""
    codes = [by_value(column).codes for column in columns]
    for place, column in enumerate(columns):
        if not any(_are_alike(codes[place], earlier) for earlier in codes[:place]):
            yield column.name


def _are_alike(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether nearly every document has the commonest partner of its value, whichever of the two is looked at."""
    pairs, counts = np.unique(one.astype(np.int64) * (other.max() + 1) + other, return_counts=True)
    agreeing = []
    for values in np.divmod(pairs, other.max() + 1):
        np.maximum.at(commonest := np.zeros(values.max() + 1, int), values, counts)
        agreeing.append(commonest.sum())
    return bool(min(agreeing) >= _ALIKE * len(one))


def _recurs(column: Column) -> bool:
    if max(map(len, column.values), default=0) > LONGEST_VALUE:
        return False
    values = len(set(map(str.casefold, column.values)))
    least = _LEAST_MEAN_DOCUMENTS["few values" if values <= FEW_VALUES else "many values"]
    # Blanks don't count, or a column of remarks that is mostly empty would pass.
    return 1 < values <= column.is_filled.sum() / least


def _holds_words(column: Column) -> bool:
    return any(len(value) > 1 and not is_value(value) for value in column.values)
