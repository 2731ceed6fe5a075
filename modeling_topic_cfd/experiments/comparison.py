"""An experiment's finished cells as tables: mean ± deviation over seeds, and a paired test against the baseline."""

import statistics
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from ..evaluation.run_folder import COLLAPSED
from ..evaluation.significance import paired_test, paired_worst_group_test
from ..outputs.keeping import replacing, write_whole
from ..outputs.results import csv_lines
from ..training.card import markdown_text
from .finished_runs import FORMAT_VERSION, CellResult, read_result, unpacked_outcomes, write_json
from .fold_results import with_folds_joined
from .plan import Plan
from .tuning import without_other_trials

Row = dict[str, Any]
_TABLE_KEYS = ("dataset", "encoder", "test_set")
WORST_GROUP = "worst_group_accuracy"
DIFFERENCE_TITLES = {"mcc": "ΔMCC", WORST_GROUP: "Δ worst group"}
_LEGEND = (
    "Scores are percentages: mean ± standard deviation over seeds. Δ is the difference from the baseline, with a "
    "95% interval and a two-sided p that allow for both the test sentences and the seeds. With one seed they allow for "
    "the sentences alone. No p is corrected for the number of comparisons."
)


def write_tables(plan: Plan, output: Path) -> None:
    """results.md, results.csv and results.json. None of them holds any of the data's text."""
    results = finished_results(plan, output)
    rows = table_rows(plan, results)
    missing = [cell.name for cell in plan.cells if cell.name not in results]
    collapsed = collapsed_runs(plan, results)
    everything = {"format_version": FORMAT_VERSION, "rows": rows, "missing": missing, "cells": results}
    with replacing(output / "results.json"):
        write_json(output / "results.json", everything)
    names = list(dict.fromkeys(name for row in rows for name in row))
    write_whole(output / "results.csv", csv_lines([names, *(map(row.get, names) for row in rows)]).encode())
    lines = [_LEGEND, "", *markdown_tables(rows, plan.metrics)]
    unfinished = [name for name in missing if name not in plan.left_out]
    for title, runs in (("Collapsed to one class, and counted as they are", collapsed), ("Not finished", unfinished)):
        lines += [f"{title}:", "", *(f"- `{name}`" for name in runs), ""] if runs else []
    write_whole(output / "results.md", "\n".join(lines) + "\n")


def finished_results(plan: Plan, output: Path) -> dict[str, CellResult]:
    return {cell.name: result for cell in plan.cells if (result := read_result(output / cell.name))}


def collapsed_runs(plan: Plan, results: dict[str, CellResult]) -> list[str]:
    """Of those in the tables. On a planted test, giving one class is a finding."""
    return [
        name
        for name, result in without_other_trials(plan, results).items()
        if "group_outcomes" not in result
        and any(COLLAPSED in scores for scores in (result["scores"], *result["members"].values()))
    ]


def markdown_tables(rows: list[Row], metrics: list[str]) -> list[str]:
    lines = []
    for names, group in groupby(rows, lambda row: [row[key] for key in _TABLE_KEYS]):
        lines += ["### Trained on {} with {}, scored on {}".format(*map(markdown_text, names)), ""]
        members = list(group)
        headings = ["System", "Seeds", *metrics, DIFFERENCE_TITLES[compared_by(members[0])], "p"]
        lines += [f"| {' | '.join(headings)} |", "|---" + "|---:" * (len(metrics) + 3) + "|"]
        for row in members:
            cells = [markdown_text(row["system"]), str(row["seeds"]), *(spread(row, metric) for metric in metrics)]
            lines.append(f"| {' | '.join(cells + difference_cells(row))} |")
        lines.append("")
    return lines


def compared_runs(plan: Plan, results: dict[str, CellResult]) -> list[CellResult]:
    """One for each system and seed."""
    return with_folds_joined(plan, without_other_trials(plan, results))


def table_rows(plan: Plan, results: dict[str, CellResult]) -> list[Row]:
    """One for each data set, encoder, test set and system."""
    tables: dict[tuple[str, ...], dict[str, list[CellResult]]] = defaultdict(lambda: defaultdict(list))
    for result in compared_runs(plan, results):
        for test_set in result["outcomes"]:
            tables[result["dataset"], result["encoder"], test_set][result["system"]].append(result)
    rows = []
    for key, systems in tables.items():
        for system, runs in systems.items():
            head = dict(zip(_TABLE_KEYS, key, strict=True))
            prefix = "predict_" + (f"{key[2]}_" if len(runs[0]["outcomes"]) > 1 else "")
            metrics = [*plan.metrics, WORST_GROUP] if "group_outcomes" in runs[0] else plan.metrics
            row = head | {"system": system} | _means([run["scores"] for run in runs], prefix, metrics)
            if system != plan.baseline and (baseline := systems.get(plan.baseline or "")):
                row |= _comparison(runs, baseline, key[2])
            rows.append(row)
            members = [scores for run in runs for scores in run["members"].values()]
            if len(members) > len(runs):
                rows.append(head | {"system": f"{system}, single members"} | _means(members, prefix, plan.metrics))
    return rows


def _means(runs: list[Row], prefix: str, metrics: list[str]) -> Row:
    row: Row = {"seeds": len(runs)}
    for metric in metrics:
        # Such as eval_mcc and topic_npmi, which belong to no test set.
        values: list[Any] = [run.get(prefix + metric, run.get(metric)) for run in runs]
        if None not in values:
            row[metric] = statistics.mean(values)
            row[f"{metric}_deviation"] = statistics.stdev(values) if len(values) > 1 else None
    return row


def _comparison(system: list[CellResult], baseline: list[CellResult], test_set: str) -> Row:
    """Empty unless both were scored on the same labelled sentences."""
    runs = system + baseline
    gold, predicted = zip(*(unpacked_outcomes(run["outcomes"][test_set]) for run in runs), strict=True)
    if not len(gold[0]) or len({run["data_sha256"]["test"] for run in runs}) > 1:
        return {}
    tests = {"mcc": paired_test(predicted[: len(system)], predicted[len(system) :], gold[0], len(runs[0]["labels"]))}
    if "group_outcomes" in runs[0]:
        tests[WORST_GROUP] = paired_worst_group_test(_right_by_group(system), _right_by_group(baseline))
    names = {"difference": "difference", "low": "difference_low", "high": "difference_high", "p": "p"}
    return {f"{metric}_{names[key]}": value for metric, test in tests.items() for key, value in test.items()}


def _right_by_group(runs: list[CellResult]) -> list[np.ndarray]:
    return [
        np.stack([np.equal(*unpacked_outcomes(run["group_outcomes"][group])) for run in runs])
        for group in sorted(runs[0]["group_outcomes"])
    ]


def compared_by(row: Row) -> str:
    return WORST_GROUP if WORST_GROUP in row else "mcc"


def difference_cells(row: Row) -> list[str]:
    """The difference from the baseline with its interval, and p."""
    metric = compared_by(row)
    if f"{metric}_p" not in row:
        return ["", ""]
    change = (100 * row[f"{metric}_{part}"] for part in ("difference", "difference_low", "difference_high"))
    return ["{:+.1f} ({:+.1f} to {:+.1f})".format(*change), f"{row[f'{metric}_p']:.3f}"]


def spread(row: Row, metric: str) -> str:
    if metric not in row:
        return ""
    deviation = row[f"{metric}_deviation"]
    return f"{100 * row[metric]:.1f}" + ("" if deviation is None else f" ± {100 * deviation:.1f}")
