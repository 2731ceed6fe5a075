"""An experiment's finished cells as tables: mean ± deviation over seeds, and a paired test against the baseline."""

import csv
import json
import statistics
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from ..data.csv_cells import as_csv_cell
from ..evaluation.intervals import paired_test
from ..training.card import markdown_text
from ..training.predictions import read_predictions
from .files import MODEL_FOLDER, RESULT_FILE, write_json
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
    finished = [cell.name for cell in plan.cells if (output / cell.name / RESULT_FILE).exists()]
    results = {name: json.loads((output / name / RESULT_FILE).read_text("utf-8")) for name in finished}
    rows = _rows(plan, results, output)
    missing = [cell.name for cell in plan.cells if cell.name not in results]
    write_json(output / "results.json", {"format_version": 1, "rows": rows, "missing": missing, "cells": results})
    with (output / "results.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows({name: as_csv_cell(value) for name, value in row.items()} for row in rows)
    lines = [_LEGEND, "", *markdown_tables(rows, plan.metrics)]
    lines += [f"Not finished: {', '.join(map(markdown_text, missing))}."] if missing else []
    (output / "results.md").write_text("\n".join(lines) + "\n", encoding="utf-8")


def markdown_tables(rows: list[Row], metrics: list[str]) -> list[str]:
    lines = []
    for names, group in groupby(rows, lambda row: [row[key] for key in _TABLE_KEYS]):
        lines += ["### Trained on {} with {}, scored on {}".format(*map(markdown_text, names)), ""]
        lines += [f"| System | Seeds | {' | '.join(metrics)} | ΔMCC | p |", "|---" + "|---:" * (len(metrics) + 3) + "|"]
        for row in group:
            cells = [markdown_text(row["system"]), str(row["seeds"]), *(_spread(row, metric) for metric in metrics)]
            if "mcc_p" in row:
                change = (100 * row[f"mcc_{part}"] for part in ("difference", "difference_low", "difference_high"))
                cells += ["{:+.1f} ({:+.1f} to {:+.1f})".format(*change), f"{row['mcc_p']:.3f}"]
            lines.append(f"| {' | '.join(cells if 'mcc_p' in row else [*cells, '', ''])} |")
        lines.append("")
    return lines


def _rows(plan: Plan, results: dict[str, Row], output: Path) -> list[Row]:
    tables: dict[tuple[str, ...], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, result in results.items():
        for test_set in result["test_sets"]:
            tables[result["dataset"], result["encoder"], test_set][result["system"]].append(name)
    rows = []
    for key, systems in tables.items():
        for system, names in systems.items():
            runs = [results[name] for name in names]
            head = dict(zip(_TABLE_KEYS, key, strict=True))
            prefix = "predict_" + (f"{key[2]}_" if len(runs[0]["test_sets"]) > 1 else "")
            row = head | {"system": system} | _means([run["scores"] for run in runs], prefix, plan.metrics)
            if system != plan.baseline and (baseline := systems.get(plan.baseline or "")):
                row |= _comparison([[output / name for name in side] for side in (names, baseline)], key[2], runs[0])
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


def _comparison(sides: list[list[Path]], test_set: str, result: Row) -> Row:
    def classes(folder: Path) -> np.ndarray:
        lines = [x for x in read_predictions(folder / MODEL_FOLDER) if x["source"] == test_set and "gold_label" in x]
        return np.array([[result["labels"].index(line[name]) for line in lines] for name in ("gold_label", "label")])

    system, baseline = ([classes(folder) for folder in side] for side in sides)
    gold = system[0][0]
    if not len(gold) or not all(np.array_equal(run[0], gold) for run in system + baseline):
        return {}
    test = paired_test([run[1] for run in system], [run[1] for run in baseline], gold, len(result["labels"]))
    interval = {f"mcc_difference_{end}": test[end] for end in ("low", "high")}
    return {"mcc_difference": test["difference"], **interval, "mcc_p": test["p"]}


def _spread(row: Row, metric: str) -> str:
    if metric not in row:
        return ""
    deviation = row[f"{metric}_deviation"]
    return f"{100 * row[metric]:.1f}" + ("" if deviation is None else f" ± {100 * deviation:.1f}")
