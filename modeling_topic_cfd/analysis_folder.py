"""`topic-cfd analyze`: from texts to a folder with a report and a workbook."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

from .errors import InputError, listed
from .estimation.dates import PERIODS
from .estimation.grouping import DOCUMENT, LANGUAGE
from .files import ANALYSIS_ENDING, named_after, write_whole
from .formats.detections import Detections
from .formats.result_files import check_result_file
from .inference.bulk.job import BulkOptions, detect_in_bulk
from .reports.analysis import Analysis, ReportOptions
from .reports.detection_report import detection_report
from .reports.wish_workbook import write_wish_workbook
from .tables.columns import name_key
from .tables.frames import Frame
from .tables.inputs import Paths, matching_paths
from .wish_ranking.results import Ranking
from .wish_ranking.saved_groups import SavedGroups, check_target

logger = logging.getLogger(__name__)

REPORT, WORKBOOK = "report.html", "wishes.xlsx"
DETECTIONS, SCORES = "data/found.jsonl", "data/scores.sqlite"
# All others are options of the report. Both have a `model`.
_DETECTING = {field.name for field in fields(BulkOptions)} - {"file", "text", "output", "format", "bom", "restart"}


@dataclass(frozen=True)
class Analyzed:
    ranking: Ranking
    report: Path
    workbook: Path


def analyze(file: Paths | Frame, *, output: Path | None = None, **options: Any) -> Analyzed | None:
    """`options` are those of detection and of a report. Of several processes, only the first gets a result."""
    wanted = ReportOptions(**{name: value for name, value in options.items() if name not in _DETECTING})
    folder = _folder(file, output)
    # Detection may take hours, so every mistake that can be seen now is refused now.
    check_result_file(folder / WORKBOOK, [], "wishes", ())
    if wanted.groups:
        SavedGroups.read(wanted.groups)
    if wanted.save_groups:
        check_target(wanted.save_groups, wanted.groups)

    # The detections are written anew each time, and the saved scores make that quick.
    detecting = {name: value for name, value in options.items() if name in _DETECTING}
    summary = detect_in_bulk(
        BulkOptions(file=file, output=folder / DETECTIONS, restart=True, **detecting),
        scores=folder / SCORES,
        check_columns=partial(_check_columns, wanted),
    )
    if summary is None:
        return None
    logger.info(summary.findings)
    analysis = Analysis.of(Detections(folder / DETECTIONS), wanted, needs_wishes=True)
    write_whole(folder / REPORT, detection_report(analysis, wanted))
    write_wish_workbook(analysis, folder / WORKBOOK)
    assert analysis.ranking is not None
    return Analyzed(analysis.ranking, folder / REPORT, folder / WORKBOOK)


def _folder(file: Paths | Frame, output: Path | None) -> Path:
    inputs = (
        [] if isinstance(file, Frame) else [Path(name).expanduser() for name in matching_paths(file) if name != "-"]
    )
    if output is None:
        if not inputs:
            raise InputError("The input has no name to give to the results. Name a folder with --output.")
        first = inputs[0].resolve() if inputs[0].name in ("", "..") else inputs[0]
        output = named_after(first, ANALYSIS_ENDING)
    if output.is_file() or (not output.exists() and output.suffix.lower() in (".html", ".xlsx")):
        raise InputError(f"--output {output}: name a folder, which will hold {REPORT} and {WORKBOOK}.")
    if any(output.resolve().is_relative_to(path.resolve()) for path in inputs) and output.suffix != ANALYSIS_ENDING:
        raise InputError(f"--output {output} is inside the input, so the next run would read it. Name another folder.")
    return output


def _check_columns(wanted: ReportOptions, columns: Sequence[str]) -> None:
    known = {name_key(name) for column in columns for name in (column, column.removeprefix("input_"), LANGUAGE)}

    def is_known(name: str) -> bool:
        column, _, period = name.rpartition(":")
        return name_key(name) in known or (period in PERIODS and (not column or name_key(column) in known))

    asked = [("--by", name) for by in wanted.by for name in ([by] if is_known(by) else by.split(","))]
    asked += [("--show", name) for name in wanted.show]
    asked += [(flag, name) for flag, name in (("--rating", wanted.rating), ("--cluster", wanted.cluster)) if name]
    for flag, name in asked:
        if not is_known(name.strip()) and (flag, name) != ("--cluster", DOCUMENT):
            periods = f" Dates take :{', :'.join(PERIODS)}." * (":" in name)
            raise InputError(f"{flag} {name}: the input has no such column. Name one of: {listed(columns)}.{periods}")
