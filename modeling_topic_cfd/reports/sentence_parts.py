"""Users' text, cut to length or into plain and highlighted parts."""

from itertools import pairwise

from ..detections.detections import Detections

_LONGEST_SENTENCE = 2000
_LONGEST_VALUE = 80


def sentence_parts(detections: Detections, index: int) -> list[tuple[str, str]]:
    """Each is a span's name or "", and a text."""
    sentence, spans = shortened(detections.quote(index), _LONGEST_SENTENCE), detections.spans(index)
    cuts = sorted({0, len(sentence), *(min(end, len(sentence)) for span in spans.values() for end in span)})
    return [
        (next((name for name, (first, last) in spans.items() if first <= start < last), ""), sentence[start:end])
        for start, end in pairwise(cuts)
    ]


def shortened(text: str, most: int = _LONGEST_VALUE) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
