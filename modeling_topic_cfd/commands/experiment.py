"""`experiment`: a grid of training runs, and the tables that compare them."""

from pathlib import Path

from ..experiments.comparison import collapsed_runs, finished_results
from ..experiments.plan import Plan
from ..experiments.runner import run_experiment
from ..options import ExperimentOptions


def experiment(options: ExperimentOptions) -> tuple[Plan, Path, list[str], list[str]]:
    """The plan, the folder of its results, and the names of the runs that failed and of those that collapsed."""
    plan, output = Plan.read(Path(options.file)), options.output or Path(f"out-{Path(options.file).stem}")
    if options.only is not None:
        plan = plan.only([name.strip() for name in options.only.split(",")])
    if options.list:
        return plan, output, [], []
    failed = run_experiment(plan, output, options.data_dir, options.keep_models)
    collapsed = collapsed_runs(plan, finished_results(plan, output))
    return plan, output, failed, [name for name in collapsed if name not in plan.left_out]
