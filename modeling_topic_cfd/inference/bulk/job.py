"""One run of `topic-cfd detect`: read, classify and write, a chunk at a time."""

import logging
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from ...errors import InputError, counted
from ...formats.excel import Excel, check_row_limit
from ...formats.language_counts import listed_languages, unmeasured_warning
from ...formats.schema import LANGUAGE_CELL, Columns, Finding, kept_columns
from ...formats.summary import Counts, Skipped, Summary
from ...formats.writers import Csv, Format, JsonLines, TerminalTable, format_name
from ...model.label_prior import Prior
from ...tables.documents import Chunk, Texts, chunked, count_rows
from ...tables.frames import Frame
from ...tables.inputs import Paths, input_files
from ...tables.table import quiet
from ...text.language import identify_language, language_code
from ...text.sentences import SPLITTER_VERSION, is_blank, split_sentences
from .. import ready
from ..detector import Detector
from .output import SPLITTER, Output, resumable_file, standard_output, unfinished_settings
from .processes import Processes
from .saved_scores import SavedScores, last_settings

logger = logging.getLogger(__name__)

_COUNTERFACTUAL = "counterfactual"
_LANGUAGE = "--language"


@dataclass(frozen=True)
class BulkOptions:
    """What `topic-cfd detect` is asked to do, named after its flags."""

    file: Paths | Frame | None = None
    text: list[str] | None = None
    text_column: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    keep_columns: str | None = None
    split: bool = True
    language: str | None = None
    output: Path | None = None
    format: str | None = None
    bom: bool = False
    only_counterfactuals: bool = False
    restart: bool = False
    model: str | None = None
    detector: Detector | None = None  # in place of `model`, for one that is open already
    engine: str = "auto"
    device: str | None = None
    threshold: float | None = None
    class_prior: Prior | None = None
    progress: bool | None = None  # by default there is a bar in a terminal

    def __post_init__(self) -> None:
        is_tuned = (self.engine, self.device, self.threshold, self.class_prior) != ("auto", None, None, None)
        if is_tuned and self.detector:
            raise InputError("A Detector has its own engine, device, threshold and class_prior. Give them to it.")


def detect_in_bulk(
    options: BulkOptions, scores: Path | None = None, check_columns: Callable[[list[str]], None] | None = None
) -> Summary | None:
    """Of several processes, only the first gets the summary.

    Args:
        options: What to do.
        scores: A file that keeps each text's results for later runs.
        check_columns: Is given the kept columns' names before the work starts, and may refuse them.
    """
    processes = Processes()

    def open_detector(in_place_of_auto: str) -> Detector:
        engine = in_place_of_auto if options.engine == "auto" else options.engine
        return options.detector or Detector(
            options.model,
            engine=engine,
            threshold=options.threshold,
            class_prior=options.class_prior,
            device=processes.device(options.device, engine),
        )

    if processes.index:
        processes.serve(open_detector)
        return None
    with processes.leading():
        return _Job(options, processes, open_detector, scores, check_columns).run()


class _Job:
    def __init__(
        self,
        options: BulkOptions,
        processes: Processes,
        open_detector: Callable[[str], Detector],
        scores: Path | None,
        check_columns: Callable[[list[str]], None] | None,
    ) -> None:
        """Mistakes in the files are reported first, because a model is slow to open."""
        self.options, self.processes, self.scores = options, processes, scores
        self.language = None if options.language is None else language_code(options.language)
        with quiet():
            self.input_states = {file: _file_state(file) for file in input_files(options.file or [])}
        self.texts = _open_texts(options)
        name = format_name(options.output, options.format, self.input_states)
        if options.bom and name != "csv":
            raise InputError("--bom is for CSV. Name a .csv file as --output, or leave it out.")
        # A table is for reading, so it shows only the columns that are asked for.
        wanted = "none" if name == "table" and options.keep_columns is None else options.keep_columns
        unfinished = unfinished_settings(options.output) if options.output and not options.restart else {}
        # A run that an earlier version began without languages keeps its columns to the end.
        self.has_language = not unfinished or bool(unfinished.get(_LANGUAGE) or self.language)
        self.kept = kept_columns(self.texts, wanted, self.has_language)
        carried = self.kept + [LANGUAGE_CELL] * self.has_language
        if check_columns:
            check_columns([column.name for column in carried])
        if name == "xlsx" and not options.only_counterfactuals and self._can_read_twice():
            self._check_sheet_size()
        self.detector = open_detector("auto")
        if engine := self._engine_to_keep(last_settings(scores) if scores else unfinished):
            logger.info(f"Keeping the {engine} engine instead, because it did the work so far.")
            self.detector = open_detector(engine)
        processes.check_models(self.detector)
        labels = self.detector.label_names
        self.positive = labels[1] if len(labels) == 2 else _COUNTERFACTUAL
        if options.only_counterfactuals and self.positive not in labels:
            raise InputError(f"This model has no class {_COUNTERFACTUAL!r}. Leave out --only-counterfactuals.")
        self.columns = Columns(self.detector.has_spans, carried)
        self.format = _open_format(name, self.columns, labels, options.bom)

    def run(self) -> Summary:
        with self._open_output() as output:
            self._write_rows(output)
            for file, state in self.input_states.items():
                if _file_state(file) != state:
                    raise InputError(f"{file} changed while it was being read. Run the command again.")
            summary = self._summary(output.counts)
            output.finish(summary)
        if summary.languages and self.options.output:
            logger.info(f"Documents by language: {listed_languages(summary.languages)}.")
        if warning := unmeasured_warning(summary.languages, summary.origin):
            logger.warning(warning)
        return summary

    def _engine_to_keep(self, earlier: dict[str, Any]) -> str | None:
        """That of an earlier run, if nothing but the choice of `auto` stands in the way of using its work."""
        if self.options.engine != "auto" or self.options.detector or not earlier:
            return None
        differences = [name for name, value in self.detector.identity().items() if earlier.get(name) != value]
        return earlier["engine"] if differences == ["engine"] else None

    def _can_read_twice(self) -> bool:
        return bool(self.options.file) and all(self.input_states.values())

    def _check_sheet_size(self) -> None:
        with quiet():
            texts = (document.text for document in _open_texts(self.options).documents(is_blank))
            check_row_limit(len(split_sentences(text)) if self.options.split else 1 for text in texts)

    def _open_output(self) -> AbstractContextManager[Output]:
        if self.options.output is None:
            return standard_output(self.format)
        return resumable_file(self.options.output, self.format, self._settings(), self.options.restart)

    def _settings(self) -> dict[str, Any]:
        """What another run must share to continue this one."""
        options, columns = self.options, self.texts.columns
        return self._scoring_settings() | {
            "--only-counterfactuals": options.only_counterfactuals,
            "--bom": options.bom or None,
            _LANGUAGE: (self.language or "detected") if self.has_language else None,
            "text column": columns[0] if len(columns) == 1 else list(columns),
            "set of kept columns": [[name, position, str(kind)] for name, position, kind in self.kept],
        }

    def _scoring_settings(self) -> dict[str, Any]:
        """All that decides the results of a text."""
        options, arguments = self.options, self.detector.arguments
        return self.detector.identity() | {
            "--threshold": arguments["threshold"],
            "--class-prior": None if arguments["class_prior"] is None else self.detector.class_prior,
            "--no-split": not options.split,
            SPLITTER: SPLITTER_VERSION if options.split else None,
        }

    def _summary(self, counts: Counts) -> Summary:
        options, detector, texts = self.options, self.detector, self.texts
        text_column = ",".join(texts.table.columns[column] for column in texts.columns)
        return Summary(
            **asdict(counts),
            model=str(detector.arguments["model"] or ready.DEFAULT),
            origin=detector.origin,
            engine=detector.engine,
            labels=detector.label_names,
            threshold=detector.arguments["threshold"],
            class_prior=detector.class_prior,
            topic_words=detector.topic_words(),
            input=Path(texts.table.name).name,
            text_column=None if options.text or texts.is_typed else text_column,
            kept_columns=[column.name for column in self.kept],
            only_counterfactuals=options.only_counterfactuals,
            empty_rows=Skipped(texts.empty.places.count, texts.empty.rows),
            unreadable_rows=Skipped(texts.unreadable.places.count, texts.unreadable.rows),
        )

    def _write_rows(self, output: Output) -> None:
        options, scores, counts = self.options, self.scores, output.counts
        documents = self.texts.documents(is_blank)
        chunks = output.remaining(([one] for one in documents) if self.texts.is_typed else chunked(documents))
        score = partial(self.processes.detect, self.detector, split=options.split)
        scored = SavedScores(scores, self._scoring_settings()).scored(chunks, score) if scores else score(chunks)
        with self._progress_bar(counts.documents) as bar:
            for chunk, scored_findings in scored:
                languages = self._languages(chunk) if self.has_language else {}
                findings = _with_languages(scored_findings, languages) if languages else scored_findings
                found = [(result, cells) for result, cells in findings if result["label"] == self.positive]
                written = found if options.only_counterfactuals else findings
                counts.documents += len({document.row for document in chunk})
                counts.languages = dict((Counter(counts.languages) + Counter(languages.values())).most_common())
                counts.sentences += len(findings)
                counts.counterfactuals += len(found)
                counts.rows_written += len(written)
                output.write(chunk, self.format.pieces(written))
                bar.set_postfix_str(counted(counts.counterfactuals, "counterfactual"), refresh=False)
                bar.update(chunk[-1].row + 1 - bar.n)
            bar.update((bar.total or bar.n) - bar.n)  # empty rows at the end

    def _languages(self, chunk: Chunk) -> dict[int, str]:
        """Of each row. Its texts are read together, since a title alone says little."""
        return {
            row: self.language or identify_language("\n".join(document.text for document in documents))
            for row, documents in groupby(chunk, lambda document: document.row)
        }

    def _progress_bar(self, documents_done: int) -> tqdm:
        options, texts = self.options, self.texts
        rows_in_terminal = options.output is None and sys.stdout.isatty()
        shown = sys.stderr.isatty() and not (rows_in_terminal or options.text or texts.is_typed)
        shown = shown if options.progress is None else options.progress
        total = (
            count_rows(options.file, options.text_column, options.encoding, options.sheet)
            if shown and options.file and self._can_read_twice()
            else None
        )
        done = documents_done + texts.empty.places.count + texts.unreadable.places.count
        return tqdm(total=total, initial=done, unit=" rows", disable=not shown)


def _with_languages(findings: list[Finding], languages: dict[int, str]) -> list[Finding]:
    """The language becomes the last cell. A document's sentences go on sharing one list of cells."""
    extended: list[Finding] = []
    for (row, cells), of_document in groupby(findings, lambda finding: (finding[0]["row"], finding[1])):
        shared = [*cells, languages[row]]
        extended += [(result, shared) for result, _ in of_document]
    return extended


def _open_texts(options: BulkOptions) -> Texts:
    if options.file:
        return Texts.open(options.file, options.text_column, options.encoding, options.sheet)
    if not options.text or any(map(is_blank, options.text)):
        raise InputError("--text is empty. Give a sentence.")
    if options.text_column:
        raise InputError("--text has no columns. Leave out --text-column, or name a file.")
    return Texts.of("--text", options.text)


def _file_state(file: str) -> tuple[int, int] | None:
    """None for what can be read only once, such as a pipe."""
    if file == "-" or not (path := Path(file).expanduser()).is_file():
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _open_format(name: str, columns: Columns, labels: Sequence[str], bom: bool) -> Format:
    if name == "parquet":
        from ...formats.parquet import Parquet  # Arrow is slow to import

        return Parquet(columns)
    if name == "xlsx":
        return Excel(columns)
    if name == "table":
        return TerminalTable(columns, labels)
    return Csv(columns, bom) if name == "csv" else JsonLines(columns)
