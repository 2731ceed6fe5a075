"""`detect`: read, classify and write, a chunk at a time."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

from tqdm.auto import tqdm

from ..columns.column import DETECTED_LANGUAGE
from ..detections.language_counts import listed_languages
from ..detections.resuming import Output, resumable_file, standard_output, unfinished_settings
from ..detections.saved_scores import SavedScores, last_settings
from ..detections.schema import Columns, Record, flat_record
from ..detections.summary import Counts, Skipped, Summary, counted_class
from ..detections.writers import check_row_limit, format_name, open_format
from ..errors import InputError, as_called
from ..inference import ready
from ..inference.detector import Detector, Passage
from ..inference.processes import OpenDetector, Processes
from ..inference.reuse import kept_open
from ..options import DetectOptions
from ..outputs.replacing import DETECTIONS, check_output
from ..tables.documents import Chunk, Texts, chunked
from ..tables.frames import Frame
from ..tables.inputs import input_files
from ..tables.table import Source, quiet
from ..text.language import IDENTIFIER, identify_language, language_code
from ..text.sentences import is_blank, split_sentences

logger = logging.getLogger(__name__)


class Detected(NamedTuple):
    summary: Summary
    columns: Columns


def detect(
    options: DetectOptions,
    *,
    on_records: Callable[[list[Record]], None] | None = None,
    scores: Path | None = None,
    check_columns: Callable[[list[str], list[str]], None] | None = None,
    in_use: Callable[[Detector], AbstractContextManager[object]] = nullcontext,
) -> Detected | None:
    """Of several processes, only the first gets a result.

    Args:
        options: What to do.
        on_records: Is given the sentences of each chunk, which then don't go to standard output.
        scores: A file that keeps each text's results for later runs.
        check_columns: Is given the kept and the text columns' names before the work starts, and may refuse them.
        in_use: Is given the open detector, and may refuse it. Its context lasts for the run.
    """
    processes = Processes()
    settings = {"threshold": options.threshold, "class_prior": options.class_prior}
    given = (*settings.values(), options.screen, options.device)
    if hasattr(options.model, "detect") and (options.engine != "auto" or any(one is not None for one in given)):
        raise InputError("A Detector has its own engine, screen, device, threshold and class_prior. Give them to it.")

    def open_detector(in_place_of_auto: str, screen_by_default: bool | None) -> Detector:
        if not isinstance(options.model, str | None):
            return options.model
        engine = in_place_of_auto if options.engine == "auto" else options.engine
        screen = screen_by_default if options.screen is None else options.screen
        opened: Any = kept_open if options.keep_open else Detector
        return opened(
            options.model, engine=engine, screen=screen, device=processes.device(options.device, engine), **settings
        )

    if processes.index:
        processes.serve(open_detector)
        return None
    with processes.leading():
        job = _Job(options, processes, scores, on_records)
        if check_columns:
            check_columns(job.columns.carried, [job.texts.table.columns[column] for column in job.texts.columns])
        job.open_model(open_detector)
        with in_use(job.detector):
            return Detected(job.run(), job.columns)


class _Job:
    def __init__(
        self,
        options: DetectOptions,
        processes: Processes,
        scores: Path | None,
        on_records: Callable[[list[Record]], None] | None,
    ) -> None:
        """Mistakes in the files are reported first, because a model is slow to open."""
        self.options, self.processes, self.scores, self.on_records = options, processes, scores, on_records
        self.language = None if options.language is None else language_code(options.language)
        with quiet():
            self.input_states = {file: _file_state(file) for file in input_files(options.data)}
        self.can_read_twice = not options.text and all(self.input_states.values())
        self.texts = self._open_texts()
        check_output(options.output, DETECTIONS, map(Path, self.input_states))
        self.is_printed = not (options.output or on_records)
        self.format = format_name(options.output, options.format, self.is_printed and sys.stdout.isatty())
        if options.bom and self.format != "csv":
            raise InputError("--bom is for CSV. Name a .csv file as --output, or leave it out.")
        # A table is for reading, so it shows only the columns that are asked for.
        self.wanted = () if self.format == "table" and options.keep_columns is None else options.keep_columns
        self.columns = Columns.of(self.texts, self.wanted)

    def open_model(self, open_detector: OpenDetector) -> None:
        options = self.options
        if self.format == "xlsx" and not options.only_counterfactuals and self.can_read_twice:
            with quiet():
                texts = (document.text for document in self._open_texts().documents(is_blank))
                check_row_limit(len(split_sentences(text)) if options.split else 1 for text in texts)
        self.detector = detector = self._detector_to_carry_on(open_detector)
        self.processes.check_models(detector)
        self.positive = counted_class(detector.label_names)
        if options.only_counterfactuals and self.positive is None:
            raise InputError("This model has no class 'counterfactual'. Leave out --only-counterfactuals.")
        self.columns = Columns.of(self.texts, self.wanted, detector.has_spans, detector.screen)

    def run(self) -> Summary:
        with self._open_output() as output:
            self._write_records(output)
            for file, state in self.input_states.items():
                if _file_state(file) != state:
                    raise InputError(f"{file} changed while it was being read. Run the command again.")
            summary = self._summary(output.counts)
            output.finish(summary)
        if not self.is_printed:
            logger.info(f"Documents by language: {listed_languages(summary.languages)}.")
        if summary.audit and (not self.is_printed or summary.audit.audited):
            logger.info(summary.audit)
        for warning in summary.warnings:
            logger.warning(as_called(warning))
        return summary

    def _open_texts(self) -> Texts:
        options = self.options
        if not options.text:
            return Texts.open(options.data, options.text_column, options.encoding, options.sheet, options.header_row)
        if any(map(is_blank, options.text)):
            raise InputError("--text is empty. Give a sentence.")
        if options.text_column:
            raise InputError("--text has no columns. Leave out --text-column, or name a file.")
        return Texts.of("--text", options.text)

    def _detector_to_carry_on(self, open_detector: OpenDetector) -> Detector:
        """An earlier run's engine and screen stay, if only these defaults stand in the way of using its work."""
        options, detector = self.options, open_detector("auto", None)
        unfinished = unfinished_settings(options.output) if options.output and not options.restart else {}
        earlier = last_settings(self.scores) if self.scores else unfinished
        if options.engine != "auto" or detector is options.model or not earlier:
            return detector
        differences = {name for name, value in detector.identity().items() if earlier.get(name) != value}
        drops_screen = options.screen is None and detector.screen and not earlier.get("screen")
        if not differences or differences - ({"engine", "screen"} if drops_screen else {"engine"}):
            return detector
        kept = f"the {earlier['engine']} engine{' without the screen' if drops_screen else ''}"
        logger.info(f"Keeping {kept} instead, because it did the work so far.")
        return open_detector(earlier["engine"], detector.screen and not drops_screen)

    def _open_output(self) -> AbstractContextManager[Output]:
        options, text_columns = self.options, self.texts.columns
        writer = open_format(self.format, self.columns, self.detector.label_names, options.bom)
        if options.output is None:
            return standard_output(writer) if self.is_printed else nullcontext(Output())
        settings = self._scoring_settings() | {
            "--only-counterfactuals": options.only_counterfactuals,
            "--bom": options.bom,
            "--language": self.language,
            "language identifier": None if self.language else IDENTIFIER,
            "text column": list(text_columns),
            "set of kept columns": [[name, position, str(kind)] for name, position, kind in self.columns.kept],
        }
        return resumable_file(options.output, writer, settings, options.restart)

    def _scoring_settings(self) -> dict[str, Any]:
        """All that decides the results of a text."""
        arguments = self.detector.arguments
        return self.detector.identity() | {
            "--threshold": arguments["threshold"],
            "--class-prior": None if arguments["class_prior"] is None else self.detector.class_prior,
            "--no-split": not self.options.split,
        }

    def _write_records(self, output: Output) -> None:
        documents, counts = self.texts.documents(is_blank), output.counts
        chunks = output.remaining(([one] for one in documents) if self.texts.is_typed else chunked(documents))
        with self._progress_bar(counts.documents) as bar:
            for chunk, records in self._classified(chunks):
                found = [record for record in records if record["label"] == self.positive]
                written = found if self.options.only_counterfactuals else records
                counts.add(records, found, written, self.detector.screen)
                output.write(chunk, written)
                if self.on_records:
                    self.on_records(written)
                if self.positive:
                    bar.set_postfix_str(counts.finds(self.positive), refresh=False)
                bar.update(chunk[-1].row + 1 - bar.n)
            bar.update((bar.total or bar.n) - bar.n)  # empty rows at the end

    def _classified(self, chunks: Iterator[Chunk]) -> Iterator[tuple[Chunk, list[Record]]]:
        """In each turn, every process takes one chunk."""
        score = partial(self.processes.detect, self.detector, split=self.options.split)
        saved = SavedScores(self.scores, self._scoring_settings()) if self.scores else None
        while turn := list(islice(chunks, self.processes.count)):
            passages = list(map(self._passages, turn))
            answers = saved.scored(passages, score) if saved else score(passages)
            for chunk, own_passages, own_answers in zip(turn, passages, answers, strict=True):
                records: list[Record] = []
                for document, passage, results in zip(chunk, own_passages, own_answers, strict=True):
                    carried = {column.name: document.cells[column.position] for column in self.columns.kept}
                    carried[DETECTED_LANGUAGE] = passage.language
                    records += (flat_record(result) | carried for result in results)
                yield chunk, records
        if saved:
            saved.log_counts()

    def _passages(self, chunk: Chunk) -> list[Passage]:
        """A row's texts share one language, since a title alone says little."""
        languages = {
            row: self.language or identify_language("\n".join(document.text for document in documents))
            for row, documents in groupby(chunk, lambda document: document.row)
        }
        return [Passage(row, text, languages[row]) for row, text, _ in chunk]

    def _progress_bar(self, documents_done: int) -> tqdm:
        options, texts, total = self.options, self.texts, None
        is_wanted = sys.stderr.isatty() and not ((self.is_printed and sys.stdout.isatty()) or options.text)
        shown = is_wanted and not texts.is_typed if options.progress is None else options.progress
        if isinstance(options.data, Frame):
            total = len(options.data.data)
        elif shown and self.can_read_twice:
            with quiet():
                total = sum(1 for _ in self._open_texts().table.with_unreadable_rows())
        done = documents_done + texts.empty.places.count + texts.unreadable.places.count
        return tqdm(total=total, initial=done, unit=" rows", disable=not shown)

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
            sources=texts.table.sources or [Source(Path(texts.table.name).name, None, 0, texts.table.first_row)],
            text_column=None if options.text or texts.is_typed else text_column,
            kept_columns=[column.name for column in self.columns.kept],
            only_counterfactuals=options.only_counterfactuals,
            empty_rows=Skipped(texts.empty.places.count, texts.empty.rows),
            unreadable_rows=Skipped(texts.unreadable.places.count, texts.unreadable.rows),
        )


def _file_state(file: str) -> tuple[int, int] | None:
    """None for what can be read only once, such as a pipe."""
    if file == "-" or not (path := Path(file).expanduser()).is_file():
        return None
    status = path.stat()
    return status.st_size, status.st_mtime_ns
