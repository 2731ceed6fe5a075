"""The options of run_cfd.py, from the command line or from one JSON or YAML file."""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NoReturn

import yaml
from transformers import HfArgumentParser
from transformers.utils import is_in_notebook

from ...data.options import DataArguments
from ...errors import InputError
from ...model.configuration_topic_causal import POOLINGS, TOPIC_DECODERS, TOPIC_MODELS
from ...settings_files import parsed_json, parsed_yaml
from ..arguments import CausalTrainingArguments, option

_COMMA_SEPARATED = (
    "dataset_name",
    "test_dataset_name",
    "text_column_names",
    "pooling",
    "class_prior",
    "reference_prior",
)


@dataclass
class ModelArguments:
    """Options left out keep the value of the checkpoint, or for a new model that of TopicCausalConfig."""

    model_name_or_path: str | None = option(None, "An encoder, one of our checkpoints, ready:open or ready:large.")
    model_revision: str | None = option(None, "Its branch, tag or commit on the Hub.")
    cache_dir: str | None = option(None, "Where to keep downloaded models.")
    max_seq_length: int | None = option(None, "Longer texts are cut to this many tokens. Default: 512.")
    pooling: str | None = option(None, f"{', '.join(POOLINGS)}; with --num_folds several, with commas. Default: cls.")
    topic_model: str | None = option(None, "Where topics come from. Default: neural.", choices=TOPIC_MODELS)
    num_topics: int | None = option(None, "Default: 15.")
    topic_vocab_size: int | None = option(None, "The most tokens in the topic vocabulary. Default: 2000.")
    topic_decoder: str | None = option(None, "relu is the paper's. Default: frequency.", choices=TOPIC_DECODERS)
    intervention: bool | None = option(None, "Average over the label prototypes. Default: true.")
    span_head: bool | None = option(None, "Learn to mark antecedents and consequents. Default: if the data has them.")
    class_prior: str | None = option(None, "Class shares to predict for: uniform, 0.2,0.8, or that of class 1.")
    backdoor: bool | None = option(None, "Average the prediction over the training data's topics. Default: false.")
    new_classes: bool = option(False, "Replace a checkpoint's classes by those of the training data.")

    @property
    def poolings(self) -> list[str]:
        return list(dict.fromkeys(name.strip() for name in (self.pooling or "cls").split(",")))

    @property
    def architecture(self) -> dict[str, Any]:
        """The given options that cannot change once a model is trained."""
        names = (
            "pooling",
            "topic_model",
            "num_topics",
            "topic_vocab_size",
            "topic_decoder",
            "intervention",
            "backdoor",
        )
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


@dataclass
class RunArguments:
    overwrite_output_dir: bool = option(False, "Replace the model and the checkpoints in --output_dir.")
    early_stopping_patience: int | None = option(None, "Stop after this many evaluations without a better model.")
    num_folds: int = option(1, "Train an ensemble: for each --pooling, one model on each of so many stratified folds.")
    fold: int | None = option(None, "With --num_folds: train only the model of this fold, from 0, as an ordinary run.")


@dataclass
class RunOptions:
    model: ModelArguments
    data: DataArguments
    training: CausalTrainingArguments
    run: RunArguments


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. --help lists the options.")


def parse_options(arguments: Sequence[str]) -> RunOptions:
    """Flags, or a JSON or YAML file followed by flags that override it."""
    if arguments and Path(arguments[0]).suffix.lower() in (".json", ".yaml", ".yml") and arguments[0][0] != "-":
        arguments = [*as_flags(read_settings(Path(arguments[0]))), *arguments[1:]]
    groups = (ModelArguments, DataArguments, CausalTrainingArguments, RunArguments)
    parser = _Parser(groups, description="Train, evaluate and predict. Give flags, or a JSON or YAML file of them.")
    parser.set_defaults(**_schedule_defaults(parser.parse_args(arguments), arguments))
    if not (sys.stderr.isatty() or is_in_notebook()):
        parser.set_defaults(disable_tqdm=True)
    given = vars(parser.parse_args(arguments))
    _check(given)
    try:
        built: list[Any] = [
            group(**{entry.name: given[entry.name] for entry in fields(group) if entry.init}) for group in groups
        ]
    except ValueError as error:
        raise InputError(str(error)) from error
    return RunOptions(*built)


def _check(given: dict[str, Any]) -> None:
    if not given["model_name_or_path"]:
        raise InputError("Name a model, as in --model_name_or_path sentence-transformers/all-MiniLM-L6-v2.")
    if not (given["do_train"] or given["do_eval"] or given["do_predict"]):
        raise InputError("There is nothing to do. Add --do_train, --do_eval or --do_predict.")
    if given["push_to_hub"] and not given["do_train"]:
        raise InputError("--push_to_hub needs --do_train. Push a trained model with `topic-cfd export --push-to-hub`.")
    if given["new_classes"] and not given["do_train"]:
        raise InputError("--new_classes needs --do_train, because the model has to learn them.")
    poolings = ModelArguments(pooling=given["pooling"]).poolings
    if unknown := [name for name in poolings if name not in POOLINGS]:
        raise InputError(f"There is no --pooling {unknown[0]!r}. Choose from {', '.join(POOLINGS)}.")
    if given["num_folds"] < min(2, len(poolings)):
        raise InputError("--num_folds is 1 for one model, or more for an ensemble, which several read-outs need.")
    if given["fold"] is not None:
        if given["num_folds"] < 2 or not 0 <= given["fold"] < given["num_folds"]:
            raise InputError(f"--fold {given['fold']} needs a greater --num_folds, of 2 or more. Folds count from 0.")
        if len(poolings) > 1 or given["validation_file"]:
            raise InputError(
                "--fold trains one model, and validates on the fold. Give one --pooling and no --validation_file."
            )
        given["do_eval"] = True
    elif given["num_folds"] > 1:
        if not given["do_train"] or given["push_to_hub"] or given["validation_file"] or given["resume_from_checkpoint"]:
            raise InputError(
                "--num_folds needs --do_train. It validates on the folds, resumes by itself and is saved locally, so "
                "leave out --validation_file, --resume_from_checkpoint and --push_to_hub."
            )
        given["do_eval"] = True
    if given["early_stopping_patience"] is not None and given["eval_strategy"] == "no":
        raise InputError("--early_stopping_patience needs evaluation during training. Add --do_eval.")


def _schedule_defaults(parsed: argparse.Namespace, arguments: Sequence[str]) -> dict[str, Any]:
    """Evaluate and save in step, each epoch unless steps are given, and keep the best checkpoint."""
    named = {argument.partition("=")[0].lstrip("-").replace("-", "_") for argument in arguments}
    rhythm = "steps" if {"eval_steps", "save_steps"} & named else "epoch"
    if "save_strategy" in named and parsed.save_strategy in ("steps", "epoch"):
        rhythm = parsed.save_strategy
    evaluation = rhythm if parsed.do_train and (parsed.do_eval or parsed.num_folds > 1) else "no"
    evaluation = parsed.eval_strategy if "eval_strategy" in named else evaluation
    saving = rhythm if evaluation == "no" or "save_steps" in named else evaluation
    saving = parsed.save_strategy if "save_strategy" in named else saving
    eval_steps = parsed.eval_steps or (parsed.save_steps if saving == "steps" else None)
    save_steps = eval_steps if eval_steps and "save_steps" not in named else parsed.save_steps
    in_step = saving == evaluation and (saving != "steps" or (eval_steps and save_steps % eval_steps == 0))
    return {
        "eval_strategy": evaluation,
        "save_strategy": saving,
        "eval_steps": eval_steps,
        "save_steps": save_steps,
        "load_best_model_at_end": evaluation != "no" and bool(in_step or saving == "best"),
        "save_total_limit": 2,
    }


def read_settings(path: Path) -> dict[str, Any]:
    try:
        settings = (parsed_json if path.suffix.lower() == ".json" else parsed_yaml)(path.read_bytes())
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path} cannot be read: {' '.join(str(error).split())}") from error
    if not isinstance(settings, dict):
        raise InputError(f"{path} must map option names to values, as in `do_train: true`.")
    return settings


def as_flags(settings: dict[str, Any]) -> list[str]:
    flags = []
    for name, value in settings.items():
        if value is None or value in ("", "null", "~"):
            continue
        if isinstance(value, list) and name in _COMMA_SEPARATED:
            value = ",".join(map(str, value))
        if isinstance(value, list):
            flags += [f"--{name}", *map(str, value)] if value else []
        else:
            flags.append(f"--{name}={json.dumps(value) if isinstance(value, dict) else value}")
    return flags
