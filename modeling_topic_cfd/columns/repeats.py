"""Documents that are in the input more than once, as a scraper's repeats and overlapping files are."""

import re
from collections.abc import Sequence

import numpy as np

from ..errors import counted
from ..tables.columns import name_key, name_words
from .authors import are_placeholders, author_column, cluster_numbers
from .column import DETECTED_LANGUAGE, Column, Documents
from .lookup import is_declined, named_column
from .meaning import holds_dates

_ID = re.compile("(review|comment|feedback|response|answer|post|message|tweet|recommendation|レビュー)?s?(g?u*id|番号)")
# What differs between two copies of a review: where and when it was fetched, and what has happened to it since.
_OF_THE_COPY = re.compile(
    f"file|sheet|{name_key(DETECTED_LANGUAGE)}|(input)?(row|index|idx|nr|no|#|1)|unnamed\\d+|page(no|number)?"
)
_CHANGING = re.compile(
    "helpful.*|thumbs|likes?|(up|down)?votes?|count|repl.*|scrap.*|crawl.*|fetch.*|export.*|avg|average|total|image"
)
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d:\d\d|^\d{10}")
_LONG_TEXT = 100  # bytes, which no two people write alike
_MOST_EDITED = 0.2
_SECONDS_A_DAY = 86_400


def id_column(documents: Documents, texts: np.ndarray, id_name: str | None) -> Column | None:
    """`texts` has the same number for the same text."""
    if id_name is not None:
        return None if is_declined(documents, id_name) else named_column(documents, id_name, "--id")
    ids = [column for column in documents.columns.values() if _ID.fullmatch(name_key(column.name))]
    if column := next((column for column in ids if _identifies(column, texts)), None):
        documents.say(f"Taking the ids from column {column.name!r}. Change it with --id.")
    return column


def are_repeats(
    documents: Documents, texts: np.ndarray, sizes: np.ndarray, id_name: str | None, ids: Column | None
) -> np.ndarray:
    """For each document. `sizes` has the bytes of its text, and `ids` is the `id_column` for `id_name`."""
    if ids is None:
        return _by_content(documents, texts, sizes) if id_name is None else np.zeros(len(texts), bool)
    if id_name is not None or all(ids.values):
        return _by_id(ids, texts)
    return np.where(ids.is_filled, _by_id(ids, texts), _by_content(documents, texts, sizes))


def _identifies(ids: Column, texts: np.ndarray) -> bool:
    """Unlike a product's id, or numbers that start again in each file, a review's id seldom gets another text."""
    codes = ids.codes[ids.is_filled]
    different = len(np.unique(codes))
    changes = len(np.unique(_combined([codes, texts[ids.is_filled]]))) - different
    are_edits = "review" in name_key(ids.name) or changes <= (len(codes) - different) / 2
    return different > 1 and are_edits and changes <= _MOST_EDITED * different and not _counts_rows(ids)


def _counts_rows(column: Column) -> bool:
    """A scraper that numbers its rows gives a repeat a new number."""
    if name_key(column.name) != "id" or not all(value.isdecimal() and len(value) < 10 for value in column.values):
        return False
    return bool((np.diff(np.array(list(map(int, column.values)))[column.codes]) == 1).all())


def _by_id(ids: Column, texts: np.ndarray) -> np.ndarray:
    """Of a review that was edited, the last text counts."""
    numbers = cluster_numbers(ids)
    last = np.zeros(numbers.max() + 1, int)
    np.maximum.at(last, numbers, np.arange(len(numbers)))
    return (texts != texts[last[numbers]]) | (_previous(_combined([numbers, texts])) >= 0)


def _by_content(documents: Documents, texts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Rows that agree in all that describes a review, and can't be by two people who wrote the same few words."""
    if len(np.unique(texts)) == len(texts):
        return np.zeros(len(texts), bool)
    lasting = [column for column in documents.columns.values() if _is_lasting(column)]
    keys = _combined([texts, *(column.codes for column in lasting)])
    previous = _previous(keys)
    is_sure = sizes >= _LONG_TEXT
    if authors := author_column(documents):
        is_sure |= _are_people(authors, previous < 0)[authors.codes]
    for column in filter(_holds_moments, lasting):
        is_sure |= column.is_filled
    repeats = _with_neighbours(is_sure & (previous >= 0), previous, keys)
    if (open_cases := int(((previous >= 0) & ~repeats).sum())) and repeats.any():
        documents.say(
            f"Counting {counted(open_cases, 'short text')} that others have too, since nothing shows that one person "
            "wrote them. Name a column of ids with --id."
        )
    return repeats


def _is_lasting(column: Column) -> bool:
    is_changing = any(map(_CHANGING.fullmatch, name_words(column.name)))
    return not (is_changing or _OF_THE_COPY.fullmatch(name_key(column.name)) or _counts_rows(column))


def _are_people(authors: Column, is_first: np.ndarray) -> np.ndarray:
    """Someone whose one review was fetched many times is no placeholder."""
    different = np.bincount(authors.codes, is_first, len(authors.values))
    is_frequent = are_placeholders(authors, np.bincount(authors.codes)) & (different > 1)
    return ~(is_frequent | are_placeholders(authors, np.maximum(different, 1)))


def _holds_moments(column: Column) -> bool:
    """Whether its dates have real times to the second, and not all midnight."""
    if not holds_dates(column):
        return False
    found = (match[0] for match in map(_TIME_OF_DAY.search, column.values) if match)
    times = {int(time) % _SECONDS_A_DAY if time.isdigit() else time for time in found}
    return len(times) > min(max(2, len(column.values) / 2), 100)


def _with_neighbours(sure: np.ndarray, previous: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """A page or a month that is there twice has its short texts twice too, in the same order."""
    repeats = sure.copy()
    for start in np.flatnonzero(sure).tolist():
        gap = start - previous[start]
        for step in (1, -1):
            at = start + step
            while gap <= at < len(keys) and not repeats[at] and keys[at] == keys[at - gap]:
                repeats[at] = True
                at += step
    return repeats


def _combined(parts: Sequence[np.ndarray]) -> np.ndarray:
    """Equal where all parts are."""
    keys = parts[0]
    for part in parts[1:]:
        keys = np.unique(keys.astype(np.int64) * (part.max(initial=0) + 1) + part, return_inverse=True)[1]
    return keys


def _previous(keys: np.ndarray) -> np.ndarray:
    """The position of the last equal key before each, or -1."""
    order, previous = np.argsort(keys, kind="stable"), np.full(len(keys), -1)
    is_same = keys[order[1:]] == keys[order[:-1]]
    previous[order[1:][is_same]] = order[:-1][is_same]
    return previous
