"""Who wrote each document, where a shop may show one name for all who gave none."""

import numpy as np

from ..errors import listed
from .column import Column, Documents
from .lookup import DOCUMENT, named_column
from .meaning import is_author

_FEW_AUTHORS = 10
_MOST_PLACEHOLDERS = 50  # one for each of a shop's languages
_TIMES_AS_MANY = 5
# Under both, a placeholder does little harm, and may be one insistent person.
_MANY_DOCUMENTS, _LARGE_SHARE = 50, 0.1


def cluster_column(documents: Documents, wanted: str | None) -> Column | None:
    """None stands for documents. By default it is the author, if any recurs. Placeholders are made empty."""
    if wanted == DOCUMENT and wanted not in documents.columns:
        return None
    column = author_column(documents) if wanted is None else named_column(documents, wanted, "--cluster")
    if column is None:
        return None
    if is_author(column) and (wanted is None or len(column.values) >= _FEW_AUTHORS):
        is_stock = are_placeholders(column, np.bincount(column.codes))
        if names := [value for value, stock in zip(column.values, is_stock, strict=True) if stock and value]:
            documents.say(f"In column {column.name!r}, {listed(names, 3)} occurs too often to be one person.")
        column = column.renamed(["" if stock else value for value, stock in zip(column.values, is_stock, strict=True)])
    if wanted is None:
        if len(np.unique(cluster_numbers(column))) == len(column.codes):
            return None
        documents.say(f"Taking the authors from column {column.name!r}. Change it with --cluster.")
    return column


def author_column(documents: Documents) -> Column | None:
    """One with fewer values than another holds kinds of author."""
    return max(filter(is_author, documents.columns.values()), key=lambda column: len(column.values), default=None)


def are_placeholders(authors: Column, counts: np.ndarray) -> np.ndarray:
    """For each value, whether its count of documents is far beyond what the other authors' counts lead to expect."""
    is_empty = np.array([not value for value in authors.values], bool)
    others = np.sort(counts[~is_empty])[::-1]
    if len(others) < 2:
        return np.ones(len(counts), bool)
    share = counts / counts.sum()
    usual = others[len(others) // 2]
    keen = max(usual, others[min(len(others) - 1, max(3, len(others) // 100))])
    # Where the keen write ten times as much as most, the keenest may write ten times as much again.
    stands_out = (counts > _TIMES_AS_MANY * keen**2 / usual) & ((counts >= _MANY_DOCUMENTS) | (share >= _LARGE_SHARE))
    # Where nearly all are anonymous, there is nobody to stand out from.
    least = _TIMES_AS_MANY + 1 if len(others) < _FEW_AUTHORS else 2 * _MANY_DOCUMENTS
    is_large = (counts >= least) & (share >= _LARGE_SHARE) & (len(others) < _MOST_PLACEHOLDERS)
    return is_empty | stands_out | is_large


def cluster_numbers(column: Column) -> np.ndarray:
    """Documents without an author are not all by one."""
    return np.where(column.is_filled, column.codes, len(column.values) + np.arange(len(column.codes)))
