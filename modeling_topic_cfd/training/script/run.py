"""One run of run_cfd.py: train, evaluate, predict."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import datasets
import numpy as np
from scipy.special import softmax
from transformers import EarlyStoppingCallback, set_seed

from ...data.clues import Clues
from ...data.corpus import Corpus, load_corpus
from ...data.labels import UnknownLabelError
from ...data.planted import with_planted_bias
from ...errors import CollapseError, InputError
from ...evaluation.predictions import report_predictions
from ...evaluation.run_folder import results_file
from ...model.label_prior import prior_distribution
from ...model.spans import SPAN_NAMES, span_results
from ...outputs.keeping import replacing
from ...topics.vocabulary import TopicCorpus
from ..tokenization import tokenized
from ..trainer import CausalTrainer
from .folds import on_one_fold, train_ensemble
from .model_source import ModelSource
from .output_folder import OutputFolder
from .run_options import RunOptions, as_flags, parse_options

logger = logging.getLogger(__name__)


# A run may carry on under other values of these.
_FREE_SETTINGS = ("resume_from_checkpoint", "local_rank", "do_predict", "disable_tqdm", "log_level", "hub_token")


def run_cfd(**options: Any) -> None:
    """Train, evaluate and predict, as `topic-cfd train` does.

    Args:
        **options: The command's flags, such as `model_name_or_path`, `train_file`, `do_train` and `output_dir`.

    Raises:
        InputError: If an option or a data file cannot be used.
        CollapseError: If training collapsed to one class. The model and its scores are written first.
    """
    run(parse_options(as_flags(options)))


def run(options: RunOptions) -> None:
    if collapse := run_with(options, *load_inputs(options)):
        pushed = " The finished model was not pushed." if options.training.push_to_hub else ""
        raise CollapseError(f"{collapse}\nThe model and its results are in {options.training.output_dir}.{pushed}")


def load_inputs(options: RunOptions) -> tuple[Corpus, Clues]:
    clues = Clues.load(options.training.clue_file, options.data.data_dir)
    with _data_bars(options):
        corpus = _load_data(options, ModelSource(options.model))
    if options.data.planted_bias:
        corpus = with_planted_bias(corpus, options.data, clues)
    if options.run.fold is not None:
        corpus = on_one_fold(corpus, options.run.num_folds, options.run.fold)
    return corpus, clues


def run_with(options: RunOptions, corpus: Corpus, clues: Clues) -> str | None:
    """Says how training collapsed, if it did."""
    with _data_bars(options):
        if options.run.num_folds > 1 and options.run.fold is None:
            settings = _settings(options, corpus) | {"folds": options.run.num_folds}
            return train_ensemble(options, corpus, settings, clues, _run_one)
        return _run_one(options, corpus, clues)


@contextmanager
def _data_bars(options: RunOptions) -> Iterator[None]:
    """Makes `disable_tqdm` hold for the bars of `datasets` too."""
    is_hiding = options.training.disable_tqdm and not datasets.are_progress_bars_disabled()
    if is_hiding:
        datasets.disable_progress_bars()
    try:
        yield
    finally:
        if is_hiding:
            datasets.enable_progress_bars()


def _run_one(options: RunOptions, corpus: Corpus, clues: Clues) -> str | None:
    args = options.training
    folder = OutputFolder(args.output_dir)
    source = ModelSource(options.model)
    class_prior = _class_prior(options.model.class_prior, len(corpus.label_names))
    checkpoint = None
    if args.do_train:
        settings = _settings(options, corpus)
        checkpoint = folder.checkpoint_to_resume(
            settings, args.resume_from_checkpoint, options.run.overwrite_output_dir
        )

    trainer = _build_trainer(options, source, corpus, clues)
    if args.do_train:
        config = trainer.model.config
        config.class_prior = None
        terms = {data.credit or data.name: data.terms for data in corpus.sources if data.terms}
        config.data_terms = (config.data_terms or {}) | terms or None
        trainer.accelerator.wait_for_everyone()
        if args.should_save:
            folder.begin(settings, resuming=checkpoint is not None)
        if checkpoint is not None:
            logger.warning(f"Carrying on from {checkpoint}.")
        train_metrics = trainer.train(resume_from_checkpoint=checkpoint and str(checkpoint)).metrics
    # Only now, so that the best checkpoint is chosen under the prior that the validation data has.
    if class_prior is not None:
        trainer.model.config.class_prior = class_prior
    if args.do_train:
        trainer.save_without_pushing()
        if args.should_save:
            folder.remove_old_results()
            trainer.save_state()
            folder.finish()
        _report(trainer, "train", train_metrics | {"train_samples": len(corpus.splits["train"])})
    if args.do_eval:
        _report(trainer, "eval", trainer.evaluate() | {"eval_samples": len(corpus.splits["validation"])})
    if args.do_predict:
        _predict(trainer, corpus, clues)
    if args.push_to_hub and not trainer.collapse:
        trainer.push_to_hub()
    elif args.do_train:
        trainer.create_model_card()
    return trainer.collapse


def _load_data(options: RunOptions, source: ModelSource) -> Corpus:
    """Mistakes in training data are found before anything of the model is downloaded."""
    args = options.training
    wanted = {
        "train": args.do_train or options.run.fold is not None,
        "validation": args.do_eval and options.run.num_folds == 1,
        "test": args.do_predict,
    }

    def load(label_names: list[str] | None) -> Corpus:
        try:
            return load_corpus(options.data, [split for split in wanted if wanted[split]], label_names, args.seed)
        except UnknownLabelError as error:
            if label_names is None or not args.do_train:
                raise
            raise InputError(f"{error}\nTo replace the model's classes by the data's, add --new_classes.") from None

    if options.model.new_classes:
        return load(None)
    known_names = source.local_label_names() if args.do_train else source.label_names()
    if known_names is None and not args.do_train:
        raise InputError(f"{source.name} is not a trained topic-cfd model. Name one, or add --do_train.")
    corpus = load(known_names)
    label_names = known_names or source.label_names()
    return corpus if label_names in (None, corpus.label_names) else load(label_names)


def _class_prior(given: str | None, num_labels: int) -> list[float] | None:
    try:
        return None if given is None else prior_distribution(given, num_labels)
    except ValueError as error:
        raise InputError(str(error)) from error


def _settings(options: RunOptions, corpus: Corpus) -> dict[str, Any]:
    """What must be the same for an unfinished run to be this one."""
    hashes = corpus.hashes()
    settings = {"training data": hashes["train"], "validation data": hashes.get("validation")}
    settings |= {
        "number of processes": options.training.world_size,
        **asdict(options.model),
        **options.training.to_dict(),
    }
    return {name: value for name, value in settings.items() if name not in (*_FREE_SETTINGS, "output_dir")}


def _build_trainer(options: RunOptions, source: ModelSource, corpus: Corpus, clues: Clues) -> CausalTrainer:
    set_seed(options.training.seed)
    with options.training.main_process_first(desc="loading the model"):
        learns_spans = options.training.do_train and "antecedent" in corpus.splits["train"].column_names
        model, tokenizer = source.load(corpus.label_names, options.training.do_train, learns_spans)
    validation = corpus.splits.get("validation")
    if validation is not None:
        validation = tokenized(validation, tokenizer, model.config.max_input_length)
        validation = validation.select(_shortest_first(validation))
    patience = options.run.early_stopping_patience
    trainer = CausalTrainer(
        model,
        options.training,
        train_dataset=corpus.splits.get("train"),
        eval_dataset=validation,
        processing_class=tokenizer,
        callbacks=[EarlyStoppingCallback(patience)] if patience is not None else None,
        clues=clues,
    )
    trainer.card_facts.sources, trainer.card_facts.notes = corpus.sources, corpus.notes
    trainer.raise_on_collapse = False  # The run is saved and scored first.
    return trainer


def _shortest_first(dataset: datasets.Dataset) -> np.ndarray:
    """The order with the least padding."""
    return np.argsort([len(ids) for ids in dataset["input_ids"]], kind="stable")


def _predict(trainer: CausalTrainer, corpus: Corpus, clues: Clues) -> None:
    config = trainer.model.config
    test = tokenized(corpus.splits["test"], trainer.processing_class, config.max_input_length)
    order = _shortest_first(test)
    output = trainer.predict(test.select(order), metric_key_prefix="predict")
    trainer.card_facts.add_results(output.metrics)
    if not trainer.is_world_process_zero():
        return
    positions = np.argsort(order)
    probabilities = softmax(output.predictions[positions].astype(float), axis=1)
    details: list[dict[str, Any]] = [{} for _ in positions]
    if trainer.model.topic_model is not None:
        topics = TopicCorpus(test["input_ids"][:], []).leading_topics(trainer.model.topic_model)
        details = [{"topic": topic} for topic in topics]
    if output.span_logits is not None:
        for detail, text, shares, position in zip(details, test["text"], probabilities, positions, strict=True):
            spans = trainer.decode_spans(text, output.span_logits[position]) if shares.argmax() == 1 else None
            detail |= span_results(text, spans or dict.fromkeys(SPAN_NAMES))
    prior = prior_distribution(config.class_prior or config.train_prior or "uniform", config.num_labels)
    scores = report_predictions(Path(trainer.args.output_dir), corpus, probabilities, prior, clues, details)
    trainer.log_metrics("predict", output.metrics)
    trainer.save_metrics("predict", output.metrics | scores | {"predict_samples": len(test)})


def _report(trainer: CausalTrainer, split: str, metrics: dict[str, float]) -> None:
    trainer.log_metrics(split, metrics)
    if trainer.is_world_process_zero():
        with replacing(results_file(Path(trainer.args.output_dir), split)):
            trainer.save_metrics(split, metrics)
