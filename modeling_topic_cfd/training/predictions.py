"""predictions.jsonl, and the scores of what is in it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..data.clues import Clues
from ..data.corpus import Corpus
from ..data.labels import NO_LABEL
from ..evaluation.breakdown import Predictions, breakdown

PREDICTIONS_FILE = "predictions.jsonl"


def report_predictions(
    folder: Path,
    corpus: Corpus,
    probabilities: np.ndarray,
    prior: Sequence[float],
    clues: Clues,
    details: Sequence[dict[str, Any]] | None = None,
) -> dict[str, float]:
    """Write a line for each test row, with its `details`, and give the scores. `probabilities` assume `prior`."""
    test, names = corpus.splits["test"], corpus.label_names
    with (folder / PREDICTIONS_FILE).open("w", encoding="utf-8") as file:
        for index, (row, shares) in enumerate(zip(test, probabilities.tolist(), strict=True)):
            label = int(np.argmax(shares))
            line = {name: row[name] for name in ("text", "text_pair") if name in row}
            line |= {"label": names[label], "probability": shares[1 if len(names) == 2 else label]}
            if len(names) > 2:
                line["probabilities"] = dict(zip(names, shares, strict=True))
            if row.get("label", NO_LABEL) != NO_LABEL:
                line["gold_label"] = names[row["label"]]
            line |= {"source": row["source"], **(details[index] if details else {})}
            file.write(json.dumps(line, ensure_ascii=False) + "\n")
    if "label" not in test.column_names:
        return {}
    logits = np.log(probabilities.clip(min=1e-300))
    predictions = Predictions(test["text"][:], test["source"][:], np.array(test["label"][:]), logits, prior)
    return {f"predict_{name}": value for name, value in breakdown(predictions, clues).items()}


def read_predictions(folder: Path) -> list[dict[str, Any]]:
    with (folder / PREDICTIONS_FILE).open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def probabilities_of(lines: Sequence[dict[str, Any]]) -> np.ndarray:
    """Sentences × classes."""
    if "probabilities" in lines[0]:
        return np.array([list(line["probabilities"].values()) for line in lines])
    return np.array([[1 - line["probability"], line["probability"]] for line in lines])
