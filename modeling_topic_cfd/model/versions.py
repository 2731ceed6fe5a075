"""What differs between the versions of Transformers that may open a checkpoint, from 4.57 on."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import torch
import transformers
from transformers import PretrainedConfig

IS_VERSION_4 = transformers.__version__.startswith("4.")


def _sparing_loaded(fill: Callable[..., torch.Tensor]) -> Callable[..., torch.Tensor]:
    def fill_if_new(tensor: torch.Tensor, *args: Any, **kwargs: Any) -> torch.Tensor:
        return tensor if getattr(tensor, "_is_hf_initialized", False) else fill(tensor, *args, **kwargs)

    return fill_if_new


# `transformers.initialization`, which version 4 lacks.
initialization = SimpleNamespace(
    **{name: _sparing_loaded(getattr(torch.nn.init, name)) for name in ("constant_", "normal_", "uniform_", "zeros_")}
)


class _ConfigWithFields(PretrainedConfig):
    """Reads annotated fields and calls `__post_init__`, for the versions whose configurations are no dataclasses."""

    def __init__(self, **kwargs: Any) -> None:
        for name, annotation in type(self).__annotations__.items():
            if "ClassVar" not in str(annotation):
                setattr(self, name, kwargs.pop(name, getattr(self, name)))
        self.id2label = kwargs.pop("id2label", None)
        self.__post_init__(**kwargs)

    def __post_init__(self, **kwargs: Any) -> None:
        super().__init__(id2label=self.id2label, **kwargs)


BaseConfig: Any = PretrainedConfig if hasattr(PretrainedConfig, "__post_init__") else _ConfigWithFields


def readable_encoder_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Version 4 has other names for ModernBERT's rotary bases, and would silently take its defaults."""
    if not IS_VERSION_4 or settings["model_type"] != "modernbert" or "rope_parameters" not in settings:
        return settings
    bases = {kind: parameters["rope_theta"] for kind, parameters in settings["rope_parameters"].items()}
    return settings | {"global_rope_theta": bases["full_attention"], "local_rope_theta": bases["sliding_attention"]}


def encoder_layers(encoded: Any, config: PretrainedConfig) -> tuple[torch.Tensor, ...]:
    """The hidden states, or the last alone. Older versions give ModernBERT's last one before its final norm."""
    layers = encoded.get("hidden_states") or (encoded.last_hidden_state,)
    return (*layers[:-1], encoded.last_hidden_state) if config.model_type == "modernbert" else layers
