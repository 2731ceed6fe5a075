"""One run of an experiment, in a process of its own: python -m modeling_topic_cfd.experiments.cell FOLDER."""

import json
import platform
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

import torch
from filelock import FileLock

from .. import __version__
from ..errors import InputError
from ..evaluation.run_folder import (
    CONFIG_FILE,
    read_predictions,
    read_results,
    results_file,
)
from ..training.arguments import CausalTrainingArguments
from ..training.cpu_speedups import gains_from_bfloat16
from ..training.script.output_folder import is_finished
from ..training.script.run import load_inputs, run_with
from ..training.script.run_options import as_flags, parse_options
from .finished_runs import (
    FORMAT_VERSION,
    LOCK_FILE,
    MODEL_FOLDER,
    RESULT_FILE,
    CellResult,
    file_digests,
    packed_outcomes,
    packed_probabilities,
    read_job,
    write_json,
)
from .plan import TFIDF, Cell
from .tfidf import run_tfidf

_FOR_TRAINING = ("do_train", "early_stopping_patience", "span_head", "new_classes", "push_to_hub")
_LIBRARIES = ("torch", "transformers", "datasets", "accelerate", "scikit-learn")


def run_cell(folder: Path) -> None:
    """Training carries on from its last checkpoint. The result file marks the cell as finished."""
    job = read_job(folder)
    cell, model = Cell(**job["cell"]), folder / MODEL_FOLDER
    settings = job["options"] | {"output_dir": str(model)}
    options = parse_options(as_flags(settings))
    corpus, clues = load_inputs(options)
    is_tfidf = cell.system == TFIDF
    if is_tfidf:
        run_tfidf(corpus, clues, model)
    elif not is_finished(model):
        run_with(options, corpus, clues)
    elif not results_file(model, "predict").exists():
        # Killed between saving the model and scoring it.
        again = parse_options(as_flags(settings | dict.fromkeys(_FOR_TRAINING) | {"model_name_or_path": str(model)}))
        run_with(again, *load_inputs(again))

    members = [member for member in sorted(model.glob("*-[0-9]*")) if results_file(member, "predict").exists()]
    libraries = {name: version(name) for name in _LIBRARIES}
    predictions = read_predictions(model)
    result = CellResult(
        format_version=FORMAT_VERSION,
        dataset=cell.dataset,
        encoder=cell.encoder,
        system=cell.system,
        seed=cell.seed,
        settings=cell.settings,
        labels=corpus.label_names,
        versions={"topic-cfd": __version__, "python": platform.python_version(), **libraries},
        processor=device_name("cpu" if is_tfidf else options.training.device),
        data_sha256=corpus.hashes(),
        file_digests=file_digests(cell.settings),
        scores=read_results(model),
        members={member.name: read_results(member) for member in members},
        outcomes=packed_outcomes(predictions, corpus.label_names),
        precision="float64" if is_tfidf else _precision(options.training, [*members, model][0]),
    )
    if options.data.planted_bias:
        result["group_outcomes"] = packed_outcomes(predictions, corpus.label_names, by="group")
    if cell.fold is not None:
        result["probabilities"] = packed_probabilities(predictions, corpus.label_names)
    write_json(folder / RESULT_FILE, result)
    if not job["keep_model"]:
        for checkpoint in list(model.glob("**/checkpoint-*")):
            shutil.rmtree(checkpoint)
        for weights in model.glob("**/model*.safetensors"):
            weights.unlink()


def _precision(args: CausalTrainingArguments, model: Path) -> str:
    if args.fp16:
        return "float16"
    width = json.loads((model / CONFIG_FILE).read_text("utf-8"))["encoder_config"].get("hidden_size", 0)
    unasked = args.device.type == "cpu" and args.fast_bf16 and gains_from_bfloat16(width)
    return "bfloat16" if args.bf16 or unasked else "float32"


def device_name(device: torch.device | str = "cpu") -> str:
    if torch.device(device).type == "cuda":
        return torch.cuda.get_device_name(device)
    if torch.device(device).type != "cpu":
        return torch.device(device).type
    return torch.cpu.get_capabilities().get("cpu_name") or platform.machine()


if __name__ == "__main__":
    try:
        cell_folder = Path(sys.argv[1])
        with FileLock(cell_folder / LOCK_FILE):
            if not (cell_folder / RESULT_FILE).exists():
                run_cell(cell_folder)
    except InputError as error:
        sys.exit(" ".join(str(error).splitlines()))
