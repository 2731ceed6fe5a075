"""`report`: one HTML page about detections or about a training run."""

from pathlib import Path

from attrs import asdict

from ..detections.detections import Detections
from ..detections.reading import output_paths
from ..errors import InputError
from ..files import named_after
from ..options import ReportOptions, flag_of
from ..outputs.keeping import write_whole
from ..outputs.replacing import PAGE, check_groups_output, check_output
from ..reports.analysis import Analysis
from ..reports.detection_report import detection_report
from ..reports.training_report import training_report
from ..tables.frames import Frame


def report(options: ReportOptions) -> Path:
    first, *others = files = output_paths(options.found)
    is_run = first.is_dir() and not others
    usual = first / "report.html" if is_run else named_after(first, ".joined.html" if others else ".html")
    output = options.output or (Path("report.html") if isinstance(options.found, Frame) else usual)
    check_output(output, PAGE, files)
    check_groups_output(options.save_groups, options.groups)
    if is_run:
        plain = ReportOptions(options.found, options.output, title=options.title, wishes=options.wishes)
        if given := [name for name, value in asdict(plain, recurse=False).items() if getattr(options, name) != value]:
            raise InputError(f"{flag_of(given[0])} is for a detection output, and {first} is a folder.")
        write_whole(output, training_report(first, options.title))
    else:
        detections = Detections(options.found, options.id, options.date, mask=options.mask)
        write_whole(output, detection_report(Analysis.of(detections, options), options))
    return output
