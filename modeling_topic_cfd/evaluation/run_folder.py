"""The files that a training run leaves in its folder: results, predictions and intermediate checkpoints."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..data.labels import NO_LABEL
from ..errors import InputError, first_line
from ..outputs.keeping import replacing, write_whole
from ..tables.decoding import ByteStream, read_lines
from ..tables.json_tables import json_objects

SPLITS = ("train", "eval", "predict")  # as result files and metrics name them
CONFIG_FILE = "config.json"
STATE_FILE = "trainer_state.json"
PREDICTIONS_FILE = "predictions.jsonl"
COLLAPSED = "train_collapsed"  # among the results of a run that collapsed to one class

Record = dict[str, Any]


@dataclass(frozen=True)
class TrainingRun:
    """What is missing is empty."""

    config: dict[str, Any]
    history: list[dict[str, Any]]
    unfinished_at: str | None  # the checkpoint that the history is from, where the run has none of its own
    results: dict[str, Any]
    predictions: list[Record]

    @classmethod
    def read(cls, folder: Path) -> Self:
        with_state = [place for place in (*checkpoints_in(folder), folder) if (place / STATE_FILE).is_file()]
        state_folder = with_state[-1] if with_state else folder
        history = _json_object(state_folder / STATE_FILE).get("log_history") or []
        results = read_results(folder)
        predictions = read_predictions(folder) if (folder / PREDICTIONS_FILE).is_file() else []
        config = _json_object(folder / CONFIG_FILE) or _json_object(state_folder / CONFIG_FILE)
        if not (history or results or predictions or config.get("topic_word_table")):
            raise InputError(
                f"{folder} is not a training run: it has no {STATE_FILE}, results or predictions. "
                "Name the --output_dir of a run, or the output file of `topic-cfd detect`."
            )
        return cls(config, history, None if state_folder == folder else state_folder.name, results, predictions)

    @property
    def label_names(self) -> list[str]:
        names = self.config.get("id2label") or {}
        return [names[number] for number in sorted(names, key=int)]

    def series(self, name: str) -> list[tuple[float, float]]:
        """(step, value) wherever it was logged."""
        return [(entry["step"], entry[name]) for entry in self.history if isinstance(entry.get(name), int | float)]


def checkpoints_in(folder: Path) -> list[Path]:
    """The checkpoint-N folders, the latest last."""
    found = [path for path in folder.glob("checkpoint-*") if re.fullmatch(r"checkpoint-\d+", path.name)]
    return sorted(found, key=lambda path: int(path.name.partition("-")[2]))


def results_file(folder: Path, split: str) -> Path:
    """Where `Trainer.save_metrics` puts them too."""
    return folder / f"{split}_results.json"


def write_results(folder: Path, split: str, scores: Mapping[str, float]) -> None:
    write_whole(results_file(folder, split), json.dumps(scores, indent=4))


def read_results(folder: Path, splits: Iterable[str] = SPLITS) -> dict[str, Any]:
    return {name: value for split in splits for name, value in _json_object(results_file(folder, split)).items()}


def write_predictions(
    folder: Path,
    rows: Iterable[Record],
    names: Sequence[str],
    probabilities: np.ndarray,
    details: Sequence[Record] | None,
) -> None:
    """A line for each test row. `names` are the classes, and `details` further fields of each line."""
    with replacing(folder / PREDICTIONS_FILE), (folder / PREDICTIONS_FILE).open("w", encoding="utf-8") as file:
        for index, (row, shares) in enumerate(zip(rows, probabilities.tolist(), strict=True)):
            label = int(np.argmax(shares))
            line: Record = {name: row[name] for name in ("text", "text_pair") if name in row}
            line |= {"label": names[label], "probability": shares[1 if len(names) == 2 else label]}
            if len(names) > 2:
                line["probabilities"] = dict(zip(names, shares, strict=True))
            if row.get("label", NO_LABEL) != NO_LABEL:
                line["gold_label"] = names[row["label"]]
            line |= {"source": row["source"], **(details[index] if details else {})}
            file.write(json.dumps(line, ensure_ascii=False) + "\n")


def read_predictions(folder: Path) -> list[Record]:
    path = folder / PREDICTIONS_FILE
    return [record for _, record in json_objects(str(path), read_lines(ByteStream.open(path, str(path))))]


def probabilities_of(lines: Sequence[dict[str, Any]]) -> np.ndarray:
    """Sentences × classes."""
    if "probabilities" in lines[0]:
        return np.array([list(line["probabilities"].values()) for line in lines])
    return np.array([[1 - line["probability"], line["probability"]] for line in lines])


def _json_object(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON ({first_line(error)}). Restore it, or delete it.") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} is not a JSON object. Restore it, or delete it.")
    return content
