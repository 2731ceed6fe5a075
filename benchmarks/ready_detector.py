"""The ready detector on the official test splits and the behavioural suite.

python benchmarks/ready_detector.py --data_dir DATA [--engine onnx]
"""

import argparse
import csv
import json
from collections import defaultdict
from typing import Any

import numpy as np
from common import REPOSITORY, named_split, save_result
from sklearn.metrics import matthews_corrcoef

from modeling_topic_cfd import Detector
from modeling_topic_cfd.evaluation.metrics import classification_metrics
from modeling_topic_cfd.evaluation.span_metrics import span_metrics
from modeling_topic_cfd.inference.ready import ready_checkpoint
from modeling_topic_cfd.model.spans import SPAN_NAMES

SETS = ("amcd-en", "amcd-en-ext", "amcd-de", "amcd-ja", "semeval2020-spans", "semeval2020")
_RESAMPLES = 1000


def detect(texts: list[str], **options: Any) -> list[dict[str, Any]]:
    return Detector(**options).detect(texts, split=False)


def scores(probabilities: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    return classification_metrics(np.log(np.stack([1 - probabilities, probabilities], axis=1) + 1e-12), labels)


def intervals(predicted: np.ndarray, labels: np.ndarray) -> dict[str, list[float]]:
    """95%, from resampling the sentences."""
    cells = np.bincount(2 * labels + predicted, minlength=4)
    tn, fp, fn, tp = np.random.default_rng(0).multinomial(len(labels), cells / len(labels), _RESAMPLES).T.astype(float)
    mcc = (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    f1 = 2 * tp / (2 * tp + fp + fn)
    return {f"{name}_interval": np.quantile(x, [0.025, 0.975]).tolist() for name, x in (("mcc", mcc), ("f1", f1))}


def classify_set(name: str, engine: str, data_dir: str | None) -> dict[str, Any]:
    """Under the share of counterfactuals in the set's training split, and under the detector's default."""
    rows = named_split(name, "test", data_dir)
    labels = np.array(rows["label"])
    prior = float(np.mean(named_split(name, "train", data_dir)["label"]))
    found = np.array([result["probability"] for result in detect(rows["text"][:], engine=engine, class_prior=prior)])
    default_prior = json.loads((ready_checkpoint() / "config.json").read_text("utf-8"))["train_prior"][1]
    weight = found * default_prior / prior
    return {
        "prior": prior,
        "own_prior": scores(found, labels) | intervals(found >= 0.5, labels),
        "default_prior": scores(weight / (weight + (1 - found) * (1 - default_prior) / (1 - prior)), labels),
    }


def mark_spans(engine: str, data_dir: str | None) -> dict[str, float]:
    rows = named_split("semeval2020-spans", "test", data_dir)
    results = detect(rows["text"][:], engine=engine, threshold=0)
    predicted = [{name: r[name] and (r[name]["start"], r[name]["end"]) for name in SPAN_NAMES} for r in results]
    return span_metrics(rows["text"], predicted, rows)


def behaviour(engine: str) -> dict[str, Any]:
    """For each kind and language: how many sentences are labelled rightly, out of how many."""
    with (REPOSITORY / "benchmarks/data/behaviour.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    predicted = [int(r["label"] == "counterfactual") for r in detect([r["text"] for r in rows], engine=engine)]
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
    parser.add_argument("--sets", nargs="+", default=SETS, choices=SETS)
    options = parser.parse_args()
    engine = Detector(engine=options.engine).engine
    result: dict[str, Any] = {"behaviour": behaviour(engine)}
    for name in options.sets:
        is_spans = name.endswith("spans")
        result[name] = (
            mark_spans(engine, options.data_dir) if is_spans else classify_set(name, engine, options.data_dir)
        )
        save_result(f"ready_detector_{engine}", result)


if __name__ == "__main__":
    main()
