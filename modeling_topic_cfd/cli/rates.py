"""`topic-cfd rates`."""

import argparse
import io
import sys

from ..errors import InputError
from .rate_options import FOUND_HELP, add_rate_options, user_path


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Give the share of sentences and of documents that are counterfactual, with 95% intervals."
    parser.add_argument("file", type=user_path, help=FOUND_HELP)
    add_rate_options(parser, "the whole file only")
    parser.add_argument("--unit", choices=("sentence", "document"), help="what is counted (default: both)")
    parser.add_argument("--output", type=user_path, help="a .csv or .jsonl file (default: a table on standard output)")
    parser.set_defaults(command=rates)


def rates(options: argparse.Namespace) -> None:
    from ..reporting.detections import UNITS, Detections
    from ..reporting.grouping import cluster_column, group_by
    from ..reporting.labelled_sample import read_samples
    from ..reporting.rate_tables import as_text, check_rates_file, write_rates
    from ..reporting.rates import rates_by, reading_notes

    if options.output:
        check_rates_file(options.output, [options.file, *options.sample])
    detections = Detections(options.file)
    detections.require_all_sentences()
    groupings = [None, *(group_by(detections, name) for name in options.by or [])]
    cluster, samples = cluster_column(detections, options.cluster), read_samples(detections, options.sample)
    if options.unit and samples and options.unit not in samples:
        raise InputError(
            f"{options.sample[0]} is a sample of {next(iter(samples))}s, and can't correct the rate of "
            f"{options.unit}s. Draw one with `topic-cfd sample --unit {options.unit}`."
        )
    found = [
        rate
        for unit in ([options.unit] if options.unit else UNITS)
        for grouping in groupings
        for rate in rates_by(detections, unit, grouping, cluster, samples.get(unit))
    ]
    if options.output:
        write_rates(found, options.output)
        print(f"Wrote {options.output}.", *reading_notes(found), sep="\n", file=sys.stderr)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(as_text(found, detections.label), "", *reading_notes(found), sep="\n")
