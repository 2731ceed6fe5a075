"""The lines of the page's table: every ask, and the words of as many as the page can hold."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..detections.detections import NO_TOPIC
from ..model.spans import Span
from ..wish_ranking.results import Find
from .analysis import Analysis
from .sentence_parts import shortened
from .topic_cards import Topics


class Line(NamedTuple):
    position: int  # of the sentence
    find: Find | None = None


class Listing(NamedTuple):
    lines: list[Line]  # the asks, and then the listed ones of the detector's finds that ask for nothing
    listed: list[int]  # the lines whose words are on the page
    total: int  # lines that could be listed


def listing(
    analysis: Analysis, asks: Sequence[Find], needed: Iterable[int], liked: Sequence[int], most: int
) -> Listing:
    """Above `most` lines it draws at random, so that a search stays fair. The `needed` asks are always listed."""
    lines = [Line(find.position, find) for find in asks]
    others = np.setdiff1d(np.flatnonzero(analysis.detections.found), [find.position for find in asks]).tolist()
    total = len(lines) + len(others)
    drawn = np.random.default_rng(0).permutation(total)[:most].tolist()
    first = dict.fromkeys([*needed, *liked[: most // 10]])
    kept = sorted(list(first | dict.fromkeys(drawn))[: max(most, len(first))])
    lines += [Line(others[place - len(asks)]) for place in kept if place >= len(asks)]
    return Listing(lines, [place for place in kept if place < len(asks)] + list(range(len(asks), len(lines))), total)


def listed_data(analysis: Analysis, topics: Topics, table: Listing) -> dict[str, Any]:
    """Column by column. A line's words are a sentence of its document, which is there whole."""
    detections, lines = analysis.detections, [table.lines[place] for place in table.listed]
    positions = np.array([line.position for line in lines], int)
    documents, text_of = np.unique(detections.document[positions], return_inverse=True)
    sentences = list(map(detections.sentences_of, documents.tolist()))
    texts = [list(map(detections.quote, own)) for own in sentences]
    within = [line.position - sentences[text].start for line, text in zip(lines, text_of, strict=True)]
    topic_of = dict(zip(np.flatnonzero(detections.found).tolist(), topics.leading.tolist(), strict=True))
    places = list(map(detections.place, documents.tolist()))
    files = {file: number for number, file in enumerate(dict.fromkeys(file for file, _ in places))}
    grouped, ids = {column.name for column in analysis.groupings}, analysis.ids
    return {
        "listed": {
            "line": table.listed,
            "text": text_of.tolist(),
            "sentence": within,
            "marks": [
                _marks(texts[text][at], {"wanted": find.clause} if find else detections.spans(position))
                for (position, find), text, at in zip(lines, text_of, within, strict=True)
            ],
            "topic": [topic_of.get(line.position, NO_TOPIC) for line in lines],
            "probability": None if analysis.ranking else detections.probability[positions].round(3).tolist(),
        },
        "texts": {
            "sentences": texts,
            "files": list(files),
            "file": [files[file] for file, _ in places],
            "row": [row for _, row in places],
            "id": ids and [shortened(ids.values[code]) for code in ids.codes[documents]],
            "shown": [
                {"title": column.title, "values": [shortened(column.values[code]) for code in column.codes[documents]]}
                for column in analysis.shown
                if column.name not in grouped
            ],
        },
    }


def _marks(sentence: str, spans: Mapping[str, Span]) -> list[tuple[int, int, str]]:
    """JavaScript counts an emoji as two characters."""

    def offset(end: int) -> int:
        return len(sentence[:end].encode("utf-16-le", "surrogatepass")) // 2

    return sorted((offset(start), offset(end), name) for name, (start, end) in spans.items())
