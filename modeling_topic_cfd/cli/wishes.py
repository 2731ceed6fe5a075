"""`topic-cfd wishes`."""

import argparse
import sys

from ..errors import InputError
from .output_commands import BY_HELP, FOUND_HELP, given, user_path


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Group the finds by what is wished for, and rank the groups by documents."
    parser.add_argument("file", nargs="+", type=user_path, help=FOUND_HELP)
    parser.add_argument(
        "--by",
        action="append",
        metavar="COLUMN",
        help=f"also rank within {BY_HELP}; two with a comma between them are crossed; may be repeated",
    )
    parser.add_argument("--rating", metavar="COLUMN", help="the column of ratings (default: one named like one)")
    parser.add_argument(
        "--cluster",
        metavar="COLUMN",
        help="whose repeated wishes count for less in intervals: a column, or `document` (default: an author column)",
    )
    parser.add_argument("--top", type=int, default=10, metavar="N", help="how many wishes to print (default: 10)")
    parser.add_argument(
        "--output", type=user_path, metavar="FILE", help="an .xlsx, .csv or .jsonl file for the whole ranking"
    )
    parser.add_argument(
        "--sentences",
        type=user_path,
        metavar="FILE",
        help="an .xlsx, .csv or .jsonl file for every find, with its wish",
    )
    parser.add_argument("--groups", type=user_path, metavar="FILE", help="saved groups to apply")
    parser.add_argument(
        "--save-groups",
        type=user_path,
        metavar="FILE",
        help="a .yaml file to edit and apply later: a new one, or that of --groups to add the new wishes",
    )
    parser.add_argument("--encoder", help="a sentence encoder's folder or Hub name (default: a small multilingual one)")
    parser.set_defaults(command=wishes)


def wishes(options: argparse.Namespace) -> None:
    from .. import api
    from .terminal import show
    from .wish_table import as_text

    if options.top < 1:
        raise InputError(f"--top must be 1 or more, not {options.top}.")
    written = given(options, "output", "sentences", "save_groups")
    ranking = api.wishes(options.file, **written, **given(options, "by", "rating", "cluster", "groups", "encoder"))
    if not options.output:
        show(as_text(ranking, options.top), "", *ranking.notes)
    for line in [f"Wrote {path}." for path in written.values()] + (ranking.notes if options.output else []):
        print(line, file=sys.stderr)
