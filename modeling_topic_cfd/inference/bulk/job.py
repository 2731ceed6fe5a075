"""One run of `topic-cfd detect`: read, classify and write, a chunk at a time."""

import logging
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ...errors import InputError, counted
from ...formats.schema import Columns, kept_columns
from ...formats.summary import Counts, Skipped, Summary
from ...formats.writers import Csv, Format, JsonLines, TerminalTable, format_name
from ...tables.documents import Texts, chunked, count_rows
from ...text.sentences import SPLITTER_VERSION, is_blank
from .. import ready
from ..detector import Detector
from .output import SPLITTER, Output, resumable_file, standard_output
from .processes import Processes

logger = logging.getLogger(__name__)

_COUNTERFACTUAL = "counterfactual"


@dataclass(frozen=True)
class BulkOptions:
    """What `topic-cfd detect` is asked to do, named after its flags."""

    file: str | None
    text: list[str] | None
    text_column: str | None
    encoding: str | None
    keep_columns: str | None
    split: bool
    output: Path | None
    format: str | None
    only_counterfactuals: bool
    restart: bool
    model: str | None
    engine: str
    device: str | None
    threshold: float | None
    class_prior: str | None


def detect_in_bulk(options: BulkOptions) -> None:
    processes = Processes()

    def open_detector() -> Detector:
        return Detector(
            options.model,
            engine=options.engine,
            threshold=options.threshold,
            class_prior=options.class_prior,
            device=processes.device(options.device, options.engine),
        )

    if processes.index:
        processes.serve(open_detector)
        return
    with processes.leading():
        _Job(options, processes, open_detector).run()


class _Job:
    def __init__(self, options: BulkOptions, processes: Processes, open_detector: Callable[[], Detector]) -> None:
        """Mistakes in the files are reported first, because a model is slow to open."""
        self.options, self.processes = options, processes
        self.input_state = _file_state(options.file)
        self.texts = _open_texts(options)
        name = format_name(options.output, options.format, options.file)
        # A table is for reading, so it shows only the columns that are asked for.
        wanted = "none" if name == "table" and options.keep_columns is None else options.keep_columns
        kept = kept_columns(self.texts, wanted)
        self.detector = open_detector()
        processes.check_models(self.detector)
        labels = self.detector.label_names
        self.positive = labels[1] if len(labels) == 2 else _COUNTERFACTUAL
        if options.only_counterfactuals and self.positive not in labels:
            raise InputError(f"This model has no class {_COUNTERFACTUAL!r}. Leave out --only-counterfactuals.")
        self.columns = Columns(self.detector.has_spans, kept)
        self.format = _open_format(name, self.columns, labels)

    def run(self) -> None:
        with self._open_output() as output:
            self._write_rows(output)
            if _file_state(self.options.file) != self.input_state:
                raise InputError(f"{self.options.file} changed while it was being read. Run the command again.")
            output.finish(self._summary(output.counts))
        if self.options.output is not None:
            counts = output.counts
            logger.info(
                f"Found {counted(counts.counterfactuals, 'counterfactual')} in {counted(counts.sentences, 'sentence')} "
                f"of {counted(counts.documents, 'document')}. "
                f"Wrote {counted(counts.rows_written, 'row')} to {self.options.output}."
            )

    def _open_output(self) -> AbstractContextManager[Output]:
        if self.options.output is None:
            return standard_output(self.format)
        return resumable_file(self.options.output, self.format, self._settings(), self.options.restart)

    def _settings(self) -> dict[str, Any]:
        """What another run must share to continue this one."""
        options = self.options
        return self.detector.identity() | {
            "--threshold": options.threshold,
            "--class-prior": None if options.class_prior is None else self.detector.class_prior,
            "--no-split": not options.split,
            SPLITTER: SPLITTER_VERSION if options.split else None,
            "--only-counterfactuals": options.only_counterfactuals,
            "text column": self.texts.column,
            "set of kept columns": [[name, position, str(kind)] for name, position, kind in self.columns.kept],
        }

    def _summary(self, counts: Counts) -> Summary:
        options, detector, texts = self.options, self.detector, self.texts
        return Summary(
            **asdict(counts),
            model=options.model or ready.DEFAULT,
            origin=detector.origin,
            engine=detector.engine,
            labels=detector.label_names,
            threshold=options.threshold,
            class_prior=detector.class_prior,
            topic_words=detector.topic_words(),
            input=Path(texts.table.name).name,
            text_column=None if options.text or texts.is_typed else texts.table.columns[texts.column],
            kept_columns=[column.name for column in self.columns.kept],
            only_counterfactuals=options.only_counterfactuals,
            empty_rows=Skipped(texts.empty.places.count, texts.empty.rows),
            unreadable_rows=Skipped(texts.unreadable.places.count, texts.unreadable.rows),
        )

    def _write_rows(self, output: Output) -> None:
        options, counts = self.options, output.counts
        chunks = output.remaining(chunked(self.texts.documents(is_blank), 1 if self.texts.is_typed else None))
        with self._progress_bar(counts.documents) as bar:
            for chunk, results in self.processes.detect(self.detector, chunks, options.split):
                found = [result for result in results if result["label"] == self.positive]
                written = found if options.only_counterfactuals else results
                counts.documents += len(chunk)
                counts.sentences += len(results)
                counts.counterfactuals += len(found)
                counts.rows_written += len(written)
                cells = {document.row: document.cells for document in chunk}
                output.write(chunk, self.format.encode([(result, cells[result["row"]]) for result in written]))
                bar.set_postfix_str(counted(counts.counterfactuals, "counterfactual"), refresh=False)
                bar.update(chunk[-1].row + 1 - bar.n)
            bar.update((bar.total or bar.n) - bar.n)  # empty rows at the end

    def _progress_bar(self, documents_done: int) -> tqdm:
        options, texts = self.options, self.texts
        rows_in_terminal = options.output is None and sys.stdout.isatty()
        shown = sys.stderr.isatty() and not (rows_in_terminal or options.text or texts.is_typed)
        total = (
            count_rows(options.file, options.text_column, options.encoding)
            if shown and options.file and self.input_state
            else None
        )
        done = documents_done + texts.empty.places.count + texts.unreadable.places.count
        return tqdm(total=total, initial=done, unit=" rows", disable=not shown)


def _open_texts(options: BulkOptions) -> Texts:
    if options.file is not None:
        return Texts.open(options.file, options.text_column, options.encoding)
    if not options.text or any(map(is_blank, options.text)):
        raise InputError("--text is empty. Give a sentence.")
    if options.text_column:
        raise InputError("--text has no columns. Leave out --text-column, or name a file.")
    return Texts.of("--text", options.text)


def _file_state(file: str | None) -> tuple[int, int] | None:
    """None for what can be read only once, such as a pipe."""
    if file is None or file == "-" or not (path := Path(file).expanduser()).is_file():
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _open_format(name: str, columns: Columns, labels: Sequence[str]) -> Format:
    if name == "parquet":
        from ...formats.parquet import Parquet  # Arrow is slow to import

        return Parquet(columns)
    if name == "table":
        return TerminalTable(columns, labels)
    return Csv(columns) if name == "csv" else JsonLines(columns)
