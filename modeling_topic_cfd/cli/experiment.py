"""`topic-cfd experiment`."""

import argparse
import sys
from pathlib import Path

from ..errors import InputError


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Run data sets × encoders × systems × seeds, and write tables. Run it again to carry on."
    parser.add_argument("file", type=Path, help="a YAML experiment file")
    parser.add_argument(
        "--output", type=Path, help="the folder for runs and tables (default: out-NAME, after the file)"
    )
    parser.add_argument("--data-dir", "--data_dir", help="a folder with the named sets' files, in place of downloads")
    parser.add_argument("--keep-models", action="store_true", help="keep the weights of finished runs")
    parser.add_argument("--list", action="store_true", help="print the runs' names and stop")
    parser.set_defaults(command=experiment)


def experiment(options: argparse.Namespace) -> None:
    from ..experiments.plan import Plan
    from ..experiments.runner import run_experiment

    plan = Plan.read(options.file)
    if options.list:
        print("\n".join(cell.name for cell in plan.cells))
        return
    output = options.output or Path(f"out-{options.file.stem}")
    failed = run_experiment(plan, output, options.data_dir, options.keep_models)
    print((output / "results.md").read_text("utf-8"))
    print(f"The tables are results.md, results.csv and results.json in {output}.", file=sys.stderr)
    if failed:
        raise InputError(f"{len(failed)} of {len(plan.cells)} runs failed. Mend the cause and run the command again.")
