"""Choosing among a system's trials, by their validation scores alone."""

from collections import defaultdict
from dataclasses import replace

from .finished_runs import CellResult
from .plan import Cell, Plan

Results = dict[str, CellResult]  # by the cell's name


def tuned(cell: Cell, plan: Plan, results: Results) -> Cell | None:
    """A later seed takes the options of its system's best trial, and is None until all the trials have finished."""
    best = _best_trials(plan, results)
    if cell.trial is not None or cell.position not in best:
        return cell
    chosen = best[cell.position]
    return chosen and replace(cell, settings=chosen.settings)


def without_other_trials(plan: Plan, results: Results) -> Results:
    """The best trial stands for the first seed."""
    best = _best_trials(plan, results)
    others = {cell.name for cell in plan.cells if cell.trial is not None and cell != best[cell.position]}
    return {name: result for name, result in results.items() if name not in others}


def validation_score(scores: dict[str, float], prefix: str = "eval_") -> float:
    """On a planted test the worst group's accuracy, and otherwise MCC."""
    return scores.get(f"{prefix}worst_group_accuracy", scores[f"{prefix}mcc"])


def _best_trials(plan: Plan, results: Results) -> dict[tuple[str, str, str], Cell | None]:
    def score(cell: Cell) -> float:
        return validation_score(results[cell.name]["scores"])

    trials = defaultdict(list)
    for cell in plan.cells:
        if cell.trial is not None:
            trials[cell.position].append(cell)
    return {
        position: max(cells, key=score) if all(cell.name in results for cell in cells) else None
        for position, cells in trials.items()
    }
