"""The files that a training run leaves in its folder."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..errors import InputError, first_line
from .records import Record, read_records

SPLITS = ("train", "eval", "predict")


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
        state_folder = folder if (folder / "trainer_state.json").is_file() else _latest_checkpoint(folder) or folder
        history = _json_object(state_folder / "trainer_state.json").get("log_history") or []
        results = {
            name: value for split in SPLITS for name, value in _json_object(folder / f"{split}_results.json").items()
        }
        path = folder / "predictions.jsonl"
        predictions = [record for _, record in read_records(path)] if path.is_file() else []
        config = _json_object(folder / "config.json") or _json_object(state_folder / "config.json")
        if not (history or results or predictions or config.get("topic_word_table")):
            raise InputError(
                f"{folder} is not a training run: it has no trainer_state.json, results or predictions. "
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


def _latest_checkpoint(folder: Path) -> Path | None:
    states = (path.parent for path in folder.glob("checkpoint-*/trainer_state.json"))
    numbered = [path for path in states if re.fullmatch(r"checkpoint-\d+", path.name)]
    return max(numbered, key=lambda path: int(path.name.partition("-")[2]), default=None)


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
