"""Gathers a detection output's records in compact arrays: a million dictionaries would take gigabytes."""

from array import array
from typing import Any

from ..data.table import cell_text
from ..model.spans import SPAN_NAMES
from .records import REQUIRED_FIELDS, Record

NO_TOPIC = -1
_MOST_TOPICS = 100_000
_DETECTOR_FIELDS = {*REQUIRED_FIELDS, "end", "topic"} | {
    name + part for name in SPAN_NAMES for part in ("", "_start", "_end")
}

Spans = dict[str, tuple[int, int]]  # offsets in the sentence


class Collector:
    def __init__(self) -> None:
        self.rows, self.starts, self.topics, self.labels = array("q"), array("q"), array("i"), array("i")
        self.probabilities = array("d")
        self.label_codes: dict[str, int] = {}
        self.text, self.text_ends = bytearray(), array("q", [0])
        self.spans: dict[int, Spans] = {}
        # The input's own columns are the same for all sentences of a document, and are kept once for each run of them.
        self.run_rows = array("q")
        self.columns: dict[str, tuple[array[int], dict[str, int]]] = {}

    def add(self, record: Record) -> None:
        """Raises KeyError for a missing field, and ValueError, TypeError or OverflowError for a wrong one."""
        sentence, row, start = cell_text(record["sentence"]), int(record["row"]), int(record["start"])
        probability, topic = record["probability"], record.get("topic")
        # A spreadsheet may have saved it with a decimal comma.
        probability = float(probability.replace(",", ".") if isinstance(probability, str) else probability)
        if not 0 <= probability <= 1:
            raise ValueError(f"the probability is {probability}")
        topic = NO_TOPIC if topic in (None, "") else int(float(topic))
        if not NO_TOPIC <= topic < _MOST_TOPICS:
            raise ValueError(f"the topic is {topic}")
        if record.get("antecedent") or record.get("consequent"):
            self.spans[len(self.rows)] = _spans(record, sentence, start)
        if not self.run_rows or row != self.run_rows[-1]:
            self._add_document(record, row)
        self.labels.append(self.label_codes.setdefault(str(record["label"]), len(self.label_codes)))
        self.rows.append(row)
        self.starts.append(start)
        self.probabilities.append(probability)
        self.topics.append(topic)
        self.text += sentence.encode()
        self.text_ends.append(len(self.text))

    def _add_document(self, record: Record, row: int) -> None:
        if not record.keys() - _DETECTOR_FIELDS <= self.columns.keys():
            for name in record:
                if name not in _DETECTOR_FIELDS and name not in self.columns:
                    self.columns[name] = (array("i", [0]) * len(self.run_rows), {"": 0})
        self.run_rows.append(row)
        for name, (codes, code_of) in self.columns.items():
            codes.append(code_of.setdefault(_value_text(record.get(name)), len(code_of)))


def _value_text(value: Any) -> str:
    """Five stars are "5" whether the file had 5, 5.0 or " 5"."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else cell_text(value).strip()


def _spans(record: Record, sentence: str, sentence_start: int) -> Spans:
    spans = {}
    for name in SPAN_NAMES:
        span = record.get(name)
        if not span:
            continue
        text, start = (span["text"], span["start"]) if isinstance(span, dict) else (span, record[f"{name}_start"])
        text, start = cell_text(text), int(float(start)) - sentence_start
        if start < 0 or not sentence.startswith(text, start):
            start = sentence.find(text)  # reading CSV shortens Windows line ends
        if start >= 0:
            spans[name] = (start, start + len(text))
    return spans
