"""Which checkpoint of a run, and which trial of a search, is the best."""

from collections.abc import Callable, Mapping

from transformers import TrainerState, TrainingArguments
from transformers.trainer_utils import default_compute_objective

Metrics = Mapping[str, float]


def wins_tie(metrics: Metrics, args: TrainingArguments, state: TrainerState) -> bool:
    """Whether this evaluation equals the best so far, at a lower loss. An early model can be right and yet unsure."""
    if args.metric_for_best_model is None or state.best_global_step is None:
        return False
    entries = [entry for entry in state.log_history if entry["step"] == state.best_global_step]
    best = {name: value for entry in entries for name, value in entry.items()}
    loss = _name_in(metrics, "loss")
    is_tied = metrics.get(_with_prefix(args.metric_for_best_model)) == state.best_metric
    return is_tied and loss in best and metrics[loss] < best[loss]


def search_objective(
    args: TrainingArguments, direction: str | None, has_mcc: bool
) -> tuple[Callable[[Metrics], float], str]:
    """The objective and direction of a search that was given no objective.

    It is `metric_for_best_model`, unless a given direction contradicts that: then the loss is minimised, or the MCC
    maximised, or without an MCC the sum of the user's own metrics. Transformers would minimise the sum of all metrics.
    """
    metric, is_greater_better = args.metric_for_best_model, args.greater_is_better
    if metric is None or (metric == "mcc" and not has_mcc):
        metric, is_greater_better = ("mcc", True) if has_mcc else ("loss", False)
    natural = "maximize" if is_greater_better else "minimize"
    if direction not in (None, natural):
        if direction == "maximize" and not has_mcc:
            return default_compute_objective, direction
        metric = "mcc" if direction == "maximize" else "loss"
    return lambda metrics: metrics[_name_in(metrics, metric)], direction or natural


def _name_in(metrics: Metrics, metric: str) -> str:
    """With several evaluation sets, that of the first."""
    name = _with_prefix(metric)
    return name if name in metrics else next((other for other in metrics if other.endswith(f"_{metric}")), name)


def _with_prefix(metric: str) -> str:
    return metric if metric.startswith("eval_") else f"eval_{metric}"
