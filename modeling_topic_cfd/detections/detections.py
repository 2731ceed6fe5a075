"""One or more detection outputs, ready for analysis."""

import logging
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..columns.column import DETECTED_LANGUAGE, Column, Documents
from ..columns.repeats import are_repeats, id_column
from ..columns.timeline import date_column
from ..data.labels import COUNTERFACTUAL_LABELS
from ..errors import InputError, counted, listed
from ..screen.audit import SCORED_BY, SCORERS
from ..tables.documents import TEXT_COLUMN
from ..tables.frames import Frame
from ..tables.inputs import Paths, short_names
from ..tables.table import Source
from ..text.markup import CleanText
from ..text.masking import masked
from .reading import output_paths, read_table
from .schema import OWN_FIELDS, SPAN_PARTS
from .summary import Summary, class_to_count, joined_summary, sources_of
from .table import carried_column, carried_values, joined

logger = logging.getLogger(__name__)

UNITS = ("sentence", "document")
NO_TOPIC = -1


class Units(NamedTuple):
    """What is counted: sentences, or documents. A document is found if any of its sentences is."""

    document: np.ndarray
    found: np.ndarray
    probability: np.ndarray


class _Output(NamedTuple):
    name: str
    summary: Summary | None
    size: int
    labels: list[str]  # those that occur


class Detections(Documents):
    """`table` and the arrays have an entry for each sentence, in document order. `rows` has one for each document.

    Several outputs are read as one. Their rows are numbered throughout, and the column `file` tells them apart.
    A document that is there more than once is held once, and `repeats` counts the others.
    """

    def __init__(
        self,
        found: Paths | Frame,
        id_name: str | None = None,
        date_name: str | None = None,
        table: pa.Table | None = None,
        mask: bool = True,
    ) -> None:
        """The names are those of --id and --date. `table` has the rows of `found`, if the caller still holds them."""
        self.date_name, self.is_masked, self._said = date_name, mask, set()
        self.paths = output_paths(found)
        self.path = self.paths[0]
        self.mismatches: list[str] = []  # between several outputs, in words for readers
        self._outputs: list[_Output] = []
        self.sources: list[Source] = []  # with `row` as in `rows`
        table = self._read([found] if isinstance(found, Frame) else [*self.paths], table)
        # The user may have sorted the file.
        order = np.lexsort((table["start"], carried_values(table, TEXT_COLUMN)[0], table["row"]))
        self.summary = self._shared_summary()
        self._take(table.unify_dictionaries().take(order) if (np.diff(order) < 0).any() else table)
        if date_name is not None:
            date_column(self)  # a wrong name is refused even where no date is needed
        is_repeat = np.zeros(0, bool)
        self.id_name: str | None = None  # of the column that identifies a document
        if len(self):
            texts, sizes = self._texts()
            ids = id_column(self, texts, id_name)
            self.id_name = ids.name if ids else None
            is_repeat = are_repeats(self, texts, sizes, id_name, ids)
        self.repeats = int(is_repeat.sum())
        if self.repeats:
            self.say(f"{self.repeats_note} To count every row, give --id none.")
            self._take(self.table.filter(~is_repeat[self.document]))

    def _take(self, table: pa.Table) -> None:
        self.table = table
        self.rows, firsts, self.document = np.unique(table["row"], return_index=True, return_inverse=True)
        self.start, self.probability = table["start"].to_numpy(), table["probability"].to_numpy()
        self.topic = table["topic"].fill_null(NO_TOPIC).to_numpy()
        if len({str(output.summary.topic_words) for output in self._outputs if output.summary}) > 1:
            self.topic = np.full(len(self), NO_TOPIC)  # the numbers mean different things
        self.label_names, self.label = self._labels()
        self.found = self._is_labelled(self.label)
        if len(self.label_names) > 2:
            # The file has the probability of the label given, which leaves at most this for the counted one.
            self.probability = np.where(self.found, self.probability, 1 - self.probability)

        self.columns = {name: self._column(name, firsts) for name in table.column_names if name not in OWN_FIELDS}
        # Before languages were detected, a column of that name was the input's.
        self.has_detected_language = not self.summary or DETECTED_LANGUAGE not in (self.summary.kept_columns or [])
        if SCORED_BY in self.columns and set(self.columns[SCORED_BY].values) <= {"", *SCORERS}:
            del self.columns[SCORED_BY]  # otherwise it is the input's
        text_columns = self._column(TEXT_COLUMN, slice(None))
        self.text_column, self.text_column_names = text_columns.codes, list[str]()  # the first indexes the second
        if ((np.diff(self.document) == 0) & (np.diff(self.text_column) != 0)).any():
            self.text_column_names = text_columns.values
            del self.columns[TEXT_COLUMN]  # it describes a sentence, and no document

    def __len__(self) -> int:
        return len(self.table)

    @property
    def name(self) -> str:
        """For readers, without folders."""
        more = len(self.paths) - 1
        return f"{self.path.name} and {counted(more, 'other output')}" if more else self.path.name

    @property
    def repeats_note(self) -> str:
        """Empty if there were none."""
        rows = counted(self.repeats, "row that repeats", "rows that repeat")
        return f"Left out {rows} another, so that each counts once." if self.repeats else ""

    def clean(self, index: int) -> CleanText:
        return CleanText(self.table["sentence"][index].as_py())

    def sentence(self, index: int) -> str:
        """As models read it and people see it, without markup."""
        return self.clean(index).text

    def quote(self, index: int) -> str:
        """The sentence as it may be passed on. Offsets into one hold for the other."""
        return masked(self.sentence(index)) if self.is_masked else self.sentence(index)

    def sentences_of(self, document: int) -> range:
        return range(*np.searchsorted(self.document, [document, document + 1]).tolist())

    def place(self, document: int) -> tuple[str, int]:
        """The file, with the sheet if there are several, and the row that a spreadsheet shows."""
        row = int(self.rows[document])
        source = self.sources[bisect_right(self.sources, row, key=lambda source: source.row) - 1]
        return source.file + (f" ({source.sheet})" if source.sheet else ""), row - source.row + source.shown_row

    def spans(self, index: int) -> dict[str, tuple[int, int]]:
        """As offsets in `sentence`."""
        source, spans = self.table["sentence"][index].as_py(), {}
        for name, parts in SPAN_PARTS.items():
            if text := self.table[name][index].as_py():
                start = (self.table[parts["start"]][index].as_py() or 0) - int(self.start[index])
                if start < 0 or not source.startswith(text, start):
                    start = source.find(text)  # reading CSV shortens Windows line ends
                if start >= 0:
                    spans[name] = CleanText(source).from_source((start, start + len(text)))
        return spans

    def units(self, unit: str) -> Units:
        if unit == "sentence":
            return Units(self.document, self.found, self.probability)
        documents = np.arange(len(self.rows))
        firsts = np.searchsorted(self.document, documents)
        return Units(documents, *(np.maximum.reduceat(values, firsts) for values in (self.found, self.probability)))

    def why_no_rates(self) -> str | None:
        """A rate needs every sentence that the detector read."""
        again = "Run `topic-cfd detect` again and keep every sentence."
        for name, summary, size, labels in self._outputs:
            if summary and summary.only_counterfactuals:
                return f"{name} kept only the counterfactuals, so it can't give a rate. {again}"
            if summary and summary.rows_written != size:
                written = f"detection wrote {summary.rows_written:,}"
                return f"{name} has {counted(size, 'row')}, but {written}: it was filtered, cut or extended. {again}"
            if not size:
                return f"{name} has no sentences."
            if not summary and labels == [self.label]:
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

    def _read(self, sources: list[Path | Frame], held: pa.Table | None) -> pa.Table:
        parts, first_row = [], 0
        for source, path, name in zip(sources, self.paths, short_names(list(map(str, self.paths))), strict=True):
            summary, part = Summary.of(source), read_table(source) if held is None else held
            if not len(part) and summary is None:
                raise InputError(f"{source} is empty. Name the output of `topic-cfd detect`.")
            if not len(part) and summary and summary.rows_written:
                written = f"detection wrote {counted(summary.rows_written, 'row')}"
                raise InputError(f"{source} is empty, but {written} to it. Run `topic-cfd detect` again.")
            self._outputs.append(_Output(path.name, summary, len(part), part["label"].unique().to_pylist()))
            if len(sources) > 1 and "file" not in part.column_names:
                part = part.append_column("file", carried_column([name]).take(np.zeros(len(part), int)))
            self.sources += (replace(one, row=one.row + first_row) for one in sources_of(summary, path.name))
            parts.append(part.set_column(0, "row", rows := pc.add(part["row"], first_row)))
            first_row = int(np.max(rows.to_numpy(), initial=first_row - 1)) + 1
        return joined(parts)

    def _texts(self) -> tuple[np.ndarray, np.ndarray]:
        """For each document a number that is the same for the same sentences, and their size in bytes."""
        sentences = self.table["sentence"]
        codes = pc.index_in(sentences, sentences.unique()).to_numpy()
        hashes = np.random.default_rng(0).integers(2**64, size=codes.max() + 1, dtype=np.uint64)[codes]
        firsts = np.searchsorted(self.document, np.arange(len(self.rows)))
        texts = np.unique(np.add.reduceat(hashes, firsts), return_inverse=True)[1]
        return texts, np.add.reduceat(pc.binary_length(sentences).to_numpy(), firsts)

    def _column(self, name: str, sentences: np.ndarray | slice) -> Column:
        codes, values = carried_values(self.table, name)
        return Column.of(name, codes[sentences], values)

    def _shared_summary(self) -> Summary | None:
        summaries = [output.summary for output in self._outputs if output.summary]
        if len(self._outputs) == 1 or not summaries:
            return summaries[0] if summaries else None
        first = summaries[0]
        if any(summary.labels != first.labels for summary in summaries):
            raise InputError(f"{self.name} have different labels. Name outputs of one model.")
        versions = {(summary.origin.detector, summary.origin.version) for summary in summaries if summary.origin}
        if len(versions) > len(dict(versions)):
            raise InputError(
                f"{self.name} come from two versions of one detector, whose rates cannot be compared. "
                "Run `topic-cfd detect` again on the older input."
            )
        for field in ("model", "threshold", "class_prior"):
            if any(getattr(summary, field) != getattr(first, field) for summary in summaries):
                what = field.replace("_", " ")
                self.mismatches.append(f"{self.name} differ in their {what}, which moves their rates apart.")
                logger.warning(self.mismatches[-1])
        return joined_summary(summaries) if len(summaries) == len(self._outputs) else None

    def _is_labelled(self, label: str) -> np.ndarray:
        return pc.equal(self.table["label"], label).to_numpy()

    def _labels(self) -> tuple[list[str], str]:
        """The classes, and the one that is counted."""
        occurring = {label for output in self._outputs for label in output.labels}
        names = self.summary.labels if self.summary else list(COUNTERFACTUAL_LABELS)
        if strange := sorted(occurring - set(names)):
            if self.summary:
                raise InputError(
                    f"{self.path} has the label {listed(strange, 3)}, and its summary file knows only "
                    f"{listed(names)}. Run `topic-cfd detect` again, or delete the summary."
                )
            # With two classes the probability is that of class 1.
            names = sorted(occurring, key=lambda name: (self.probability[self._is_labelled(name)].mean(), name))
        return names, class_to_count(names, self.path)
