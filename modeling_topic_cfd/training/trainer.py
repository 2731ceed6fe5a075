"""CausalTrainer: the objective, and what is set up around the training loop."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import datasets
import torch
from torch.utils.data import DataLoader, RandomSampler, Sampler
from transformers import TrainingArguments
from transformers.trainer_utils import TrainOutput

from ..data.clues import Clues
from ..data.labels import NO_LABEL
from ..errors import InputError
from ..model.configuration_topic_causal import TopicCausalConfig
from .arguments import CausalTrainingArguments
from .dropout import fast_dropout_in
from .lora import ADAPTER_FILE, LoraAdapters
from .objective import ELBO_TERM_NAMES, adjusted_cross_entropy, span_loss, topic_loss, warmed_up_gamma
from .optimization import clipping_groups, parameter_groups, word_embeddings_frozen
from .precision import bfloat16_in, gains_from_bfloat16
from .preparation import LOSS_COLUMNS, TrainingData, prepare
from .prototypes import PrototypeUpdater
from .sampler import SimilarLengthSampler, length_predicts_label
from .scoring import ScoringTrainer
from .survey import Survey
from .topic_corpus import TopicCorpus
from .topic_fit import fit_topics

logger = logging.getLogger(__name__)


class CausalTrainer(ScoringTrainer):
    """A `Trainer` for [`TopicCausalForSequenceClassification`].

    It minimises cross-entropy + `topic_loss_weight` · (`kl_weight` · KL + reconstruction − γ · D), with γ warmed up,
    and logs each part. Before the first step it builds the topic vocabulary and starts the topics; after every step
    it updates the label prototypes.

    It takes `Trainer`'s arguments, and needs the tokenizer as `processing_class`. Data sets are tokenized as usual,
    or are `datasets.Dataset`s with `text`, `label` and, for pairs, `text_pair`. Optional columns are `source`, and
    for a span head `antecedent` and `consequent`, each `[start, end]` or None. Evaluation reports accuracy, MCC, F1,
    precision, recall, calibration error and the span metrics beside whatever `compute_metrics` returns.
    """

    # compute_loss weights each batch by its share of the optimizer step.
    loss_is_scaled_for_ga = True

    def __init__(self, model: Any = None, args: TrainingArguments | None = None, *more: Any, **kwargs: Any) -> None:
        if not isinstance(args, CausalTrainingArguments):
            args = CausalTrainingArguments() if args is None else CausalTrainingArguments.extending(args)
        super().__init__(model, args, *more, **kwargs)
        if getattr(getattr(self.model, "config", None), "model_type", None) != TopicCausalConfig.model_type:
            raise InputError(
                f"CausalTrainer cannot train a {type(self.model).__name__}. Give it "
                "TopicCausalForSequenceClassification.from_backbone(...), and set lora_rank for LoRA."
            )
        if self.compute_loss_func and (args.reference_prior is not None or args.debias in ("poe", "dfl", "perturb")):
            raise InputError("reference_prior, poe, dfl and perturb change the loss. Leave out compute_loss_func.")
        if args.calibrate and self.train_dataset is not None and not isinstance(self.eval_dataset, datasets.Dataset):
            raise InputError("calibrate needs validation data: add --do_eval, or one datasets.Dataset as eval_dataset.")
        if isinstance(self.eval_dataset, dict) and args.metric_for_best_model == "mcc":
            args.metric_for_best_model = f"{next(iter(self.eval_dataset))}_mcc"
        self._optimizer_is_given = self.optimizer is not None
        self._prototypes: PrototypeUpdater | None = None
        self._survey: Survey | None = None
        self._clues: Clues | None = None
        self._sentences_in_step = 0
        self._loss_sums: dict[str, Any] = defaultdict(float)

    # The objective

    def get_batch_samples(self, epoch_iterator: Iterator[Any], num_batches: int, device: torch.device) -> Any:
        batches, num_items = super().get_batch_samples(epoch_iterator, num_batches, device)
        self._sentences_in_step = sum(len(batch["input_ids"]) for batch in batches)
        return batches, num_items

    def compute_loss(
        self,
        model: torch.nn.Module,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Any = None,
    ) -> Any:
        """The whole objective in training. In evaluation the cross-entropy alone, which the topic loss would drown."""
        model_inputs = {name: value for name, value in inputs.items() if name not in LOSS_COLUMNS}
        if not model.training:
            return super().compute_loss(model, model_inputs, return_outputs, num_items_in_batch)
        size = len(inputs["input_ids"])
        share = size / (self._sentences_in_step or size)
        parts = {}
        if self._perturbations is None:
            loss, outputs = super().compute_loss(model, {**model_inputs, "output_elbo": True}, True, num_items_in_batch)
        else:
            outputs, penalty = self._perturbations.forward(model, inputs["perturbed_row"], self.state.global_step)
            parts["perturbation_loss"] = share * penalty
        if inputs.keys() & {"logit_offsets", "loss_weight", "perturbed_row"}:
            loss = adjusted_cross_entropy(outputs.logits, inputs, self.args.label_smoothing_factor)
        # A compute_loss_func is told the size of the step and scales by itself.
        parts["classification_loss"] = loss.mean() * (1 if self.compute_loss_func else share)
        loss = parts["classification_loss"] + self.args.perturbation_weight * parts.get("perturbation_loss", 0)
        if outputs.span_logits is not None:
            # Without span labels the loss is 0, and still gives distributed training a gradient for the head.
            positions = inputs.get("span_positions", inputs["input_ids"].new_full((size, 4), NO_LABEL))
            parts["span_loss"] = share * span_loss(outputs.span_logits, positions)
            loss = loss + self.args.span_loss_weight * parts["span_loss"]
        if outputs.elbo_terms is not None:
            parts["topic_loss"] = share * topic_loss(outputs.elbo_terms, self.args.kl_weight, self._gamma())
            parts.update(zip(ELBO_TERM_NAMES, share * outputs.elbo_terms.mean(0), strict=True))
            loss = loss + self.args.topic_loss_weight * parts["topic_loss"]
        if self._prototypes is not None:
            self._prototypes.collect(outputs.sentence_embedding, inputs["labels"])
        for name, part in {**parts, "steps": loss.new_tensor(share)}.items():
            self._loss_sums[name] += part.detach()
        return (loss, outputs) if return_outputs else loss

    def _gamma(self) -> float:
        args, state = self.args, self.state
        return warmed_up_gamma(args.gamma, args.gamma_warmup_steps, state.global_step, state.max_steps)

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs and self._loss_sums:
            sums = self.accelerator.reduce(dict(self._loss_sums), reduction="sum")
            steps = sums.pop("steps")
            logs.update({name: float(total / steps) for name, total in sums.items()})
            if "topic_loss" in sums:
                logs["gamma"] = self._gamma()
            self._loss_sums.clear()
        super().log(logs, start_time)

    # Around the loop

    def _inner_training_loop(self, *args: Any, resume_from_checkpoint: Any = None, **kwargs: Any) -> TrainOutput:
        # Here, and not in train(), because by now `model_init` has run and a resumed checkpoint's weights are loaded.
        started = time.perf_counter()
        checkpoint = None if resume_from_checkpoint is None else Path(resume_from_checkpoint)
        data = prepare(self.train_dataset, self.model, self._tokenizer(), self.args, self._clues, checkpoint)
        self._learn_from(data, is_resuming=checkpoint is not None)
        preparation_seconds = time.perf_counter() - started
        with ExitStack() as stack:
            stack.callback(setattr, self, "train_dataset", self.train_dataset)
            stack.callback(setattr, self, "_perturbations", None)
            self.train_dataset, self._perturbations = data.dataset, data.perturbations
            self._set_up_model(stack, checkpoint)
            output = super()._inner_training_loop(*args, resume_from_checkpoint=resume_from_checkpoint, **kwargs)
            if self.args.calibrate:
                self._calibrate(data.source_priors)
        self.model.eval()
        metrics = _including_time(output.metrics, preparation_seconds) | self._describe_topics()
        return output._replace(metrics=metrics)

    def _learn_from(self, data: TrainingData, is_resuming: bool) -> None:
        config, found = self.model.config, data.survey
        config.train_prior, config.temperature = data.prior, 1.0
        self._survey = found
        self._topic_corpus = None if self.model.topic_model is None else TopicCorpus(found.token_ids, found.texts)
        if self._topic_corpus is not None and not is_resuming:
            fit_topics(self.model, self._topic_corpus, self._tokenizer(), self.args)
        self._inherited_topic_words = config.topic_word_table

    def _set_up_model(self, stack: ExitStack, checkpoint: Path | None) -> None:
        """Everything that lasts for one run; `stack` undoes it."""
        self._loss_sums.clear()
        self.model_wrapped = self.model
        if not self._optimizer_is_given:
            self.optimizer = None
        if self.args.lora_rank:
            if self._optimizer_is_given:
                raise InputError("A ready-made optimizer cannot hold the LoRA weights. Use optimizer_cls_and_kwargs.")
            self._adapters = LoraAdapters(self.model, self.args.lora_rank)
            stack.callback(self._merge_adapters)
            if checkpoint is not None:
                self._adapters.resume(checkpoint)
            self.model.get_input_embeddings().requires_grad_(self.args.train_embeddings)
        elif checkpoint is not None and (checkpoint / ADAPTER_FILE).exists():
            raise InputError(f"{checkpoint} was trained with LoRA. Resume with the same lora_rank.")
        elif not self.args.train_embeddings:
            stack.enter_context(word_embeddings_frozen(self.model.backbone))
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

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            groups = parameter_groups(self.model, self.args, set(self.get_decay_parameter_names(self.model)))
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

    def _clip_grad_norm(self, model: torch.nn.Module) -> Any:
        if self.is_deepspeed_enabled or self.is_fsdp_enabled:
            return super()._clip_grad_norm(model)
        self.accelerator.unscale_gradients()
        classifier_norm, _ = (
            torch.nn.utils.clip_grad_norm_(group, self.args.max_grad_norm, foreach=True) if group else None
            for group in clipping_groups(self.model)
        )
        return classifier_norm

    # Batches

    def _set_signature_columns_if_needed(self) -> None:
        super()._set_signature_columns_if_needed()
        self._signature_columns += [name for name in LOSS_COLUMNS if name not in self._signature_columns]

    def _get_train_sampler(self, train_dataset: Any = None) -> Sampler[int] | None:
        if self.args.train_sampling_strategy != "group_by_length" or self._survey is None:
            return super()._get_train_sampler(train_dataset)
        if length_predicts_label(self._survey.lengths, self._survey.labels):
            logger.info("Batches are random, because in this data sentences of one length are mostly of one class.")
            return RandomSampler(train_dataset)
        seed = self.args.seed if self.args.data_seed is None else self.args.data_seed
        return SimilarLengthSampler(self._survey.lengths, self.get_total_train_batch_size(self.args), seed)

    def get_resumed_dataloader(self, dataloader: Any, num_batches: int) -> DataLoader[Any]:
        # With several processes, the epoch no longer reaches the sampler once the loader is wrapped to skip batches.
        if hasattr(dataloader, "set_epoch"):
            dataloader.set_epoch(int(self.state.epoch))
        return super().get_resumed_dataloader(dataloader, num_batches)


def _including_time(metrics: dict[str, float], seconds: float) -> dict[str, float]:
    runtime = metrics["train_runtime"] + seconds
    slowdown = metrics["train_runtime"] / runtime
    rates = {name: round(value * slowdown, 3) for name, value in metrics.items() if name.endswith("_per_second")}
    return {**metrics, **rates, "train_runtime": round(runtime, 4)}
