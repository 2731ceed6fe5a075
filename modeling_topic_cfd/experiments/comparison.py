"""An experiment's finished cells as tables: mean ± deviation over seeds, and a paired test against the baseline."""

import csv
import statistics
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import Any

from ..evaluation.significance import paired_test
from ..tables.csv_cells import as_csv_cell
from ..training.card import markdown_text
from .finished_runs import FORMAT_VERSION, CellResult, read_result, unpacked_outcomes, write_json
from .plan import Plan

Row = dict[str, Any]
_TABLE_KEYS = ("dataset", "encoder", "test_set")
_LEGEND = (
    "Scores are percentages: mean ± standard deviation over seeds. ΔMCC is the difference from the baseline, with a "
    "95% interval and a two-sided p that allow for both the test sentences and the seeds. With one seed they allow for "
    "the sentences alone. No p is corrected for the number of comparisons."
)


def write_tables(plan: Plan, output: Path) -> None:
    """results.md, results.csv and results.json. None of them holds any of the data's text."""
    results = finished_results(plan, output)
    rows = table_rows(plan, results)
    missing = [cell.name for cell in plan.cells if cell.name not in results]
    write_json(
        output / "results.json", {"format_version": FORMAT_VERSION, "rows": rows, "missing": missing, "cells": results}
    )
    with (output / "results.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows({name: as_csv_cell(value) for name, value in row.items()} for row in rows)
    lines = [_LEGEND, "", *markdown_tables(rows, plan.metrics)]
    lines += ["Not finished:", "", *(f"- `{name}`" for name in missing)] if missing else []
    (output / "results.md").write_text("\n".join(lines) + "\n", encoding="utf-8")


def finished_results(plan: Plan, output: Path) -> dict[str, CellResult]:
    return {cell.name: result for cell in plan.cells if (result := read_result(output / cell.name))}


def markdown_tables(rows: list[Row], metrics: list[str]) -> list[str]:
    lines = []
    for names, group in groupby(rows, lambda row: [row[key] for key in _TABLE_KEYS]):
        lines += ["### Trained on {} with {}, scored on {}".format(*map(markdown_text, names)), ""]
        lines += [f"| System | Seeds | {' | '.join(metrics)} | ΔMCC | p |", "|---" + "|---:" * (len(metrics) + 3) + "|"]
        for row in group:
            cells = [markdown_text(row["system"]), str(row["seeds"]), *(spread(row, metric) for metric in metrics)]
            lines.append(f"| {' | '.join(cells + difference_cells(row))} |")
        lines.append("")
    return lines


def table_rows(plan: Plan, results: dict[str, CellResult]) -> list[Row]:
    """One for each data set, encoder, test set and system."""
    tables: dict[tuple[str, ...], dict[str, list[CellResult]]] = defaultdict(lambda: defaultdict(list))
    for result in results.values():
        for test_set in result["outcomes"]:
            tables[result["dataset"], result["encoder"], test_set][result["system"]].append(result)
    rows = []
    for key, systems in tables.items():
        for system, runs in systems.items():
            head = dict(zip(_TABLE_KEYS, key, strict=True))
            prefix = "predict_" + (f"{key[2]}_" if len(runs[0]["outcomes"]) > 1 else "")
            row = head | {"system": system} | _means([run["scores"] for run in runs], prefix, plan.metrics)
            if system != plan.baseline and (baseline := systems.get(plan.baseline or "")):
                row |= _comparison(runs, baseline, key[2])
            rows.append(row)
            if members := [scores for run in runs for scores in run["members"].values()]:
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
    test = paired_test(predicted[: len(system)], predicted[len(system) :], gold[0], len(runs[0]["labels"]))
    interval = {f"mcc_difference_{end}": test[end] for end in ("low", "high")}
    return {"mcc_difference": test["difference"], **interval, "mcc_p": test["p"]}


def difference_cells(row: Row) -> list[str]:
    """ΔMCC with its interval, and p."""
    if "mcc_p" not in row:
        return ["", ""]
    change = (100 * row[f"mcc_{part}"] for part in ("difference", "difference_low", "difference_high"))
    return ["{:+.1f} ({:+.1f} to {:+.1f})".format(*change), f"{row['mcc_p']:.3f}"]


def spread(row: Row, metric: str) -> str:
    if metric not in row:
        return ""
    deviation = row[f"{metric}_deviation"]
    return f"{100 * row[metric]:.1f}" + ("" if deviation is None else f" ± {100 * deviation:.1f}")
