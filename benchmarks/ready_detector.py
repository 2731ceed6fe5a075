"""The ready detector on the official test splits and the behavioural suite, or a candidate on the validation splits.

python benchmarks/ready_detector.py --data_dir DATA [--engine onnx] [--split validation --model DIR]
"""

import argparse
import csv
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from common import REPOSITORY, named_split, save_result
from sklearn.metrics import matthews_corrcoef

from modeling_topic_cfd import Detector
from modeling_topic_cfd.evaluation.metrics import classification_metrics, span_metrics
from modeling_topic_cfd.evaluation.significance import bootstrap_intervals
from modeling_topic_cfd.inference.ready import ready_checkpoint
from modeling_topic_cfd.model.spans import SPAN_NAMES

SETS = ("amcd-en", "amcd-en-ext", "amcd-de", "amcd-ja", "semeval2020-spans", "semeval2020")


def detect(texts: list[str], options: argparse.Namespace, **decision: Any) -> list[dict[str, Any]]:
    return Detector(options.model, engine=options.engine, **decision).detect(texts, split=False)


def scores(probabilities: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    return classification_metrics(np.log(np.stack([1 - probabilities, probabilities], axis=1) + 1e-12), labels)


def classify_set(name: str, options: argparse.Namespace) -> dict[str, Any]:
    """Under the share of counterfactuals in the set's training split, and under the detector's default."""
    rows = named_split(name, options.split, options.data_dir)
    labels = np.array(rows["label"])
    prior = float(np.mean(named_split(name, "train", options.data_dir)["label"]))
    found = np.array([result["probability"] for result in detect(rows["text"][:], options, class_prior=prior)])
    config = json.loads(((options.model or ready_checkpoint()) / "config.json").read_text("utf-8"))
    default_prior = config["train_prior"][1]
    weight = found * default_prior / prior
    return {
        "prior": prior,
        "own_prior": scores(found, labels) | bootstrap_intervals((found >= 0.5).astype(int), labels, 2),
        "default_prior": scores(weight / (weight + (1 - found) * (1 - default_prior) / (1 - prior)), labels),
    }


def mark_spans(name: str, options: argparse.Namespace) -> dict[str, float]:
    rows = named_split(name, options.split, options.data_dir)
    results = detect(rows["text"][:], options, threshold=0)
    predicted = [{part: r[part] and (r[part]["start"], r[part]["end"]) for part in SPAN_NAMES} for r in results]
    return span_metrics(rows["text"], predicted, rows)


def behaviour(options: argparse.Namespace) -> dict[str, Any]:
    """For each kind and language: how many sentences are labelled rightly, out of how many."""
    with (REPOSITORY / "benchmarks/data/behaviour.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    predicted = [int(r["label"] == "counterfactual") for r in detect([r["text"] for r in rows], options)]
    table: dict[str, Any] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for row, label in zip(rows, predicted, strict=True):
        cell = table[row["kind"]][row["language"]]
        cell[0] += label == int(row["label"])
        cell[1] += 1
    cells = {kind: {language: f"{a}/{b}" for language, (a, b) in row.items()} for kind, row in table.items()}
    return cells | {"mcc": matthews_corrcoef([int(row["label"]) for row in rows], predicted)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--split", default="test", choices=("test", "validation"))
    parser.add_argument("--model", type=Path, help="a checkpoint's folder, in place of the ready detector")
    options = parser.parse_args()
    options.engine = Detector(options.model, engine=options.engine).engine
    is_test = options.split == "test"
    file_name = f"{options.model.name if options.model else 'ready_detector'}_{options.engine}"
    result: dict[str, Any] = {"behaviour": behaviour(options)} if is_test else {}
    for name in SETS:
        result[name] = (mark_spans if name.endswith("spans") else classify_set)(name, options)
        save_result(file_name if is_test else f"{file_name}_validation", result)


if __name__ == "__main__":
    main()
