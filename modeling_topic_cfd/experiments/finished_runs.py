"""The files in a cell's folder, and the result file that marks it as finished."""

import base64
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import numpy as np

from ..evaluation.run_folder import probabilities_of
from ..files import file_digest, write_atomically

JOB_FILE = "job.json"
LOCK_FILE = ".lock"
LOG_FILE = "log.txt"
MODEL_FOLDER = "model"
RESULT_FILE = "result.json"
FORMAT_VERSION = 1

# For each true class, the classes predicted for its sentences. That says nothing of which sentence has which label.
Outcomes = list[str]


class Job(TypedDict):
    """What the runner asks of a cell's process."""

    cell: dict[str, Any]  # the fields of a `Cell`
    options: dict[str, Any]  # run_cfd.py's
    keep_model: bool


class CellResult(TypedDict):
    """It holds none of the data's text, so it can be published."""

    format_version: int
    dataset: str
    encoder: str
    system: str
    seed: int
    settings: dict[str, Any]
    labels: list[str]
    versions: dict[str, str]
    processor: str
    data_sha256: dict[str, str]  # by split
    scores: dict[str, Any]
    members: dict[str, dict[str, Any]]  # the scores of an ensemble's members
    outcomes: dict[str, Outcomes]  # by test set
    file_digests: NotRequired[dict[str, str]]  # of the data files, by the option that names them
    precision: NotRequired[str]  # of the encoder in training
    group_outcomes: NotRequired[dict[str, Outcomes]]  # of a planted test, by group
    probabilities: NotRequired[dict[str, str]]  # of a single fold, by test set and in the order of the outcomes


def read_job(folder: Path) -> Job:
    return json.loads((folder / JOB_FILE).read_text("utf-8"))


def read_result(folder: Path) -> CellResult | None:
    """None while the cell is unfinished."""
    return json.loads((folder / RESULT_FILE).read_text("utf-8")) if (folder / RESULT_FILE).exists() else None


def file_digests(settings: dict[str, Any]) -> dict[str, str]:
    """Of those data files that are here. Results can be read without them."""
    files = {name: Path(str(value)).expanduser() for name, value in settings.items() if name.endswith("_file")}
    return {name: file_digest(file) for name, file in files.items() if file.is_file()}


def write_json(path: Path, content: Any) -> None:
    write_atomically(path, (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode())


def packed_outcomes(
    predictions: Sequence[dict[str, Any]], label_names: Sequence[str], by: str = "source"
) -> dict[str, Outcomes]:
    """The lines of predictions.jsonl in a few hundred bytes, so that a result file is enough for a paired test."""
    found: dict[str, list[list[int]]] = {}
    for line in predictions:
        by_class = found.setdefault(line[by], [[] for _ in label_names])
        if "gold_label" in line:
            by_class[label_names.index(line["gold_label"])].append(label_names.index(line["label"]))
    return {name: packed_classes(by_class) for name, by_class in found.items()}


def packed_classes(by_class: Sequence[Any]) -> Outcomes:
    return [_packed(np.array(part, _number_type(len(by_class)))) for part in by_class]


def packed_probabilities(predictions: Sequence[dict[str, Any]], label_names: Sequence[str]) -> dict[str, str]:
    by_source: dict[str, list[dict[str, Any]]] = {}
    for label in label_names:
        for line in predictions:
            if line.get("gold_label") == label:
                by_source.setdefault(line["source"], []).append(line)
    return {source: _packed(probabilities_of(lines).astype("<f2")) for source, lines in by_source.items()}


def unpacked_probabilities(packed: str, num_labels: int) -> np.ndarray:
    return _unpacked(packed, "<f2").reshape(-1, num_labels).astype(float)


def unpacked_outcomes(outcomes: Outcomes) -> tuple[np.ndarray, np.ndarray]:
    """The true classes and the predicted ones."""
    kind = _number_type(len(outcomes))
    parts = [_unpacked(part, kind) for part in outcomes]
    return np.repeat(np.arange(len(parts)), list(map(len, parts))), np.concatenate(parts).astype(int)


def _packed(values: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(values.tobytes(), 9)).decode()


def _unpacked(packed: str, kind: Any) -> np.ndarray:
    return np.frombuffer(zlib.decompress(base64.b64decode(packed)), kind)


def _number_type(num_labels: int) -> np.dtype[Any]:
    return np.min_scalar_type(num_labels - 1).newbyteorder("<")
