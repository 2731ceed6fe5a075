"""The options that `rates`, `sample` and `report` share."""

import argparse
from pathlib import Path

FOUND_HELP = "the output of `topic-cfd detect`: JSON Lines, CSV or Parquet"
BY_HELP = "a column of the input, or for dates COLUMN:day, :week, :month, :quarter or :year"


def user_path(text: str) -> Path:
    return Path(text).expanduser()


def add_rate_options(parser: argparse.ArgumentParser, default_grouping: str) -> None:
    parser.add_argument(
        "--by", action="append", metavar="COLUMN", help=f"{BY_HELP}; may be repeated (default: {default_grouping})"
    )
    parser.add_argument(
        "--cluster",
        metavar="COLUMN",
        help="what intervals resample: a column, or `document` (default: an author column if there is one)",
    )
    parser.add_argument(
        "--sample",
        action="append",
        default=[],
        type=user_path,
        metavar="FILE",
        help="a labelled file from `topic-cfd sample`, for corrected rates; one for each unit",
    )
