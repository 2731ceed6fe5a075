"""`topic-cfd rates`, `sample` and `report`: the commands that read a detection output."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any

from ..errors import counted
from ..files import named_after

FOUND_HELP = "one or more outputs of `topic-cfd detect`: JSON Lines, CSV, Parquet or Excel"
BY_HELP = "a column of the input, or for dates COLUMN:day, :week, :month, :quarter or :year"


def add_rates_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Give the share of sentences and of documents that are counterfactual, with 95% intervals."
    parser.add_argument("file", nargs="+", type=user_path, help=FOUND_HELP)
    parser.add_argument("--by", action="append", metavar="COLUMN", help=f"{BY_HELP}; may be repeated")
    parser.add_argument("--versus", metavar="GROUP", help="give each other group's difference from this one")
    _add_cluster_option(parser)
    _add_sample_option(parser)
    parser.add_argument("--unit", choices=("sentence", "document"), help="what is counted (default: both)")
    parser.add_argument("--output", type=user_path, help="an .xlsx, .csv or .jsonl file (default: a printed table)")
    parser.set_defaults(command=rates)


def rates(options: argparse.Namespace) -> None:
    from .. import api
    from ..estimation.rates import reading_notes
    from .rate_table import as_text
    from .terminal import show

    found = api.rates(options.file, **given(options, "by", "versus", "cluster", "sample", "unit", "output"))
    if options.output:
        print(f"Wrote {options.output}.", *reading_notes(found.rows), sep="\n", file=sys.stderr)
        return
    show(as_text(found.rows, found.label), "", *reading_notes(found.rows))


def add_sample_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Draw a sample to label, stratified by probability. It corrects rates and can be trained on."
    parser.add_argument("file", nargs="+", type=user_path, help=FOUND_HELP)
    parser.add_argument(
        "--output", type=user_path, help="a new .csv or .xlsx file (default: FILE's name with .sample.csv)"
    )
    parser.add_argument("--size", type=int, default=400, help="how many sentences or documents (default: 400)")
    parser.add_argument(
        "--unit", choices=("sentence", "document"), default="sentence", help="the rate to correct (default: sentence)"
    )
    parser.add_argument(
        "--by",
        metavar="COLUMN",
        help=f"draw evenly from these groups: {BY_HELP}; or none (default: detected languages)",
    )
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.set_defaults(command=sample)


def sample(options: argparse.Namespace) -> None:
    from .. import api
    from ..formats.detections import output_paths

    files = output_paths(options.file)
    output = options.output or named_after(files[0], ".sample.csv")
    drawn = api.sample(files, output=output, **given(options, "size", "unit", "by", "seed"))
    whole = f" of {counted(drawn.units, 'document')}" if options.unit == "document" else ""
    command = ["topic-cfd", "rates", *map(str, files), "--sample", str(output)]
    command += ["--by", drawn.by] if drawn.by else []
    print(
        f"Wrote {counted(len(drawn.lines), 'sentence')}{whole} to {output}. Fill the column 'label' from the top, "
        f"with 1 for {drawn.label} and 0 otherwise. The manual's labelling guide "
        f"(docs/labelling-guide.md) says what counts. Then run:\n  {shlex.join(command)}",
        file=sys.stderr,
    )


def add_report_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write one self-contained HTML page about a detection output or a training run."
    parser.add_argument("file", nargs="+", type=user_path, help=f"{FOUND_HELP}; or a training run's folder")
    parser.add_argument(
        "--output",
        type=user_path,
        help="an .html file (default: FILE's name with .html, or report.html in the folder)",
    )
    add_page_options(parser)
    parser.add_argument(
        "--no-wishes", dest="wishes", action="store_false", help="rank no wishes, and show the model's topics instead"
    )
    _add_sample_option(parser)
    parser.add_argument("--max-rows", type=int, metavar="N", help="the most sentences in the table (default: 50,000)")
    parser.add_argument("--refit-topics", action="store_true", help="fit new topics on the sentences found")
    parser.add_argument("--num-topics", type=int, metavar="N", help="how many to fit (default: by the number found)")
    parser.add_argument("--model", help="whose word embeddings start the new topics (default: the one that detected)")
    parser.set_defaults(command=report)


def report(options: argparse.Namespace) -> None:
    from .. import api

    print(f"Wrote {api.report(options.file, **all_given(options))}.", file=sys.stderr)


def add_page_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--title", help="the page's heading")
    parser.add_argument(
        "--by",
        action="append",
        metavar="COLUMN",
        help=f"compare by {BY_HELP}; two with a comma between them are crossed; may be repeated "
        "(default: categories, products and the like)",
    )
    parser.add_argument(
        "--show", action="append", metavar="COLUMN", help="another column to show beside the sentences; may be repeated"
    )
    parser.add_argument("--rating", metavar="COLUMN", help="the column of ratings (default: one named like one)")
    _add_cluster_option(parser)
    parser.add_argument("--groups", type=user_path, metavar="FILE", help="saved groups of wishes to apply")
    parser.add_argument("--encoder", help="the sentence encoder that groups wishes (default: a small multilingual one)")


def all_given(options: argparse.Namespace) -> dict[str, Any]:
    return given(options, *vars(options).keys() - {"file", "command"})


def given(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def user_path(text: str) -> Path:
    return Path(text).expanduser()


def _add_cluster_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--cluster",
        metavar="COLUMN",
        help="what intervals resample: a column, or `document` (default: an author column if there is one)",
    )


def _add_sample_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sample",
        action="append",
        default=[],
        type=user_path,
        metavar="FILE",
        help="a labelled file from `topic-cfd sample`, for corrected rates; one for each unit",
    )
