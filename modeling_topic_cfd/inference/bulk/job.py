"""One run of `topic-cfd detect`: read, classify and write, a chunk at a time."""

import logging
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from tqdm import tqdm

from ...data.table import counted
from ...data.texts import Texts, count_rows
from ...errors import InputError
from ..chunks import chunked
from ..detector import Detector
from ..sentences import is_blank
from .columns import Columns, kept_columns
from .destination import format_name, open_format
from .options import BulkOptions
from .output import Output, standard_output
from .processes import Processes
from .resumable import resumable_file
from .summary import run_settings, summary

logger = logging.getLogger(__name__)

_COUNTERFACTUAL = "counterfactual"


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
        labels = self.detector._checkpoint.label_names
        self.positive = labels[1] if len(labels) == 2 else _COUNTERFACTUAL
        if options.only_counterfactuals and self.positive not in labels:
            raise InputError(f"This model has no class {_COUNTERFACTUAL!r}. Leave out --only-counterfactuals.")
        self.columns = Columns(bool(self.detector._checkpoint.config.get("span_head")), kept)
        self.format = open_format(name, self.columns, labels)

    def run(self) -> None:
        with self._open_output() as output:
            self._write_rows(output)
            if _file_state(self.options.file) != self.input_state:
                raise InputError(f"{self.options.file} changed while it was being read. Run the command again.")
            output.finish(summary(self.options, self.detector, self.texts, self.columns, output.counts))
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
        settings = run_settings(self.options, self.detector, self.texts, self.columns)
        return resumable_file(self.options.output, self.format, settings, self.options.restart)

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
        total = count_rows(options.file, options.text_column) if shown and options.file and self.input_state else None
        done = documents_done + texts.empty.places.count + texts.unreadable.places.count
        return tqdm(total=total, initial=done, unit=" rows", disable=not shown)


def _open_texts(options: BulkOptions) -> Texts:
    if options.file is not None:
        return Texts.open(options.file, options.text_column)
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
