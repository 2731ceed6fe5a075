"""What differs between encoders: how they are built, what they take, and how much they can read."""

import inspect
from typing import Any

import torch
from transformers import MODEL_MAPPING, PretrainedConfig, PreTrainedModel
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES, MODEL_FOR_MASKED_LM_MAPPING_NAMES


def is_text_encoder(config: PretrainedConfig) -> bool:
    """False for models of images or sound, and for text generators, whose first token sees nothing of the rest."""
    kind = config.model_type
    generator = kind in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES and kind not in MODEL_FOR_MASKED_LM_MAPPING_NAMES
    return hasattr(config, "vocab_size") and not generator and not config.is_encoder_decoder


def without_pooler(encoder_config: PretrainedConfig) -> dict[str, Any]:
    """Constructor arguments that leave out the pooler, whose unused weights would trouble distributed training."""
    encoder_class = MODEL_MAPPING[type(encoder_config)]
    optional = "add_pooling_layer" in inspect.signature(encoder_class).parameters
    return {"add_pooling_layer": False} if optional else {}


def detach_pooler(encoder: PreTrainedModel) -> torch.nn.Linear | None:
    """Take an optional pooler out of the encoder, and give its pretrained dense layer."""
    pooler = getattr(encoder, "pooler", None)
    if pooler is None or not without_pooler(encoder.config):
        return None
    encoder.pooler = None
    dense = getattr(pooler, "dense", pooler)
    return dense if isinstance(dense, torch.nn.Linear) else None


def takes_token_types(encoder: PreTrainedModel) -> bool:
    return "token_type_ids" in inspect.signature(encoder.forward).parameters


def position_limit(encoder: PreTrainedModel) -> int | None:
    """The most tokens that the encoder has positions for."""
    limit = getattr(encoder.config, "max_position_embeddings", None)
    if limit is None or limit < 0:
        return None
    # RoBERTa and its kin count positions from after the padding index.
    positions = getattr(getattr(encoder, "embeddings", None), "position_embeddings", None)
    padding_index = getattr(positions, "padding_idx", None)
    return limit if padding_index is None else limit - padding_index - 1


def window_positions(attention_mask: torch.Tensor, window: int) -> torch.Tensor:
    """For each row, the positions to read so that it starts with its first token and fits the window.

    Padding on the left moves to the right. A row that is too long keeps its closing separator.
    """
    length = attention_mask.shape[1]
    real = (attention_mask != 0).long()
    first = real.argmax(1, keepdim=True)
    extent = length - real.flip(1).argmax(1, keepdim=True) - first
    offsets = torch.arange(min(length, window), device=real.device)[None]
    offsets = torch.where((offsets == window - 1) & (extent > window), extent - 1, offsets)
    return (first + offsets) % length


def at_positions(values: torch.Tensor | None, positions: torch.Tensor) -> Any:
    """Of ids or vectors, one per token. A single row, as `position_ids` may be, serves the whole batch."""
    if values is None:
        return None
    rows = torch.arange(positions.shape[0], device=positions.device)[:, None]
    return values.expand(positions.shape[0], *values.shape[1:])[rows, positions]
