"""The options of CausalTrainer."""

import logging
import os
from dataclasses import dataclass, field, fields
from typing import Any, Self

from transformers import TrainingArguments

from ..devices import usable_accelerator
from ..errors import InputError
from ..topics.fitting import KL_WEIGHT, PRETRAIN_STEPS

logger = logging.getLogger(__name__)

DEBIASING_METHODS = ("mask", "backtranslate", "poe", "dfl", "perturb")
_NEVER_NEGATIVE = (
    *("learning_rate", "head_learning_rate", "topic_learning_rate", "topic_pretrain_steps"),
    *("lora_rank", "lora_from_layer"),
    *("topic_loss_weight", "kl_weight", "gamma", "gamma_warmup_steps", "span_loss_weight", "perturbation_weight"),
    *("mask_share", "poe_weight", "dfl_focus", "topic_effect_weight"),
)
# The option, and the variable that `accelerate launch` sets.
_SHARDING = {
    "FSDP": ("fsdp", "ACCELERATE_USE_FSDP"),
    "DeepSpeed": ("deepspeed", "ACCELERATE_USE_DEEPSPEED"),
    "Tensor, context or sequence parallelism": ("parallelism_config", "ACCELERATE_USE_PARALLELISM_CONFIG"),
}
# Those of the defaults below that change what is learned.
_TUNED = ("learning_rate", "per_device_train_batch_size", "warmup_steps", "weight_decay")


def option(default: Any, help: str, **parsing: Any) -> Any:
    return field(default=default, metadata={"help": help, **parsing})


@dataclass
class CausalTrainingArguments(TrainingArguments):
    """`TrainingArguments` with defaults that need no tuning, and the options of the method, debiasing and LoRA.

    Each field is also a flag of `topic-cfd train`, whose `--help` describes it.

    Raises:
        InputError: If a value is out of range, or two options contradict each other.
    """

    learning_rate: float | None = option(None, "The encoder's peak rate. By default it follows the encoder's width.")
    per_device_train_batch_size: int = option(16, "Sentences per device and training step.")
    per_device_eval_batch_size: int = option(16, "Sentences per device and evaluation step.")
    warmup_steps: float = option(0.1, "Steps of learning-rate warm-up, or below 1 their share of the run.")
    weight_decay: float = option(0.01, "AdamW's weight decay.")
    logging_steps: float = option(50, "Steps between log lines, or below 1 their share of the run.")
    logging_nan_inf_filter: bool = option(False, "Hide losses that are not finite from the log.")
    metric_for_best_model: str | None = option("mcc", "The validation metric that picks the best checkpoint.")
    train_sampling_strategy: str = option(
        "group_by_length",
        "How training batches are drawn. Evaluation and prediction always keep the input order.",
        choices=["group_by_length", "random", "sequential", "batch_rebalance"],
    )

    head_learning_rate: float = option(3e-4, "The peak rate of fusion, intervention and classifier.")
    topic_learning_rate: float = option(5e-4, "The topic model's peak rate beside the classifier.")
    topic_pretrain_steps: int = option(
        PRETRAIN_STEPS, "Steps of the topic model alone, before the joint training. 0 skips them."
    )
    refit_topics: bool = option(False, "Give a trained checkpoint a new topic vocabulary and new topics.")
    topic_loss_weight: float = option(0.5, "The weight of the topic model's loss beside the cross-entropy.")
    kl_weight: float = option(KL_WEIGHT, "The weight of the KL term in the topic model's loss.")
    gamma: float = option(0.25, "The final weight of the deconfounding term. 0 switches it off.")
    gamma_warmup_steps: float = option(0.5, "Steps until gamma is reached, or below 1 their share of the run.")
    span_loss_weight: float = option(1.0, "The weight of the span head's loss beside the cross-entropy.")
    reference_prior: str | None = option(
        None, "Learn under these class shares, whatever those of each source: uniform, 0.9,0.1, or that of class 1."
    )
    calibrate: bool = option(False, "After training, fit a temperature for the probabilities on the validation data.")
    debias: str | None = option(None, "A debiasing baseline to train with.", choices=DEBIASING_METHODS)
    clue_file: str | None = option(None, "Clue phrases, one on each line, or amcd for AMCD's. Default: built-in ones.")
    perturbation_weight: float = option(0.3, "For perturb: the weight of its penalty.")
    source_language: str = option("en", "For backtranslate: the language of the training data.")
    pivot_language: str = option("de", "For backtranslate: the language to go through.")
    translation_model: str | None = option(None, "For backtranslate: a translation model. Default: OPUS-MT.")
    back_translation_model: str | None = option(None, "The model for the way back, if it is another one.")
    train_embeddings: bool = option(False, "Also train the encoder's word embeddings, which is slower.")
    fast_dropout: bool = option(True, "On a CPU, draw dropout masks with a quarter of the random numbers.")
    fast_bf16: bool = option(True, "On a CPU with bfloat16 instructions, use them for the encoder while training.")
    lora_rank: int = option(0, "Train LoRA adapters of this rank and not the whole encoder. They are saved merged.")
    lora_from_layer: int | None = option(None, "Give no adapters to the layers below this one, which saves time.")
    mask_share: float = option(0.5, "For mask: the share of the clue phrases to mask in training.")
    mask_evaluation: bool = option(False, "For mask: also mask every clue phrase in validation and test sentences.")
    poe_weight: float = option(1.0, "For poe: the exponent of the bias model in the product.")
    dfl_focus: float = option(0.5, "For dfl: the exponent of the loss weights. Above 1 they reverse the clues.")
    clues_in_topics: bool = option(False, "Keep clue words in the vocabulary of new topics.")
    topic_text_file: str | None = option(None, "Unlabelled texts, such as whole reviews, that new topics also fit.")
    topic_effect_weight: float = option(1.0, "For backdoor: scales what the topics add to the logits directly.")

    def __post_init__(self) -> None:
        for name in _NEVER_NEGATIVE:
            value = getattr(self, name)
            if value is not None and not value >= 0:
                raise InputError(f"{name} must be 0 or more, not {value}.")
        if self.lora_from_layer and not self.lora_rank:
            raise InputError("lora_from_layer says where the LoRA adapters start. Set lora_rank too.")
        if self.debias not in (None, *DEBIASING_METHODS):
            raise InputError(f"debias must be one of {', '.join(DEBIASING_METHODS)}, not {self.debias!r}.")
        if self.mask_share > 1:
            raise InputError(f"mask_share is a share, from 0 to 1, not {self.mask_share}.")
        if self.mask_evaluation and self.debias != "mask":
            raise InputError("mask_evaluation is for models that train with debias mask. Set that too.")
        if self.debias == "poe" and self.reference_prior is not None:
            raise InputError("debias poe and reference_prior would both take out the class shares. Use one.")
        if self.calibrate and (self.prediction_loss_only or self.batch_eval_metrics):
            raise InputError("calibrate needs the predictions: leave out prediction_loss_only and batch_eval_metrics.")
        if self.prediction_loss_only and self.metric_for_best_model == "mcc":
            self.metric_for_best_model = "loss"
        for kind, (name, variable) in _SHARDING.items():
            if getattr(self, name) or os.environ.get(variable, "").lower() == "true":
                raise InputError(
                    f"{kind} is not supported: each process needs the whole model, to fit topics and prototypes. "
                    "Use plain data parallelism, and lora_rank or activation_checkpointing to save memory."
                )
        # Without it, processes launched together on CPUs would each train alone.
        self.use_cpu: bool = self.use_cpu or not _can_train_on_accelerator()
        super().__post_init__()

    @classmethod
    def extending(cls, arguments: TrainingArguments) -> Self:
        """The same settings, with the defaults of the added options."""
        values = {entry.name: getattr(arguments, entry.name) for entry in fields(arguments) if entry.init}
        stock = {entry.name: entry.default for entry in fields(TrainingArguments)}
        if untuned := [f"{name}={values[name]}" for name in _TUNED if values[name] == stock[name]]:
            logger.warning(
                f"These TrainingArguments have Transformers' defaults ({', '.join(untuned)}). "
                "CausalTrainingArguments has ones that are tuned for this model."
            )
        return cls(**values)


def _can_train_on_accelerator() -> bool:
    accelerator = usable_accelerator()
    if accelerator is not None and accelerator.type == "mps" and int(os.environ.get("WORLD_SIZE", "1")) > 1:
        logger.warning("Several processes cannot train together on Apple's GPU, so they use the CPU.")
        return False
    return accelerator is not None
