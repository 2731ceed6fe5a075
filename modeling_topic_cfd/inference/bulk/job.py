"""One run of `topic-cfd detect`: read, classify and write, a chunk at a time."""

import logging
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from tqdm.auto import tqdm

from ...errors import InputError, counted
from ...formats.audit import AUDIT, SCORERS
from ...formats.excel import Excel, check_row_limit
from ...formats.language_counts import listed_languages
from ...formats.schema import SCORED_BY, Columns, Finding, added_columns, kept_columns
from ...formats.summary import Counts, Skipped, Summary
from ...formats.writers import Csv, Format, JsonLines, TerminalTable, format_name
from ...model.label_prior import Prior
from ...tables.documents import Chunk, Document, Texts, chunked, count_rows
from ...tables.frames import Frame
from ...tables.inputs import Paths, input_files
from ...tables.table import quiet
from ...text.language import identify_language, language_code
from ...text.sentences import SPLITTER_VERSION, is_blank, split_sentences
from .. import ready
from ..detector import Detector
from .output import SPLITTER, Output, resumable_file, standard_output, unfinished_settings
from .processes import OpenDetector, Processes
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
    screen: bool | None = None  # by default with the engine "auto"
    device: str | None = None
    threshold: float | None = None
    class_prior: Prior | None = None
    progress: bool | None = None  # by default there is a bar in a terminal

    def __post_init__(self) -> None:
        settings = (self.screen, self.device, self.threshold, self.class_prior)
        if self.detector and (self.engine != "auto" or any(setting is not None for setting in settings)):
            raise InputError(
                "A Detector has its own engine, screen, device, threshold and class_prior. Give them to it."
            )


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

    def open_detector(in_place_of_auto: str, screen_by_default: bool | None) -> Detector:
        engine = in_place_of_auto if options.engine == "auto" else options.engine
        return options.detector or Detector(
            options.model,
            engine=engine,
            threshold=options.threshold,
            class_prior=options.class_prior,
            device=processes.device(options.device, engine),
            screen=screen_by_default if options.screen is None else options.screen,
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
        open_detector: OpenDetector,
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
        added = added_columns(False, self.has_language)
        carried = kept_columns(self.texts, wanted, added) + added
        if check_columns:
            check_columns([column.name for column in carried])
        if name == "xlsx" and not options.only_counterfactuals and self._can_read_twice():
            self._check_sheet_size()
        self.detector = self._detector_to_carry_on(open_detector, last_settings(scores) if scores else unfinished)
        processes.check_models(self.detector)
        labels = self.detector.label_names
        self.positive = labels[1] if len(labels) == 2 else _COUNTERFACTUAL
        if options.only_counterfactuals and self.positive not in labels:
            raise InputError(f"This model has no class {_COUNTERFACTUAL!r}. Leave out --only-counterfactuals.")
        added = added_columns(self.detector.screen, self.has_language)
        self.kept = kept_columns(self.texts, wanted, added)
        self.columns = Columns(self.detector.has_spans, self.kept + added)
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
        if summary.audit and (self.options.output or summary.audit.audited):
            logger.info(summary.audit)
        for warning in summary.warnings:
            logger.warning(warning)
        return summary

    def _detector_to_carry_on(self, open_detector: OpenDetector, earlier: dict[str, Any]) -> Detector:
        """An earlier run's engine and screen stay, if only these defaults stand in the way of using its work."""
        options, detector = self.options, open_detector("auto", None)
        if options.engine != "auto" or options.detector or not earlier:
            return detector
        differences = {name for name, value in detector.identity().items() if earlier.get(name) != value}
        without_screen = options.screen is None and detector.screen and not earlier.get("screen")
        if not differences or differences - {"engine", *["screen"] * without_screen}:
            return detector
        kept = f"the {earlier['engine']} engine{' without the screen' * without_screen}"
        logger.info(f"Keeping {kept} instead, because it did the work so far.")
        return open_detector(earlier["engine"], detector.screen and not without_screen)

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
        if scores:
            score = partial(SavedScores(scores, self._scoring_settings()).scored, score=score)
        as_read: deque[Chunk] = deque()  # with several processes, `score` reads ahead

        def with_languages() -> Iterator[Chunk]:
            for chunk in chunks:
                as_read.append(chunk)
                yield self._with_languages(chunk)

        with self._progress_bar(counts.documents) as bar:
            for chunk, findings in score(with_languages()):
                found = [(result, cells) for result, cells in findings if result["label"] == self.positive]
                written = found if options.only_counterfactuals else findings
                self._count(counts, chunk, findings, found)
                counts.rows_written += len(written)
                rows = _with_scorers(written) if self.detector.screen else written
                output.write(as_read.popleft(), self.format.pieces(rows))
                bar.set_postfix_str(counted(counts.counterfactuals, "counterfactual"), refresh=False)
                bar.update(chunk[-1].row + 1 - bar.n)
            bar.update((bar.total or bar.n) - bar.n)  # empty rows at the end

    def _with_languages(self, chunk: Chunk) -> Chunk:
        """The language becomes the last cell. A row's texts are read together, since a title alone says little."""
        languages = {
            row: self.language or identify_language("\n".join(document.text for document in documents))
            for row, documents in groupby(chunk, lambda document: document.row)
        }
        return [Document(row, text, [*cells, languages[row]]) for row, text, cells in chunk]

    def _count(self, counts: Counts, chunk: Chunk, findings: list[Finding], found: list[Finding]) -> None:
        languages = {row: cells[-1] for row, _, cells in chunk}
        counts.documents += len(languages)
        counts.sentences += len(findings)
        counts.counterfactuals += len(found)
        if self.has_language:
            counts.languages = dict((Counter(counts.languages) + Counter(languages.values())).most_common())
        if self.detector.screen:
            scorers = Counter(counts.scored_by) + Counter(result[SCORED_BY] for result, _ in findings)
            counts.scored_by = {scorer: scorers[scorer] for scorer in SCORERS}
            counts.audit_finds += sum(result[SCORED_BY] == AUDIT for result, _ in found)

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


def _with_scorers(findings: list[Finding]) -> list[Finding]:
    """The scorer becomes the cell before the language."""
    return [(result, [*cells[:-1], result[SCORED_BY], cells[-1]]) for result, cells in findings]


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
