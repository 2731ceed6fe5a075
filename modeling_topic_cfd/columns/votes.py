"""The column that counts how many readers found a review helpful."""

import re

import numpy as np

from ..errors import InputError, listed
from ..tables.columns import name_key
from .column import Column, Documents
from .lookup import is_declined, named_column

_VOTES = re.compile(
    "(n|num|total)?(thumbs?up|likes?|upvotes?|ups|votes?(up)?|helpful(ness)?(votes?|numerator)?|positivefeedback|"
    "useful|hilfreich|いいね|参考になった)(count|数)?"
)
_COUNT = re.compile(r"\d{1,9}|\d{1,3}(?:[,.]\d{3}){1,2}")


def thumbs_up(documents: Documents, wanted: str | None) -> np.ndarray | None:
    """For each document. An empty cell counts as none."""
    if wanted is not None:
        if is_declined(documents, wanted):
            return None
        if (counts := _counts(column := named_column(documents, wanted, "--thumbs-up"))) is None:
            raise InputError(f"--thumbs-up {wanted}: the column has no counts ({listed(column.values, 3)}).")
        return counts
    for column in documents.columns.values():
        if _VOTES.fullmatch(name_key(column.name)) and (counts := _counts(column)) is not None and counts.any():
            documents.say(f"Taking the thumbs-up from column {column.name!r}. Change it with --thumbs-up.")
            return counts
    return None


def _counts(column: Column) -> np.ndarray | None:
    numbers = np.array([int(re.sub("[,.]", "", value)) if _COUNT.fullmatch(value) else -1 for value in column.values])
    counts = numbers[column.codes]
    return counts.clip(min=0) if (counts >= 0).sum() > column.is_filled.sum() / 2 else None
