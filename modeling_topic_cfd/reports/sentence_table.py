"""The sentences that a report shows, cut into plain and highlighted parts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from ..formats.detections import Column, Detections
from .topic_cards import Topics

LONGEST_SHOWN = 2000
_LONGEST_VALUE = 80
_MOST_COLUMNS = 6
_MOST_FILTER_VALUES = 50


def sentence_parts(detections: Detections, index: int) -> list[tuple[str, str]]:
    """(span name or "", text). It is cut here because JavaScript counts an emoji as two characters."""
    whole, spans = detections.sentence(index), detections.spans(index)
    sentence = shortened(whole, LONGEST_SHOWN)
    cuts = sorted({0, len(sentence), *(min(end, len(sentence)) for span in spans.values() for end in span)})
    return [
        (next((name for name, (first, last) in spans.items() if first <= start < last), ""), sentence[start:end])
        for start, end in pairwise(cuts)
    ]


def table_data(detections: Detections, topics: Topics, groupings: Sequence[Column], most: int) -> dict[str, Any]:
    """For the page's script, column by column. Above `most` sentences a random sample, so that a search stays fair."""
    found = np.flatnonzero(detections.found)
    kept = np.sort(np.random.default_rng(0).permutation(len(found))[:most])
    indices, documents = found[kept], detections.document[found[kept]]
    filters = [column for column in groupings if len(column.values) <= _MOST_FILTER_VALUES]
    return {
        "parts": [sentence_parts(detections, index) for index in indices.tolist()],
        "row": detections.rows[documents].tolist(),
        "probability": detections.probability[indices].round(3).tolist(),
        "topic": topics.leading[kept].tolist(),
        "columns": [_column_data(column, documents) for column in _shown_columns(detections, groupings)],
        "filters": [_column_data(column, documents) for column in filters],
    }


def shortened(text: str, most: int = _LONGEST_VALUE) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _shown_columns(detections: Detections, groupings: Sequence[Column]) -> list[Column]:
    """In the input's order. Where there are too many, those that rates are given by come before the others."""
    grouped = {column.source for column in groupings}
    filled = [column for column in detections.columns.values() if any(column.values)]
    chosen = sorted(filled, key=lambda column: (column is not filled[0], column.name not in grouped))[:_MOST_COLUMNS]
    names = {column.name for column in chosen}
    return [column for column in filled if column.name in names]


def _column_data(column: Column, documents: np.ndarray) -> dict[str, Any]:
    used = Column.of(column.name, column.codes[documents], column.values)
    return {"title": column.title, "values": list(map(shortened, used.values)), "codes": used.codes.tolist()}
