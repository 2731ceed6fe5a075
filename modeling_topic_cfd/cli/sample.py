"""`topic-cfd sample`."""

import argparse
import shlex
import sys

from ..errors import InputError
from .rate_options import BY_HELP, FOUND_HELP, user_path


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Draw a sample to label, stratified by probability. It corrects rates and can be trained on."
    parser.add_argument("file", type=user_path, help=FOUND_HELP)
    parser.add_argument("--output", type=user_path, help="a new .csv file (default: FILE's name with .sample.csv)")
    parser.add_argument("--size", type=int, default=400, help="how many sentences or documents (default: 400)")
    parser.add_argument(
        "--unit", choices=("sentence", "document"), default="sentence", help="the rate to correct (default: sentence)"
    )
    parser.add_argument("--by", metavar="COLUMN", help=f"draw evenly from these groups, such as languages: {BY_HELP}")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.set_defaults(command=sample)


def sample(options: argparse.Namespace) -> None:
    from ..data.table import counted
    from ..reporting.detections import Detections
    from ..reporting.files import check_output, named_after
    from ..reporting.grouping import group_by
    from ..reporting.sample import Design, refuse_to_replace, write_sample

    if options.seed < 0:
        raise InputError(f"--seed must be 0 or more, not {options.seed}.")
    output = options.output or named_after(options.file, ".sample.csv")
    check_output(output, (".csv",), [options.file])
    refuse_to_replace(output)
    detections = Detections(options.file)
    design = Design(detections, options.unit, group_by(detections, options.by) if options.by else None)
    drawn = write_sample(design, output, options.size, options.seed)
    whole = f" of {counted(drawn.units, 'document')}" if options.unit == "document" else ""
    command = ["topic-cfd", "rates", str(options.file), "--sample", str(output)]
    command += ["--by", options.by] if options.by else []
    print(
        f"Wrote {counted(drawn.sentences, 'sentence')}{whole} to {output}. Fill the column 'label' from the top, "
        f"with 1 for {detections.label} and 0 otherwise. Then run:\n  {shlex.join(command)}",
        file=sys.stderr,
    )
