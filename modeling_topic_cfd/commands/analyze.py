"""`analyze`: from texts to a folder with a report and a workbook."""

import logging
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import NamedTuple

from filelock import AcquireReturnProxy, FileLock, Timeout

from ..columns.lookup import check_names
from ..detections.detections import Detections
from ..detections.summary import class_to_count
from ..detections.table import TableBuilder
from ..errors import InputError
from ..files import ANALYSIS_ENDING, named_after
from ..inference.detector import Detector
from ..options import AnalyzeOptions, Detecting, DetectOptions, PageOptions, ReportOptions, shared
from ..outputs.keeping import unwritable, write_whole
from ..outputs.replacing import PAGE, WISHES, check_groups_output, check_output
from ..reports.analysis import Analysis
from ..reports.detection_report import detection_report
from ..reports.wish_workbook import write_wish_workbook
from ..tables.frames import Frame
from ..tables.inputs import Paths, matching_paths
from ..wish_ranking.ranking import Ranking, open_models
from .detect import detect

logger = logging.getLogger(__name__)

REPORT, WORKBOOK = "report.html", "wishes.xlsx"
DETECTIONS, SCORES = "data/found.jsonl", "data/scores.sqlite"
TO_SHARE = "to-share"  # holds the report and the workbook, and none of the data
_LOCK = "data/.lock"


class Analyzed(NamedTuple):
    ranking: Ranking
    report: Path
    workbook: Path


def analyze(options: AnalyzeOptions) -> Analyzed | None:
    """Of several processes, only the first gets a result."""
    folder = _folder(options.data, options.output)
    # Detection may take hours, so every mistake that can be seen now is refused now.
    for place in (folder, folder / TO_SHARE):
        check_output(place / WORKBOOK, WISHES)
        check_output(place / REPORT, PAGE)
    check_groups_output(options.save_groups, options.groups)
    models = open_models(options)
    asked = {"--by": options.by, "--rating": [options.rating], "--cluster": [options.cluster]}
    asked |= {"--date": [options.date], "--id": [options.id], "--thumbs-up": [options.thumbs_up]}

    # The detections are written anew each time, and the saved scores make that quick.
    detecting = DetectOptions(**shared(options, Detecting), output=folder / DETECTIONS, restart=True)
    found = TableBuilder()

    def in_use(detector: Detector) -> AbstractContextManager[None]:
        class_to_count(detector.label_names, detector.arguments["model"])
        return detector.sharing_asks(models.reader.fingerprint, models.keep)

    with ExitStack() as held:

        def begin(columns: list[str], text_columns: list[str]) -> None:
            """Only the first process gets here, and only with an input that can be read."""
            check_names(asked, columns)
            check_names({"--show": options.show}, columns + text_columns)
            held.enter_context(_locked(folder))

        detected = detect(detecting, on_records=found.add, scores=folder / SCORES, check_columns=begin, in_use=in_use)
        if detected is None:
            return None
        logger.info(detected.summary.findings)
        page = ReportOptions(folder / DETECTIONS, **shared(options, PageOptions))
        analysis = Analysis.of(Detections(page.found, page.id, page.date, found.table(), page.mask), page, models)
        report = detection_report(analysis, page)
        write_wish_workbook(analysis, folder / WORKBOOK)
        write_whole(folder / REPORT, report)
        for name in (WORKBOOK, REPORT):
            write_whole(folder / TO_SHARE / name, (folder / name).read_bytes())
    assert analysis.ranking is not None
    return Analyzed(analysis.ranking, folder / REPORT, folder / WORKBOOK)


def _locked(folder: Path) -> AcquireReturnProxy:
    try:
        (folder / _LOCK).parent.mkdir(parents=True, exist_ok=True)
        return FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise InputError(f"Another run is writing {folder}. Wait for it, or name another --output.") from None
    except OSError as error:
        raise unwritable(folder, error) from error


def _folder(data: Paths | Frame, output: Path | None) -> Path:
    inputs = [] if isinstance(data, Frame) else [Path(one).expanduser() for one in matching_paths(data) if one != "-"]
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
