"""A detection output read back into memory, as compact arrays: a million dictionaries would take gigabytes."""

import logging
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..data.labels import COUNTERFACTUAL_LABELS
from ..errors import InputError, counted, first_line, listed
from ..model.spans import SPAN_NAMES
from ..tables.documents import TEXT_COLUMN
from ..tables.frames import Frame
from ..tables.inputs import Paths, matching_paths, short_names
from ..tables.table import cell_text
from .audit import SCORERS
from .records import Record, read_records
from .schema import OWN_COLUMNS, SCORED_BY
from .summary import SUMMARY_ATTRIBUTE, Summary, joined_summary

logger = logging.getLogger(__name__)

UNITS = ("sentence", "document")

NO_TOPIC = -1
_MOST_TOPICS = 100_000

Spans = dict[str, tuple[int, int]]  # offsets in the sentence


@dataclass(frozen=True)
class Column:
    """A value for each document, as its position in `values`. Every value is in use."""

    name: str
    codes: np.ndarray
    values: list[str]
    period: str | None = None  # where the values are months or the like; `name` then ends in it, as in "date:month"

    @property
    def source(self) -> str:
        """The input's column."""
        return self.name.removesuffix(f":{self.period}") if self.period else self.name

    @property
    def title(self) -> str:
        """For readers, to whom the month of "date" is just "month"."""
        if self.period is None:
            return self.name
        return self.period if self.source.casefold() == "date" else f"{self.source} ({self.period})"

    @classmethod
    def of(cls, name: str, codes: np.ndarray, values: Sequence[str]) -> "Column":
        used, codes = np.unique(codes, return_inverse=True)
        return cls(name, codes, [values[code] for code in used.tolist()])


@dataclass(frozen=True)
class Units:
    """What is counted: sentences, or documents. A document is found if any of its sentences is."""

    document: np.ndarray
    found: np.ndarray
    probability: np.ndarray


class _Output(NamedTuple):
    path: Path
    summary: Summary | None
    records: slice  # among those of all the outputs


def output_paths(paths: Paths | Frame) -> list[Path]:
    if isinstance(paths, Frame):
        return [Path(paths.name)]  # for messages
    if found := [Path(name).expanduser() for name in matching_paths(paths)]:
        return found
    raise InputError("No file is named. Name the output of `topic-cfd detect`.")


class Detections:
    """The arrays have an entry for each sentence, in document order. `rows` has one for each document.

    Several outputs are read as one. Their rows are numbered throughout, and the column `file` tells them apart.
    """

    def __init__(self, paths: Paths | Frame) -> None:
        self.paths = output_paths(paths)
        self.path = self.paths[0]
        read = self._read = _Collector()
        sources: Sequence[Path | Frame] = [paths] if isinstance(paths, Frame) else self.paths
        labelled = zip(sources, short_names(list(map(str, self.paths))), strict=True)
        self._outputs = [_collect(read, path, name if len(self.paths) > 1 else None) for path, name in labelled]
        self.summary = self._shared_summary()
        # The user may have sorted the file.
        self._order = np.lexsort((read.starts, read.text_columns, read.rows))
        self.text_column = np.asarray(read.text_columns)[self._order]  # its position in `text_column_names`
        self.text_column_names = list(read.text_column_codes)
        self.rows, self.document = np.unique(np.asarray(read.rows)[self._order], return_inverse=True)
        self.start, self.topic = np.asarray(read.starts)[self._order], np.asarray(read.topics)[self._order]
        self.probability = np.asarray(read.probabilities)[self._order]
        labels = np.asarray(read.labels)[self._order]
        self.label_names = self.summary.labels if self.summary else self._guess_label_names(labels)
        self.label = self._counted_label()
        self.found = labels == read.label_codes.get(self.label, -1)
        if len(self.label_names) > 2:
            # The file has the probability of the label given, which leaves at most this for the counted one.
            self.probability = np.where(self.found, self.probability, 1 - self.probability)
        first_runs = np.unique(read.run_rows, return_index=True)[1]
        self.columns = {
            name: Column.of(name, np.asarray(codes)[first_runs], list(values))
            for name, (codes, values) in read.columns.items()
        }
        read.columns.clear()
        if ((np.diff(self.document) == 0) & (np.diff(self.text_column) != 0)).any():
            del self.columns[TEXT_COLUMN]  # it describes a sentence, and no document
        else:
            self.text_column_names = []

    def __len__(self) -> int:
        return len(self.found)

    @property
    def name(self) -> str:
        """For readers, without folders."""
        more = len(self.paths) - 1
        return self.path.name + f" and {counted(more, 'other output')}" * bool(more)

    def sentence(self, index: int) -> str:
        position, ends = self._order[index], self._read.text_ends
        return self._read.text[ends[position] : ends[position + 1]].decode()

    def spans(self, index: int) -> Spans:
        return self._read.spans.get(int(self._order[index]), {})

    def units(self, unit: str) -> Units:
        if unit == "sentence":
            return Units(self.document, self.found, self.probability)
        documents = np.arange(len(self.rows))
        firsts = np.searchsorted(self.document, documents)
        return Units(documents, *(np.maximum.reduceat(values, firsts) for values in (self.found, self.probability)))

    def why_no_rates(self) -> str | None:
        """A rate needs every sentence that the detector read."""
        again = "Run `topic-cfd detect` again and keep every sentence."
        found = np.asarray(self._read.labels) == self._read.label_codes.get(self.label, -1)
        for path, summary, records in self._outputs:
            name, count = path.name, records.stop - records.start
            if summary and summary.only_counterfactuals:
                return f"{name} kept only the counterfactuals, so it can't give a rate. {again}"
            if summary and summary.rows_written != count:
                written = f"detection wrote {summary.rows_written:,}"
                return f"{name} has {counted(count, 'row')}, but {written}: it was filtered, cut or extended. {again}"
            if not count:
                return f"{name} has no sentences."
            if not summary and found[records].all():
                return f"Every row of {name} is {self.label}, so it seems to have kept only those. {again}"
        return self.why_no_documents()

    def why_no_documents(self) -> str | None:
        """Documents are told apart by their row."""
        if ((np.diff(self.document) == 0) & (np.diff(self.text_column) == 0) & (np.diff(self.start) == 0)).any():
            return (
                f"{self.name} has sentences with the same row and start, as joined outputs do. "
                "Name the outputs one after another, without joining them."
            )
        return None

    def require_all_sentences(self) -> None:
        if reason := self.why_no_rates():
            raise InputError(reason)

    def _shared_summary(self) -> Summary | None:
        summaries = [output.summary for output in self._outputs if output.summary]
        if len(self._outputs) == 1 or not summaries:
            return summaries[0] if summaries else None
        first = summaries[0]
        if any(summary.labels != first.labels for summary in summaries):
            raise InputError(f"{self.name} have different labels. Name outputs of one model.")
        for field in ("model", "threshold", "class_prior"):
            if any(getattr(summary, field) != getattr(first, field) for summary in summaries):
                logger.warning(f"{self.name} differ in their {field.replace('_', ' ')}, which moves their rates apart.")
        if any(summary.topic_words != first.topic_words for summary in summaries):
            self._read.topics = array("i", [NO_TOPIC]) * len(self._read.topics)  # the numbers mean different things
        return joined_summary(summaries) if len(summaries) == len(self._outputs) else None

    def _guess_label_names(self, labels: np.ndarray) -> list[str]:
        code_of = self._read.label_codes
        if code_of.keys() <= set(COUNTERFACTUAL_LABELS):
            return list(COUNTERFACTUAL_LABELS)
        # With two classes the probability is that of class 1.
        return sorted(code_of, key=lambda name: self.probability[labels == code_of[name]].mean())

    def _counted_label(self) -> str:
        if strange := self._read.label_codes.keys() - set(self.label_names):
            raise InputError(
                f"{self.path} has the label {listed(sorted(strange), 3)}, and its summary file knows only "
                f"{listed(self.label_names)}. Run `topic-cfd detect` again, or delete the summary."
            )
        if len(self.label_names) == 2:
            return self.label_names[1]
        if COUNTERFACTUAL_LABELS[1] in self.label_names:
            return COUNTERFACTUAL_LABELS[1]
        raise InputError(
            f"{self.path}: can't tell which of the labels {listed(self.label_names)} to count. "
            "Use a model with two classes, or one with a class called 'counterfactual'."
        )


class _Collector:
    """Gathers records in arrays, in the order of the file."""

    def __init__(self) -> None:
        self.rows, self.starts, self.topics, self.labels = array("q"), array("q"), array("i"), array("i")
        self.probabilities = array("d")
        self.label_codes: dict[str, int] = {}
        self.text_columns = array("i")
        self.text_column_codes: dict[str, int] = {}
        self.text, self.text_ends = bytearray(), array("q", [0])
        self.spans: dict[int, Spans] = {}
        # The input's own columns are the same for all sentences of a document, and are kept once for each run of them.
        self.run_rows = array("q")
        self.columns: dict[str, tuple[array[int], dict[str, int]]] = {}

    def add(self, record: Record, first_row: int) -> None:
        """Raises KeyError for a missing field, and ValueError, TypeError or OverflowError for a wrong one."""
        sentence, row, start = cell_text(record["sentence"]), first_row + int(record["row"]), int(record["start"])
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
        codes = self.text_column_codes
        self.text_columns.append(codes.setdefault(str(record.get(TEXT_COLUMN) or ""), len(codes)))
        self.rows.append(row)
        self.starts.append(start)
        self.probabilities.append(probability)
        self.topics.append(topic)
        self.text += sentence.encode()
        self.text_ends.append(len(self.text))

    def _add_document(self, record: Record, row: int) -> None:
        if record.get(SCORED_BY) in SCORERS:  # otherwise the input had a column of that name
            del record[SCORED_BY]
        if not record.keys() - OWN_COLUMNS.keys() <= self.columns.keys():
            for name in record:
                if name not in OWN_COLUMNS and name not in self.columns:
                    self.columns[name] = (array("i", [0]) * len(self.run_rows), {"": 0})
        self.run_rows.append(row)
        for name, (codes, code_of) in self.columns.items():
            codes.append(code_of.setdefault(_value_text(record.get(name)), len(code_of)))


def _collect(collector: _Collector, path: Path | Frame, name: str | None) -> _Output:
    """`name` is for the field `file`, where the output has none."""
    summary, first = _summary_of(path), len(collector.rows)
    first_row = int(np.max(collector.run_rows, initial=-1)) + 1
    for position, record in read_records(path):
        if name:
            record.setdefault("file", name)
        try:
            collector.add(record, first_row)
        except KeyError as error:
            raise InputError(
                f"{path}, line {position} has no {error}. Name the output of `topic-cfd detect`, with all its columns."
            ) from None
        except (ValueError, TypeError, OverflowError) as error:
            raise InputError(f"{path}, line {position} is not a detection's row: {first_line(error)}.") from None
    if len(collector.rows) == first and summary is None:
        raise InputError(f"{path} is empty. Name the output of `topic-cfd detect`.")
    return _Output(Path(str(path)), summary, slice(first, len(collector.rows)))


def _summary_of(output: Path | Frame) -> Summary | None:
    if isinstance(output, Path):
        return Summary.beside(output)
    stated = output.data.attrs.get(SUMMARY_ATTRIBUTE)
    return Summary.from_json(stated) if stated else None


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
