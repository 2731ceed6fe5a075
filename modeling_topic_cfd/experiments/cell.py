"""One run of an experiment, in a process of its own: python -m modeling_topic_cfd.experiments.cell FOLDER."""

import json
import platform
import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock

from .. import __version__
from ..errors import InputError
from ..hardware import device_name
from ..training.output_folder import is_finished
from ..training.predictions import read_predictions
from ..training.run import load_inputs, run_with
from ..training.run_options import as_flags, parse_options
from .files import JOB_FILE, LOCK_FILE, MODEL_FOLDER, RESULT_FILE, write_json
from .outcomes import packed_outcomes
from .plan import TFIDF
from .tfidf import run_tfidf

_FOR_TRAINING = ("do_train", "early_stopping_patience", "span_head", "push_to_hub")
_LIBRARIES = ("torch", "transformers", "datasets", "accelerate", "scikit-learn")


def run_cell(folder: Path) -> None:
    """Training carries on from its last checkpoint. The result file marks the cell as finished."""
    job = json.loads((folder / JOB_FILE).read_text("utf-8"))
    model = folder / MODEL_FOLDER
    settings = job["options"] | {"output_dir": str(model)}
    options = parse_options(as_flags(settings))
    corpus, clues = load_inputs(options)
    is_tfidf = job["cell"]["system"] == TFIDF
    if is_tfidf:
        run_tfidf(corpus, clues, model)
    elif not is_finished(model):
        run_with(options, corpus, clues)
    elif not (model / "predict_results.json").exists():
        # Killed between saving the model and scoring it.
        again = parse_options(as_flags(settings | dict.fromkeys(_FOR_TRAINING) | {"model_name_or_path": str(model)}))
        run_with(again, *load_inputs(again))

    results = {
        "format_version": 1,
        **job["cell"],
        "labels": corpus.label_names,
        "versions": {"topic-cfd": __version__, "python": platform.python_version()}
        | {n: version(n) for n in _LIBRARIES},
        "processor": device_name("cpu" if is_tfidf else options.training.device),
        "data_sha256": corpus.hashes(),
        "scores": _scores(model),
        "members": {file.parent.name: _scores(file.parent) for file in sorted(model.glob("*/predict_results.json"))},
        "outcomes": packed_outcomes(read_predictions(model), corpus.label_names),
    }
    write_json(folder / RESULT_FILE, results)
    if not job["keep_model"]:
        for checkpoint in list(model.glob("**/checkpoint-*")):
            shutil.rmtree(checkpoint)
        for weights in model.glob("**/model*.safetensors"):
            weights.unlink()


def _scores(folder: Path) -> dict[str, Any]:
    files = [folder / f"{split}_results.json" for split in ("train", "eval", "predict")]
    return {name: value for file in files if file.exists() for name, value in json.loads(file.read_text()).items()}


if __name__ == "__main__":
    try:
        cell_folder = Path(sys.argv[1])
        with FileLock(cell_folder / LOCK_FILE):
            if not (cell_folder / RESULT_FILE).exists():
                run_cell(cell_folder)
    except InputError as error:
        sys.exit(" ".join(str(error).splitlines()))
