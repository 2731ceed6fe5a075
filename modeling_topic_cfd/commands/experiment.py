"""`experiment`: a grid of training runs, and the tables that compare them."""

from pathlib import Path

from ..experiments.plan import Plan
from ..experiments.runner import run_experiment
from ..options import ExperimentOptions


def experiment(options: ExperimentOptions) -> tuple[Plan, Path, list[str]]:
    """The plan, the folder of its results, and the names of the runs that failed."""
    plan, output = Plan.read(Path(options.file)), options.output or Path(f"out-{Path(options.file).stem}")
    return plan, output, [] if options.list else run_experiment(plan, output, options.data_dir, options.keep_models)
