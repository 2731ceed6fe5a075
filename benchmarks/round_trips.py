"""Why `backtranslate` loses on amcd-en: what its round trips keep, and a run that adds only those that keep the label.

python -m benchmarks.round_trips [--data_dir DATA]
"""

import argparse
import json
import re
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from modeling_topic_cfd import Detector
from modeling_topic_cfd.experiments.comparison import finished_results
from modeling_topic_cfd.experiments.finished_runs import CellResult
from modeling_topic_cfd.experiments.plan import Cell, Plan
from modeling_topic_cfd.experiments.runner import run_experiment
from modeling_topic_cfd.training.debias.backtranslation import translated

from .common import REPOSITORY, named_split, save_result

SPLITS = ("train", "validation", "test")
_WISH = re.compile(r"\bwish", re.IGNORECASE)


def round_trips(texts: list[str], settings: dict[str, Any]) -> dict[str, str]:
    """Those that `backtranslate` adds, by their originals."""
    there = translated(texts, "en", "de", settings["translation_model"], "cpu", "bfloat16")
    back = translated(there, "de", "en", settings["back_translation_model"], "cpu", "bfloat16")
    return {text: trip for text, trip in zip(texts, back, strict=True) if trip and trip != text}


def counterfactual(texts: list[str]) -> list[str]:
    """As judged by the open detector, which was not trained on AMCD."""
    results = Detector("ready:open", screen=False).detect(texts, split=False)
    return [texts[result["row"]] for result in results if result["label"] == "counterfactual"]


def trained_on(splits: dict[str, list[dict[str, Any]]], cell: Cell, data_dir: str | None) -> CellResult:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for split, rows in splits.items():
            (folder / f"{split}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        settings = {option: value for option, value in cell.settings.items() if option != "dataset_name"}
        settings |= {f"{split}_file": str(folder / f"{split}.jsonl") for split in splits}
        plan = Plan([replace(cell, settings=settings, trial=None)], baseline=None, metrics=[])
        if run_experiment(plan, folder / "out", data_dir, keep_models=False):
            raise SystemExit("The run with the intact round trips failed.")
        (result,) = finished_results(plan, folder / "out").values()
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir")
    data_dir = parser.parse_args().data_dir
    plan = Plan.read(REPOSITORY / "benchmarks" / "experiments" / "cpu-baselines.yaml")
    cells = {cell.system: cell for cell in plan.cells if cell.trial == 2}  # the default learning rate
    splits = {
        split: list(named_split("amcd-en", split, data_dir).select_columns(["text", "label"])) for split in SPLITS
    }
    trips = round_trips([row["text"] for row in splits["train"] if row["label"] == 1], cells["backtranslate"].settings)
    intact = counterfactual(list(trips.values()))
    wishes = [trip for text, trip in trips.items() if _WISH.search(text)]
    splits["train"] += [{"text": trip, "label": 1} for trip in intact]
    control = trained_on(splits, cells["plain"], data_dir)
    save_result(
        "round_trips",
        {
            "round_trips": len(trips),
            "counterfactual_before": len(counterfactual(list(trips))),
            "counterfactual_after": len(intact),
            "wish_before": len(wishes),
            "wish_after": sum(bool(_WISH.search(trip)) for trip in wishes),
            "same_settings": {system: cells[system].name for system in ("plain", "backtranslate")},
            "intact_only": {"precision": control["precision"], "scores": control["scores"]},
        },
    )


if __name__ == "__main__":
    main()
