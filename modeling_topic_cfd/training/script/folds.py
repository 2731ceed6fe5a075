"""BYteam's ensemble: each read-out on each stratified fold, then averaging and voting."""

import json
import logging
import shutil
from collections import Counter
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from ...data.clues import Clues
from ...data.corpus import Corpus
from ...errors import InputError, listed
from ...evaluation.predictions import report_predictions
from ...evaluation.run_folder import (
    COLLAPSED,
    CONFIG_FILE,
    PREDICTIONS_FILE,
    probabilities_of,
    read_predictions,
    read_results,
    results_file,
    write_results,
)
from ...evaluation.voting import vote
from ...model.ensemble_file import ENSEMBLE_FILE, write_ensemble
from .output_folder import changed_settings, is_finished, protect_finished_model
from .run_options import RunOptions

logger = logging.getLogger(__name__)


# The folds are the same for every training seed.
_FOLD_SEED = 42
_UNFINISHED = "_unfinished_ensemble.json"


def train_ensemble(
    options: RunOptions,
    corpus: Corpus,
    settings: dict[str, Any],
    clues: Clues,
    run_member: Callable[[RunOptions, Corpus, Clues], object],
) -> str | None:
    """Each member is a run of its own in a subfolder. After an interruption the finished ones are kept.

    The first process is told which members collapsed, if any did.
    """
    args, folder = options.training, Path(options.training.output_dir)
    folds = [on_one_fold(corpus, options.run.num_folds, fold) for fold in range(options.run.num_folds)]
    _begin(folder, settings, options)
    groups = [[f"{pooling}-{fold}" for fold in range(len(folds))] for pooling in options.model.poolings]
    for pooling, names in zip(options.model.poolings, groups, strict=True):
        for name, fold in zip(names, folds, strict=True):
            member = replace(options, model=replace(options.model, pooling=pooling), training=copy(args))
            member.training.output_dir = str(folder / name)
            if is_finished(folder / name) and not options.run.overwrite_output_dir:
                lacks_predictions = args.do_predict and not (folder / name / PREDICTIONS_FILE).exists()
                if results_file(folder / name, "eval").exists() and not lacks_predictions:
                    continue
                member.model.model_name_or_path, member.training.do_train = str(folder / name), False
            logger.info(f"Ensemble member {name}")
            splits = dict(fold.splits)
            if not member.training.do_train:
                del splits["train"]
            run_member(member, replace(corpus, splits=splits), clues)
    if not args.should_save:
        return None
    _report(folder, groups, corpus, clues, args.do_predict)
    write_ensemble(folder, groups)
    (folder / _UNFINISHED).unlink()
    if collapsed := [name for names in groups for name in names if COLLAPSED in read_results(folder / name)]:
        return f"Training collapsed to one class in the members {listed(collapsed)}. Their cards say what to try."
    return None


def on_one_fold(corpus: Corpus, count: int, fold: int) -> Corpus:
    """The fold is held out of the training split, as the validation split."""
    train = corpus.splits["train"]
    kept, held_out = stratified_folds(train["label"][:], count)[fold]
    return replace(corpus, splits=corpus.splits | {"train": train.select(kept), "validation": train.select(held_out)})


def stratified_folds(labels: list[int], count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The rows to train on and the rows held out, for each fold."""
    if (rarest := min(Counter(labels).values())) < count:
        raise InputError(f"--num_folds {count} needs that many sentences of each class, and one has {rarest}.")
    return list(StratifiedKFold(count, shuffle=True, random_state=_FOLD_SEED).split(labels, labels))


def _begin(folder: Path, settings: dict[str, Any], options: RunOptions) -> None:
    overwrite, marker = options.run.overwrite_output_dir, folder / _UNFINISHED
    protect_finished_model(folder, overwrite)
    if not overwrite and marker.exists() and changed_settings(marker, settings):
        raise InputError(f"{folder} holds an unfinished ensemble with other settings. Add --overwrite_output_dir.")
    with options.training.main_process_first(desc="marking the folder"):
        if options.training.should_save:
            folder.mkdir(parents=True, exist_ok=True)
            if overwrite:
                # An interrupted replacement must not take the old members for its own.
                for file in [folder / ENSEMBLE_FILE, *folder.glob("*-[0-9]*/model*.safetensors")]:
                    file.unlink(missing_ok=True)
                for checkpoint in list(folder.glob("*-[0-9]*/checkpoint-[0-9]*")):
                    shutil.rmtree(checkpoint)
            marker.write_text(json.dumps(settings, default=str))


def _report(folder: Path, groups: list[list[str]], corpus: Corpus, clues: Clues, with_test: bool) -> None:
    names = [name for group in groups for name in group]
    folds = [read_results(folder / name, ["eval"]) for name in names]
    means = {key: float(np.mean([fold[key] for fold in folds])) for key in folds[0] if all(key in f for f in folds)}
    write_results(folder, "eval", means)
    if not with_test:
        return
    lines = {name: read_predictions(folder / name) for name in names}
    voted = vote([[probabilities_of(lines[name]) for name in group] for group in groups], lambda p: p.argmax(axis=1))
    config = json.loads((folder / names[0] / CONFIG_FILE).read_text("utf-8"))
    scores = report_predictions(folder, corpus, voted, config["class_prior"] or config["train_prior"], clues)
    write_results(folder, "predict", scores | {"predict_samples": len(voted)})
