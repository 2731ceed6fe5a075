"""CausalTrainer: the objective, and what happens around the training loop."""

import json
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import torch
from torch.utils.data import RandomSampler, Sampler
from transformers import PreTrainedTokenizerBase, TrainingArguments
from transformers.trainer_utils import TrainOutput

from ..data.clues import Clues
from ..data.labels import NO_LABEL
from ..errors import CollapseError, InputError
from ..evaluation.metrics import best_temperature, metrics_by_class
from ..evaluation.run_folder import COLLAPSED, STATE_FILE
from ..hub import require_private
from ..model.configuration_topic_causal import TopicCausalConfig
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification, check_labels
from ..model.spans import Span, decode_spans
from ..topics.fitting import describe_topics, topic_loss
from ..topics.vocabulary import TopicCorpus
from ._compat import PICKLED_ARGUMENTS, StateDict, TrainerAdapter
from .arguments import CausalTrainingArguments
from .ask_marks import ask_loss
from .card import CardFacts, write_card
from .classes import class_names
from .collapse import CollapseWatch
from .cpu_speedups import bfloat16_in, fast_dropout_in, gains_from_bfloat16
from .debias.bias_model import BiasedLoss
from .debias.masking import with_clues_masked
from .debias.perturbation import Perturbations
from .lora import ADAPTER_FILE, LoraAdapters
from .objective import ELBO_TERM_NAMES, adjusted_cross_entropy, span_loss, warmed_up_gamma
from .optimization import clipping_groups, parameter_groups
from .peft_models import (
    check_adapters,
    classifier_in,
    holding_merged_copy,
    is_peft_model,
    load_peft_state,
    save_peft_state,
    train_heads_in_full,
)
from .prototypes import PrototypeUpdater
from .reach import top_log_odds, without_class_prior
from .run_metrics import including_time, metrics_by_source, metrics_of_groups, metrics_of_spans, with_standard_metrics
from .sampler import SimilarLengthSampler, length_predicts_label
from .selection import search_objective, wins_tie
from .span_predictions import Predictions, logits_of
from .tokenization import tokenized
from .tokenizer_settings import make_portable
from .topic_start import start_topics, topic_corpus
from .training_set import LOSS_COLUMNS, SourcePriors, TrainingData, TrainingStatistics, prepare_training_data

logger = logging.getLogger(__name__)

COLLAPSED_FOLDER = "collapsed-run"


class CausalTrainer(TrainerAdapter):
    """A `Trainer` for `TopicCausalForSequenceClassification`.

    It minimises cross-entropy + `topic_loss_weight` · (`kl_weight` · KL + reconstruction − γ · D), with γ warmed up,
    and logs the cross-entropy as `loss`, the sum as `total_loss`, and each part. Before the first step it builds the
    topic vocabulary and starts the topics; after every step it updates the label prototypes. Evaluation keeps the
    input order, and reports accuracy, MCC, F1, precision, recall, calibration error and the span metrics beside
    whatever `compute_metrics` returns. Every checkpoint is complete, with its code, merged weights and topic words.

    Data sets are tokenized as usual, or are `datasets.Dataset`s with `text`, `label` and, for pairs, `text_pair`.
    Optional columns are `source`, and for a span head `antecedent` and `consequent`, each `[start, end]` or None.
    An ask head learns from `asks`, a list of `{"start", "end", "kind", "form"}` or None where they were not marked,
    and can use `fault` (1, 0 or -100). Data without `asks` takes the head off.

    Args:
        model: The model to train, as `from_backbone` or `from_pretrained` gives it, or wrapped by PEFT.
        args: `CausalTrainingArguments`. Plain `TrainingArguments` keep their own defaults, with a warning.
        *more: `Trainer`'s other positional arguments.
        clues: The clue phrases of the debiasing methods, if already loaded. By default those of `args.clue_file`.
        **kwargs: `Trainer`'s other arguments. The tokenizer is needed, as `processing_class`.

    Attributes:
        collapse: After a run that collapsed to one class, what happened and what to try. Otherwise None.
        raise_on_collapse: Set it to False to have `train` return after such a run.

    Raises:
        InputError: If the model is of another kind, or the options contradict each other.
    """

    model: TopicCausalForSequenceClassification
    args: CausalTrainingArguments
    train_dataset: Any
    compute_metrics: Any
    optimizer: Any
    optimizer_cls_and_kwargs: Any
    collapse: str | None = None
    raise_on_collapse = True
    _loss_columns = LOSS_COLUMNS

    def __init__(
        self,
        model: Any = None,
        args: TrainingArguments | None = None,
        *more: Any,
        clues: Clues | None = None,
        **kwargs: Any,
    ) -> None:
        if not isinstance(args, CausalTrainingArguments):
            args = CausalTrainingArguments() if args is None else CausalTrainingArguments.extending(args)
        super().__init__(model, args, *more, **kwargs)
        if getattr(getattr(self.model, "config", None), "model_type", None) != TopicCausalConfig.model_type:
            raise InputError(
                f"CausalTrainer cannot train a {type(self.model).__name__}. Give it "
                "TopicCausalForSequenceClassification.from_backbone(...), and set lora_rank for LoRA."
            )
        check_adapters(self.model, args.lora_rank, has_optimizer=self.optimizer is not None)
        if self.compute_loss_func and (args.reference_prior is not None or args.debias in ("poe", "dfl", "perturb")):
            raise InputError("reference_prior, poe, dfl and perturb change the loss. Leave out compute_loss_func.")
        if args.calibrate and self.train_dataset is not None and not isinstance(self.eval_dataset, datasets.Dataset):
            raise InputError("calibrate needs validation data: add --do_eval, or one datasets.Dataset as eval_dataset.")
        if isinstance(self.eval_dataset, dict) and args.metric_for_best_model == "mcc":
            args.metric_for_best_model = f"{next(iter(self.eval_dataset))}_mcc"
        self._has_plain_logits = not args.batch_eval_metrics and self.preprocess_logits_for_metrics is None
        if self._has_plain_logits:
            self.compute_metrics = partial(with_standard_metrics, self.compute_metrics)
        self.card_facts = CardFacts()
        self._clues = clues
        self._optimizer_is_given = self.optimizer is not None
        # The rest is set by each run.
        self._statistics: TrainingStatistics | None = None
        self._topic_corpus: TopicCorpus | None = None
        self._inherited_topic_words: list[list[str]] | None = None
        self._prototypes: PrototypeUpdater | None = None
        self._adapters: LoraAdapters | None = None
        self._perturbations: Perturbations | None = None
        self._biased_loss: BiasedLoss | None = None
        self._sentences_in_step = 0
        self._labelled_in_step = 0.0
        self._classification_loss = torch.zeros(())
        self._evaluation_losses: list[torch.Tensor] = []
        self._loss_sums: dict[str, Any] = defaultdict(float)

    # The objective

    def compute_loss(
        self,
        model: torch.nn.Module,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Any = None,
    ) -> Any:
        """The whole objective in training. In evaluation the cross-entropy alone, which the topic loss would drown."""
        model_inputs = {name: value for name, value in inputs.items() if name not in LOSS_COLUMNS}
        model_inputs["return_dict"] = True
        if (labels := inputs.get("labels")) is not None and not self.compute_loss_func:
            check_labels(labels, len(labels))
            model_inputs["labels"] = labels.long()
        if not model.training:
            return super().compute_loss(model, model_inputs, return_outputs, num_items_in_batch)
        size = len(inputs["input_ids"])
        share = size / (self._sentences_in_step or size)
        parts = {}
        if self.compute_loss_func:  # It is told the size of the step, and scales by itself.
            loss, outputs = super().compute_loss(model, {**model_inputs, "output_elbo": True}, True, num_items_in_batch)
        elif self._perturbations is None:
            outputs = model(**model_inputs, output_elbo=True)
        else:
            outputs, penalty = self._perturbations.forward(model, inputs["perturbed_row"], self.state.global_step)
            parts["perturbation_loss"] = share * penalty
        if self._biased_loss is not None:
            progress = self.state.global_step / self.state.max_steps
            inputs = {**inputs, **self._biased_loss.terms(inputs["biased_row"], progress)}
        if not self.compute_loss_func:
            loss = adjusted_cross_entropy(outputs.logits, inputs, self.args.label_smoothing_factor)
            if self._labelled_in_step:
                loss = loss * (inputs["labels"] != NO_LABEL).sum() / self._labelled_in_step
        parts["classification_loss"] = loss.mean()
        self._classification_loss = loss.detach().mean()
        loss = parts["classification_loss"] + self.args.perturbation_weight * parts.get("perturbation_loss", 0)
        if outputs.span_logits is not None:
            # Without span labels the loss is 0, and still gives distributed training a gradient for the head.
            positions = inputs.get("span_positions", inputs["input_ids"].new_full((size, 4), NO_LABEL))
            parts["span_loss"] = share * span_loss(outputs.span_logits, positions)
            loss = loss + self.args.span_loss_weight * parts["span_loss"]
        if outputs.ask_logits is not None:
            parts["ask_loss"] = share * ask_loss(outputs.ask_logits, inputs)
            loss = loss + self.args.span_loss_weight * parts["ask_loss"]
        if outputs.elbo_terms is not None:
            parts["topic_loss"] = share * topic_loss(outputs.elbo_terms, self.args.kl_weight, self._gamma())
            parts.update(zip(ELBO_TERM_NAMES, share * outputs.elbo_terms.mean(0), strict=True))
            loss = loss + self.args.topic_loss_weight * parts["topic_loss"]
        if self._prototypes is not None:
            self._prototypes.collect(outputs.sentence_embedding, inputs["labels"])
        for name, part in {**parts, "total_loss": loss, "steps": loss.new_tensor(share)}.items():
            self._loss_sums[name] += part.detach()
        return (loss, outputs) if return_outputs else loss

    def training_step(self, *args: Any, **kwargs: Any) -> torch.Tensor:
        """Gives what is logged as `loss`: the classifier's part. The whole is mostly topic loss, and hardly falls."""
        super().training_step(*args, **kwargs)
        return self._classification_loss

    def _gamma(self) -> float:
        args, state = self.args, self.state
        return warmed_up_gamma(args.gamma, args.gamma_warmup_steps, state.global_step, state.max_steps)

    def get_batch_samples(self, epoch_iterator: Iterator[Any], num_batches: int, device: torch.device) -> Any:
        batches, num_items = super().get_batch_samples(epoch_iterator, num_batches, device)
        self._sentences_in_step = sum(len(batch["input_ids"]) for batch in batches)
        if batches:
            labelled = (torch.cat([batch["labels"] for batch in batches]) != NO_LABEL).sum().to(device).float()
            # The mean over the processes, as their gradients are averaged.
            self._labelled_in_step = float(self.accelerator.reduce(labelled, reduction="mean"))
        return batches, num_items

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs and self._loss_sums:
            sums = self.accelerator.reduce(dict(self._loss_sums), reduction="sum")
            steps = sums.pop("steps")
            logs.update({name: float(total / steps) for name, total in sums.items()})
            if "topic_loss" in sums:
                logs["gamma"] = self._gamma()
            self._loss_sums.clear()
        super().log(logs, start_time)

    # A run, from start to end

    def train(self, *args: Any, **kwargs: Any) -> Any:
        """As in `Trainer`.

        Raises:
            CollapseError: If the run collapsed to one class. Its model and log are first saved in the folder
                `collapsed-run` inside `output_dir`, and the trainer can still be used.
        """
        self.card_facts.results.clear()
        output = super().train(*args, **kwargs)
        loaded_best = self.args.load_best_model_at_end and self.state.best_model_checkpoint
        kept_step = self.state.best_global_step if loaded_best else self.state.global_step
        for entry in self.state.log_history:
            if entry["step"] == kept_step:
                self.card_facts.add_results(entry)
        if self.collapse and self.raise_on_collapse:
            # Not into output_dir itself, which may hold a model that works.
            folder = Path(self.args.output_dir, COLLAPSED_FOLDER)
            self.save_without_pushing(str(folder))
            if self.args.should_save:
                self.state.save_to_json(str(folder / STATE_FILE))
            self.accelerator.wait_for_everyone()
            raise CollapseError(f"{self.collapse}\nThe model and its log are saved in {folder}.")
        if self.collapse:
            logger.warning(self.collapse)
        return output

    def _around_training(self, loop: Callable[[], TrainOutput], checkpoint: Path | None) -> TrainOutput:
        started = time.perf_counter()
        if is_peft_model(self.model):
            train_heads_in_full(self.model)
        data = prepare_training_data(
            self.train_dataset, self.model, self._tokenizer(), self.args, self._clues, checkpoint
        )
        self._learn_from(data, is_resuming=checkpoint is not None)
        watch = CollapseWatch(self.model, data.statistics.examples, self._tokenizer())
        self.collapse = self.card_facts.collapse = None
        preparation_seconds = time.perf_counter() - started
        with ExitStack() as stack:
            stack.callback(setattr, self, "train_dataset", self.train_dataset)
            stack.callback(setattr, self, "_perturbations", None)
            stack.callback(setattr, self, "_biased_loss", None)
            self.train_dataset, self._perturbations = data.dataset, data.perturbations
            self._biased_loss = data.biased_loss
            self._set_up_model(stack, checkpoint)
            self.add_callback(watch)
            stack.callback(self.remove_callback, watch)
            output = loop()
            if self.args.calibrate:
                self._calibrate(data.source_priors)
        self.model.eval()
        self.model.config.has_new_tokens = False
        self.model.config.top_log_odds = top_log_odds(
            self.model, data.statistics.examples.get(1, []), self._tokenizer()
        )
        self.collapse = self.card_facts.collapse = watch.verdict(self.args, self.state)
        metrics = including_time(output.metrics, preparation_seconds) | self._describe_topics()
        return output._replace(metrics=metrics | ({COLLAPSED: 1} if self.collapse else {}))

    def _learn_from(self, data: TrainingData, is_resuming: bool) -> None:
        args, config, found = self.args, self.model.config, data.statistics
        config.train_prior, config.temperature, config.top_log_odds = data.prior, 1.0, None
        config.origin = config.origin and config.origin | {"fine_tuned": True}
        self._statistics = found
        self._topic_corpus = None if self.model.topic_model is None else topic_corpus(found, args, self._clues)
        if self._topic_corpus is not None and not is_resuming:
            start_topics(self.model, self._topic_corpus, found.sample_labels, self._tokenizer(), args)
        self._inherited_topic_words = config.topic_word_table

    def _set_up_model(self, stack: ExitStack, checkpoint: Path | None) -> None:
        """Everything that lasts for one run; `stack` undoes it."""
        self._loss_sums.clear()
        self.model_wrapped = self.model
        if not self._optimizer_is_given:
            self.optimizer = None
        trains_embeddings = self.args.train_embeddings or self.model.config.has_new_tokens
        if self.args.lora_rank:
            if self._optimizer_is_given:
                raise InputError("A ready-made optimizer cannot hold the LoRA weights. Use optimizer_cls_and_kwargs.")
            self._adapters = LoraAdapters(self.model, self.args.lora_rank, self.args.lora_from_layer or 0)
            stack.callback(self._merge_adapters)
            if checkpoint is not None:
                self._adapters.resume(checkpoint)
            self.model.get_input_embeddings().requires_grad_(trains_embeddings)
        elif checkpoint is not None and (checkpoint / ADAPTER_FILE).exists():
            raise InputError(f"{checkpoint} was trained with LoRA. Resume with the same lora_rank.")
        elif is_peft_model(self.model):
            if trains_embeddings:
                self.model.get_input_embeddings().weight.requires_grad_(True)
        elif not trains_embeddings:
            # A run touches few rows of the table, but would pay for all in backward, clipping and the optimizer.
            for parameter in self.model.get_input_embeddings().parameters():
                stack.callback(parameter.requires_grad_, parameter.requires_grad)
                parameter.requires_grad_(False)
        if self.args.device.type == "cpu":
            self._tune_for_cpu(stack)
        if self.model.intervention is not None:
            self._prototypes = PrototypeUpdater(self.model.intervention, self.accelerator)
            self.add_callback(self._prototypes)
            stack.callback(self.remove_callback, self._prototypes)

    def _tune_for_cpu(self, stack: ExitStack) -> None:
        encoder = self.model.backbone
        if self.args.fast_dropout and not self.args.torch_compile:
            stack.enter_context(fast_dropout_in(self.model))
        precision_is_open = self.args.fast_bf16 and self.accelerator.mixed_precision == "no"
        if precision_is_open and gains_from_bfloat16(encoder.config.hidden_size):
            logger.info("This processor has bfloat16, and the encoder trains in it. --fast_bf16 false keeps float32.")
            stack.enter_context(bfloat16_in(encoder))

    def _calibrate(self, source_priors: SourcePriors | None) -> None:
        """The validation data is taken to have the class shares of its source's training data."""
        config = self.model.config
        with without_class_prior(config):
            output = self.predict(self.eval_dataset)
        logits, labelled = output.predictions, output.label_ids != NO_LABEL
        offsets = source_priors.offsets(self.eval_dataset)[labelled] if source_priors else 0.0
        config.temperature = best_temperature(logits[labelled], output.label_ids[labelled], offsets)
        logger.info(f"Calibrated on {labelled.sum():,} validation sentences: temperature {config.temperature:.2f}.")

    def _describe_topics(self) -> dict[str, float]:
        if self._topic_corpus is None:
            return {}
        self.card_facts.topic_quality = describe_topics(self.model, self._topic_corpus, self._inherited_topic_words)
        return self.card_facts.topic_quality

    def _merge_adapters(self) -> None:
        if self._adapters is not None:
            self._adapters.merge()
            self._adapters = None

    # Batches and steps

    def _tokenizer(self) -> PreTrainedTokenizerBase:
        if (tokenizer := self._given_tokenizer()) is None:
            raise InputError("CausalTrainer needs the tokenizer: CausalTrainer(..., processing_class=tokenizer).")
        return tokenizer

    def _given_tokenizer(self) -> PreTrainedTokenizerBase | None:
        return self.processing_class or getattr(self.data_collator, "tokenizer", None)

    def _tokenized(self, dataset: Any, is_training: bool) -> Any:
        tokenizer, window = self._tokenizer(), self.model.config.max_input_length
        dataset = tokenized(dataset, tokenizer, window)
        if is_training or not self.args.mask_evaluation:
            return dataset
        return with_clues_masked(dataset, self._clues or Clues.load(self.args.clue_file), tokenizer, window)

    def _own_sampler(self, dataset: Any) -> Sampler[int] | None:
        if self.args.train_sampling_strategy != "group_by_length" or self._statistics is None:
            return None
        if length_predicts_label(self._statistics.lengths, self._statistics.labels):
            logger.info("Batches are random, because in this data sentences of one length are mostly of one class.")
            return RandomSampler(dataset)
        seed = self.args.seed if self.args.data_seed is None else self.args.data_seed
        return SimilarLengthSampler(self._statistics.lengths, self.get_total_train_batch_size(self.args), seed)

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            classifier = classifier_in(self.model)
            groups = parameter_groups(classifier, self.args, set(self.get_decay_parameter_names(classifier)))
            given = self.optimizer_cls_and_kwargs
            optimizer_class, options = given or self.get_optimizer_cls_and_kwargs(self.args, self.model)
            options = {"params": groups, **options, "lr": options.get("lr") or groups[0]["lr"]}
            if given and "lr" in given[1]:
                for group in groups:
                    group["lr"] = options["lr"]
            self.optimizer_cls_and_kwargs = (optimizer_class, options)
            try:
                super().create_optimizer(model)
            finally:
                self.optimizer_cls_and_kwargs = given
        return self.optimizer

    def create_scheduler(self, num_training_steps: int, optimizer: Any = None) -> Any:
        if (
            self.model.config.topic_model == "neural"
            and self.args.gamma
            and self.args.gamma_warmup_steps > num_training_steps
        ):
            logger.warning(
                f"gamma never reaches {self.args.gamma}: its warm-up takes {self.args.gamma_warmup_steps:g} steps and "
                f"the run has {num_training_steps}. Give gamma_warmup_steps as a share of the run, such as 0.5."
            )
        return super().create_scheduler(num_training_steps, optimizer)

    def _clip_gradients(self) -> Any:
        self.accelerator.unscale_gradients()
        classifier_norm, _ = (
            torch.nn.utils.clip_grad_norm_(group, self.args.max_grad_norm) if group else None
            for group in clipping_groups(classifier_in(self.model))
        )
        return classifier_norm

    # Evaluation

    def evaluate(self, *args: Any, **kwargs: Any) -> dict[str, float]:
        metrics = super().evaluate(*args, **kwargs)
        if not self.is_in_train:
            self.card_facts.add_results(metrics)
        return metrics

    def predict(self, *args: Any, **kwargs: Any) -> Predictions:
        """As in `Trainer`. With a span head, the output also has `span_logits`, for `decode_spans`."""
        output = Predictions(*super().predict(*args, **kwargs))
        if self.model.config.span_head and self._has_plain_logits and isinstance(output.predictions, tuple):
            logits, span_logits = output.predictions[:2]
            output = Predictions(logits, output.label_ids, output.metrics)
            output.span_logits = span_logits
        return output

    def prediction_step(self, model: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        loss, predictions, labels = super().prediction_step(model, inputs, *args, **kwargs)
        if loss is not None:
            is_labelled = inputs["labels"].to(loss.device).view(-1) != NO_LABEL
            by_row = torch.stack([loss.where(is_labelled, 0), is_labelled.to(loss)], dim=1)
            self._evaluation_losses.append(self.accelerator.gather_for_metrics(by_row))
        # Functions that see each batch expect the logits alone.
        return loss, predictions if self._has_plain_logits else logits_of(predictions), labels

    def evaluation_loop(self, dataloader: Any, *args: Any, metric_key_prefix: str = "eval", **kwargs: Any) -> Any:
        self._evaluation_losses = []
        output = super().evaluation_loop(dataloader, *args, metric_key_prefix=metric_key_prefix, **kwargs)
        found = {}
        if self._evaluation_losses:
            # Trainer weights a batch's mean by all its sentences, with or without a label.
            total, labelled = torch.cat(self._evaluation_losses).float().sum(0).tolist()
            found["loss"] = total / max(labelled, 1)
        if self._has_plain_logits and output.predictions is not None:
            logits = logits_of(output.predictions)
            if output.label_ids is not None:
                found |= metrics_by_class(logits, output.label_ids, class_names(self.model.config))
            if isinstance(rows := getattr(dataloader, "all_columns", None), datasets.Dataset):
                rows = rows.with_format(None).select(range(min(len(rows), len(logits))))
                found |= metrics_by_source(rows, logits, output.label_ids)
                found |= metrics_of_groups(rows, logits, output.label_ids)
                if self.model.config.span_head and isinstance(output.predictions, tuple):
                    found |= metrics_of_spans(rows, output.predictions[1], self.decode_spans)
        output.metrics.update({f"{metric_key_prefix}_{name}": value for name, value in found.items()})
        return output

    def decode_spans(self, text: str, span_logits: np.ndarray) -> dict[str, Span | None]:
        """The offsets of the antecedent and the consequent, from one sentence's row of the span logits."""
        window = self.model.config.max_input_length
        encoded = self._tokenizer()(text, truncation=True, max_length=window, return_offsets_mapping=True)
        return decode_spans(text, encoded["offset_mapping"], span_logits.tolist())

    def _before_ranking(self, metrics: dict[str, float]) -> None:
        if self.args.metric_for_best_model == "mcc" and "eval_mcc" not in metrics:
            logger.warning("This evaluation gives no MCC, so the best checkpoint is the one with the lowest loss.")
            self.args.metric_for_best_model, self.args.greater_is_better = "loss", False
        if wins_tie(metrics, self.args, self.state):
            self.state.best_metric = None  # so that any value beats it

    def hyperparameter_search(
        self,
        hp_space: Any = None,
        compute_objective: Any = None,
        n_trials: int = 20,
        direction: Any = None,
        *args: Any,
        **kwargs: Any,
    ) -> Any:
        """As in `Trainer`, but without a `compute_objective` it looks for the best `metric_for_best_model`."""
        if compute_objective is None:
            compute_objective, direction = search_objective(self.args, direction, has_mcc=self._has_plain_logits)
        direction = direction or "minimize"
        with ExitStack() as stack:
            # A trial that collapses only scores badly.
            stack.callback(setattr, self, "raise_on_collapse", self.raise_on_collapse)
            self.raise_on_collapse = False
            return super().hyperparameter_search(hp_space, compute_objective, n_trials, direction, *args, **kwargs)

    # Checkpoints

    def _around_saving(self, save: Callable[[StateDict | None], None], folder: Path, state: StateDict | None) -> None:
        if self.is_in_train:
            self._describe_topics()
        if is_peft_model(self.model):
            with holding_merged_copy(self):
                save(None)
            if self.is_in_train:
                save_peft_state(self.model, folder)
        elif self._adapters is not None:
            save(self._adapters.merged_state_dict())
            self._adapters.save(folder)
        else:
            save(state)
        if (tokenizer := self._given_tokenizer()) is not None:
            make_portable(folder, tokenizer.model_input_names)
        if self._perturbations is not None:
            self._perturbations.save(folder)
        (folder / PICKLED_ARGUMENTS).unlink()
        (folder / "training_args.json").write_text(json.dumps(self.args.to_dict(), indent=2, default=str))
        if not self.is_in_train:
            self._write_card(folder)

    def _around_loading(self, load: Callable[[], None], folder: Path) -> None:
        self._merge_adapters()
        if is_peft_model(self.model):
            load_peft_state(self.model, folder)
        else:
            load()

    # The Hub and the card

    def init_hf_repo(self, *args: Any, **kwargs: Any) -> None:
        super().init_hf_repo(*args, **kwargs)
        if self.args.hub_private_repo and self.is_world_process_zero():
            require_private(self.hub_model_id, self.args.hub_token)

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **metadata: Any,
    ) -> Any:
        """As in `Trainer`, but of `output_dir` it uploads only the model, its card, its scores and its logs."""
        if self.hub_model_id is None:
            super().init_hf_repo(token, private)
        if (self.args.hub_private_repo if private is None else private) and self.is_world_process_zero():
            require_private(self.hub_model_id, token or self.args.hub_token)
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        self.save_without_pushing()
        if not self.is_world_process_zero():
            return None
        self.create_model_card(**metadata)
        self._finish_current_push()
        upload = self._upload([Path(self.args.output_dir)], commit_message, token, revision)
        return upload.result() if blocking else upload

    def create_model_card(self, *args: Any, **metadata: Any) -> None:
        """Write README.md. `language`, `license`, `tags`, `dataset_tags` and `model_name` go into its metadata."""
        if self.is_world_process_zero():
            self._write_card(Path(self.args.output_dir), **metadata)

    def _write_card(self, folder: Path, **metadata: Any) -> None:
        write_card(folder, self.model.config, self.args, self.card_facts, self.hub_model_id, **metadata)
