"""Which parameters are trained, and at what rates."""

from collections.abc import Collection
from typing import Any

from torch import nn

from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from .arguments import CausalTrainingArguments


def encoder_learning_rate(args: CausalTrainingArguments, hidden_size: int) -> float:
    """Wider encoders need lower rates: 1e-4 at width 384 and 2.5e-5 at 768, or with LoRA 8e-4 and 4e-4."""
    if args.learning_rate is not None:
        return args.learning_rate
    narrowness = 384 / hidden_size
    return min(1e-3, 8e-4 * narrowness if args.lora_rank else 1e-4 * narrowness**2)


def parameter_groups(
    model: TopicCausalForSequenceClassification, args: CausalTrainingArguments, decayed: Collection[str]
) -> list[dict[str, Any]]:
    """The encoder's groups come first, so its rate is the one that is logged."""
    rates = {
        "backbone": encoder_learning_rate(args, model.backbone.config.hidden_size),
        "topic_model": args.topic_learning_rate,
    }
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            rate = rates.get(name.partition(".")[0], args.head_learning_rate)
            groups.setdefault((rate, args.weight_decay if name in decayed else 0.0), []).append(parameter)
    return [{"params": members, "lr": rate, "weight_decay": decay} for (rate, decay), members in groups.items()]


def clipping_groups(model: TopicCausalForSequenceClassification) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
    """The classifier's parameters and the topic model's, whose larger gradients would govern a shared clip."""
    named = list(model.named_parameters())
    return (
        [parameter for name, parameter in named if not name.startswith("topic_model.")],
        [parameter for name, parameter in named if name.startswith("topic_model.")],
    )
