"""Ratings as shops write them, and the column that holds each reviewer's own."""

import re
import unicodedata

import numpy as np

from ..errors import InputError, listed
from ..tables.columns import name_key
from .column import Column, Documents
from .lookup import is_declined, named_column
from .meaning import follows_from, is_author, subject_rank

_RATING = "(stars?)?(ratings?|stars?|score)|overall|sterne|bewertung|note|nota|voto|評価|星|评分|평점|별점"
# The earlier, the surer. A product's rating may be the reviewer's or the mean, which its values show.
_NAMES = [
    re.compile(f"({owners})?({_RATING})(value|label)?")
    for owners in ("reviews?|reviewer|overall|user|customer|im", "product|item|app")
]
_FORUM = re.compile("subreddit|ups|downs|(up|down)votes?(ratio)?")
_STARS = re.compile("([★⭐]*)(½?)[☆✩]*")
_NUMBER = re.compile(r"(?<![\w.,])-\d+(?:[.,]\d+)?|\d+(?:[.,]\d+)?")
_IN_WORDS = re.compile(r"\b(?:(one)|(two)|(three)|(four)|(five))\b")
_SCALES = (5, 6, 7, 10, 20, 100)
_MOST_STRAYS = 0.05  # values off the scale, such as 99 for "don't know"


def rating_column(documents: Documents, wanted: str | None) -> Column | None:
    """Its values are plain numbers, or empty."""
    if wanted is not None:
        if is_declined(documents, wanted):
            return None
        column = named_column(documents, wanted, "--rating")
        if not _mostly_numbers(column, numbers := _numbers(column)):
            raise InputError(f"--rating {wanted}: the column has no numbers ({listed(column.values, 3)}).")
        return column.renamed(numbers.tolist())
    columns = list(documents.columns.values())
    named = [column for names in _NAMES for column in columns if names.fullmatch(name_key(column.name))]
    for column in named + [column for column in columns if _holds_stars(column)]:
        if ratings := _reviewers_own(column, documents):
            documents.say(f"Taking the ratings from column {column.name!r}. Change it with --rating.")
            return ratings
    if filled := next((column for column in named if any(column.values)), None):
        documents.say(
            f"Going without ratings: column {filled.name!r} ({listed(filter(None, filled.values), 3)}) doesn't look "
            "like each reviewer's own. Name the ratings with --rating."
        )
    return None


def names_ratings(name: str) -> bool:
    return any(names.fullmatch(name_key(name)) for names in _NAMES)


def numbers_in(ratings: Column) -> np.ndarray:
    """For each document, or NaN."""
    return _numbers(ratings)[ratings.codes]


def _reviewers_own(column: Column, documents: Documents) -> Column | None:
    """None for votes, and for the mean of a product or an author."""
    numbers = _numbers(column)
    given = numbers[column.codes][np.isfinite(numbers[column.codes])]
    if not _mostly_numbers(column, numbers):
        return None
    top = next((top for top in (5, 10, 100) if np.mean((given < 0) | (given > top)) <= _MOST_STRAYS), None)
    if top is None or (name_key(column.name) == "score" and _is_other_score(given, top, documents)):
        return None
    if top == 5 and np.mean(given * 2 % 1 > 0) > 0.5:
        return None  # such as 4.3
    owners = (other for other in documents.columns.values() if is_author(other) or subject_rank(other) == 1)
    if (given % 1 > 0).any() and any(follows_from(column, other) for other in owners):
        return None
    least = 0.5 if top == 5 and given.max() > 1 else 0  # no stars at all stand for "not rated"
    return column.renamed(np.where((numbers >= least) & (numbers <= top), numbers, np.nan).tolist())


def _is_other_score(given: np.ndarray, top: int, documents: Documents) -> bool:
    """Votes and a model's confidence are called so too. They lie low on their scale, and most ratings don't."""
    is_forum = any(_FORUM.fullmatch(name_key(name)) for name in documents.columns)
    return bool(is_forum or np.median(given) < (1 if top == 5 else top / 2) or given.min() < given.max() <= 1)


def _holds_stars(column: Column) -> bool:
    return len(column.values) <= 12 and any(column.values) and all(map(_STARS.fullmatch, map(_compact, column.values)))


def _mostly_numbers(column: Column, numbers: np.ndarray) -> bool:
    return bool(np.isfinite(numbers[column.codes]).sum() > column.is_filled.sum() / 2)


def _numbers(column: Column) -> np.ndarray:
    return np.array(list(map(_number, column.values)), float)


def _number(value: str) -> float:
    if value and (stars := _STARS.fullmatch(_compact(value))):
        return len(stars[1]) + len(stars[2]) / 2
    text = _IN_WORDS.sub(lambda word: str(word.lastindex), unicodedata.normalize("NFKC", value[:80]).casefold())
    numbers = [float(number.replace(",", ".")) for number in _NUMBER.findall(text)]
    # "2 out of 5" and "5つ星のうち 2.0" name the scale on different sides.
    return min(numbers) if len(numbers) == 2 and max(numbers) in _SCALES else next(iter(numbers), np.nan)


def _compact(value: str) -> str:
    return value.replace(" ", "").replace("\ufe0f", "")
