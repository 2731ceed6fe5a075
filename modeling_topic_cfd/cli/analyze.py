"""`topic-cfd analyze`."""

import argparse
import sys

from . import detect, output_commands


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Find and rank what reviews wish for, and write a folder with a report and a workbook. "
        "Run again, after an interruption or with more reviews, it scores only the texts that are new."
    )
    detect.add_input_files(parser)

    writing = parser.add_argument_group("output")
    writing.add_argument(
        "--output",
        type=output_commands.user_path,
        metavar="FOLDER",
        help="default: the first FILE's name with .analysis",
    )
    output_commands.add_page_options(writing)
    writing.add_argument(
        "--save-groups",
        type=output_commands.user_path,
        metavar="FILE",
        help="a .yaml file to edit and apply with --groups",
    )
    detect.add_model_options(parser)
    parser.set_defaults(command=analyze)


def analyze(options: argparse.Namespace) -> None:
    from .. import analysis_folder
    from ..reports.analysis import TOP
    from ..wish_ranking.results import PRODUCT
    from .terminal import show
    from .wish_table import wish_table

    done = analysis_folder.analyze(options.file, **output_commands.all_given(options))
    if done is None:
        return
    if top := done.ranking.of_kind(PRODUCT)[:TOP]:
        show(wish_table(top, done.ranking))
    print(f"Wrote {done.report} and {done.workbook}.", file=sys.stderr)
