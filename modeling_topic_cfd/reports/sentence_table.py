"""The sentences that a report shows, cut into plain and highlighted parts."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..columns.column import Column
from ..detections.detections import NO_TOPIC, Detections
from ..model.spans import Span
from ..wish_ranking.results import Find
from .analysis import Analysis, period_name
from .topic_cards import Topics
from .wish_summary import all_entries

LONGEST_SHOWN = 2000
_LONGEST_VALUE = 80


class _Line(NamedTuple):
    position: int  # of the sentence
    wish: int | None = None
    find: Find | None = None


def sentence_parts(detections: Detections, index: int) -> list[tuple[str, str]]:
    """(span name or "", text). It is cut here because JavaScript counts an emoji as two characters."""
    return _parts(detections.quote(index), detections.spans(index))


def _parts(whole: str, spans: Mapping[str, Span]) -> list[tuple[str, str]]:
    sentence = shortened(whole, LONGEST_SHOWN)
    cuts = sorted({0, len(sentence), *(min(end, len(sentence)) for span in spans.values() for end in span)})
    return [
        (next((name for name, (first, last) in spans.items() if first <= start < last), ""), sentence[start:end])
        for start, end in pairwise(cuts)
    ]


def table_data(analysis: Analysis, topics: Topics, most: int) -> dict[str, Any]:
    """For the page's script, column by column: the asks by wish, then the detector's finds that ask for nothing.

    Above `most` lines it has a random sample, so that a search stays fair.
    """
    detections, entries = analysis.detections, all_entries(analysis.ranking) if analysis.ranking else []
    topic_of = dict(zip(np.flatnonzero(detections.found).tolist(), topics.leading.tolist(), strict=True))
    lines = [_Line(find.position, number, find) for number, wish in enumerate(entries) for find in wish.finds]
    lines += map(_Line, sorted(topic_of.keys() - {line.position for line in lines}))
    kept = [lines[place] for place in np.sort(np.random.default_rng(0).permutation(len(lines))[:most])]
    indices = np.array([line.position for line in kept], int)
    documents = detections.document[indices]
    grouped = {column.name for column in analysis.groupings}
    columns = [*analysis.groupings, *(column for column in analysis.shown if column.name not in grouped)]
    return {
        "total": len(lines),
        "parts": [
            _parts(find.sentence, {"wanted": find.clause}) if find else sentence_parts(detections, index)
            for index, _, find in kept
        ],
        "row": detections.rows[documents].tolist(),
        "probability": detections.probability[indices].round(3).tolist(),
        "topic": [topic_of.get(line.position, NO_TOPIC) for line in kept],
        "wish": [line.wish for line in kept],
        "form": [line.find and line.find.form for line in kept],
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
