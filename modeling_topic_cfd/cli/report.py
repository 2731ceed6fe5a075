"""`topic-cfd report`."""

import argparse
import sys

from ..errors import InputError
from .rate_options import FOUND_HELP, add_rate_options, user_path

_FOR_DETECTIONS = ("by", "cluster", "sample", "refit_topics", "num_topics", "model", "max_rows")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write one self-contained HTML page about a detection output or a training run."
    parser.add_argument("file", type=user_path, help=f"{FOUND_HELP}; or a training run's folder")
    parser.add_argument(
        "--output", type=user_path, help="an .html file (default: FILE's name with .html, or report.html in the folder)"
    )
    parser.add_argument("--title", help="the page's heading")
    add_rate_options(parser, "dates, and columns whose values recur")
    parser.add_argument("--max-rows", type=int, metavar="N", help="the most sentences in the table (default: 50,000)")
    parser.add_argument("--refit-topics", action="store_true", help="fit new topics on the sentences found")
    parser.add_argument("--num-topics", type=int, metavar="N", help="how many to fit (default: by the number found)")
    parser.add_argument("--model", help="whose word embeddings start the new topics (default: the one that detected)")
    parser.set_defaults(command=report)


def report(options: argparse.Namespace) -> None:
    from ..reporting.files import check_output, named_after, write_whole

    is_run = options.file.is_dir()
    output = options.output or (options.file / "report.html" if is_run else named_after(options.file, ".html"))
    check_output(output, (".html", ".htm"), [options.file])
    write_whole(output, _training_page(options) if is_run else _detection_page(options))
    print(f"Wrote {output}.", file=sys.stderr)


def _training_page(options: argparse.Namespace) -> str:
    from ..reporting.training_report import training_report

    for name in _FOR_DETECTIONS:
        if getattr(options, name):
            raise InputError(f"--{name.replace('_', '-')} is for a detection output, and {options.file} is a folder.")
    return training_report(options.file, options.title)


def _detection_page(options: argparse.Namespace) -> str:
    from ..reporting.detection_report import ReportOptions, detection_report
    from ..reporting.detections import Detections

    given = {name: value for name in (*_FOR_DETECTIONS, "title") if (value := getattr(options, name)) is not None}
    settings = ReportOptions(**given)
    return detection_report(Detections(options.file), settings)
