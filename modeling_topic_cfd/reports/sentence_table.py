"""The sentences that a report shows, cut into plain and highlighted parts."""

from itertools import pairwise
from typing import Any

import numpy as np

from ..columns.column import Column
from ..detections.detections import Detections
from .analysis import Analysis, period_name
from .topic_cards import Topics
from .wish_summary import all_entries

LONGEST_SHOWN = 2000
_LONGEST_VALUE = 80


def sentence_parts(detections: Detections, index: int) -> list[tuple[str, str]]:
    """(span name or "", text). It is cut here because JavaScript counts an emoji as two characters."""
    whole, spans = detections.sentence(index), detections.spans(index)
    sentence = shortened(whole, LONGEST_SHOWN)
    cuts = sorted({0, len(sentence), *(min(end, len(sentence)) for span in spans.values() for end in span)})
    return [
        (next((name for name, (first, last) in spans.items() if first <= start < last), ""), sentence[start:end])
        for start, end in pairwise(cuts)
    ]


def table_data(analysis: Analysis, topics: Topics, most: int) -> dict[str, Any]:
    """For the page's script, column by column. Above `most` sentences a random sample, so that a search stays fair."""
    detections = analysis.detections
    found = np.flatnonzero(detections.found)
    kept = np.sort(np.random.default_rng(0).permutation(len(found))[:most])
    indices, documents = found[kept], detections.document[found[kept]]
    entries = all_entries(analysis.ranking) if analysis.ranking else []
    wish_of = {(find.document, find.sentence): number for number, wish in enumerate(entries) for find in wish.finds}
    grouped = {column.name for column in analysis.groupings}
    columns = [*analysis.groupings, *(column for column in analysis.shown if column.name not in grouped)]
    return {
        "parts": [sentence_parts(detections, index) for index in indices.tolist()],
        "row": detections.rows[documents].tolist(),
        "probability": detections.probability[indices].round(3).tolist(),
        "topic": topics.leading[kept].tolist(),
        "wish": list(map(wish_of.get, zip(documents.tolist(), map(detections.sentence, indices), strict=True))),
        "columns": [_column_data(column, documents) for column in columns],
    }


def shortened(text: str, most: int = _LONGEST_VALUE) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _column_data(column: Column, documents: np.ndarray) -> dict[str, Any]:
    """The page gets no value that its sentences don't have."""
    codes = column.codes[documents]
    used = np.unique(codes).tolist()
    values = [period_name(column.values[code]) if column.period else shortened(column.values[code]) for code in used]
    return {"title": column.title, "used": used, "values": values, "codes": codes.tolist()}
