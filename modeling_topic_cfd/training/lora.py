"""LoRA adapters that exist only while training: every checkpoint holds them merged."""

from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import nn

from ..errors import InputError
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification

# Beside the merged weights of an intermediate checkpoint, for resuming. Not peft's own file name, which would make
# Transformers load the folder as an adapter.
ADAPTER_FILE = "lora_state.safetensors"


class LoraAdapters:
    """Adapters on the encoder's linear layers. The rest of the encoder is frozen until `merge`."""

    def __init__(self, model: TopicCausalForSequenceClassification, rank: int, from_layer: int = 0) -> None:
        try:
            from peft import LoraConfig, LoraModel
        except ImportError as error:
            raise InputError("lora_rank needs peft. Install it with: pip install peft") from error
        self.model = model
        self.was_trainable = [parameter for parameter in model.backbone.parameters() if parameter.requires_grad]
        linear = [name for name, module in model.backbone.named_modules() if type(module) is nn.Linear]
        self.layer_names = [name for name in linear if _layer_number(name) >= from_layer]
        if not self.layer_names:
            highest = max(map(_layer_number, linear))
            raise InputError(f"lora_from_layer is {from_layer}, and the encoder's layers go from 0 to {highest}.")
        config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=self.layer_names)
        self.tuner = LoraModel(model.backbone, config, "default")
        # Not on GPUs, where DataParallel's copies of a layer would all call the first.
        for layer in map(model.backbone.get_submodule, self.layer_names if model.device.type == "cpu" else ()):
            layer.forward = partial(_adapted_linear, layer)

    def state(self) -> dict[str, torch.Tensor]:
        return {name: tensor for name, tensor in self.model.state_dict().items() if ".lora_" in name}

    def save(self, folder: Path) -> None:
        save_file(self.state(), folder / ADAPTER_FILE)

    @torch.no_grad()
    def resume(self, folder: Path) -> None:
        """Take the adapters back out of the checkpoint's merged weights, which the model holds by now."""
        saved = load_file(folder / ADAPTER_FILE) if (folder / ADAPTER_FILE).exists() else {}
        if {name: tensor.shape for name, tensor in saved.items()} != {n: t.shape for n, t in self.state().items()}:
            raise InputError(f"{folder} was not trained with this lora_rank. Resume with the run's own settings.")
        self.model.load_state_dict(saved, strict=False)
        for layer in map(self.model.backbone.get_submodule, self.layer_names):
            layer.base_layer.weight -= layer.get_delta_weight("default")

    @torch.no_grad()
    def merged_state_dict(self) -> dict[str, torch.Tensor]:
        """The weights of an ordinary checkpoint. The model itself stays untouched, free of rounding errors."""
        state = self.model.state_dict()
        merged = {name.replace(".base_layer.", "."): tensor for name, tensor in state.items() if ".lora_" not in name}
        for name in self.layer_names:
            key = f"backbone.{name}.weight"
            merged[key] = merged[key] + self.model.backbone.get_submodule(name).get_delta_weight("default")
        return merged

    def merge(self) -> None:
        """Leave an ordinary model."""
        self.tuner.merge_and_unload()
        vars(self.model.backbone).pop("peft_config", None)
        for parameter in self.was_trainable:
            parameter.requires_grad_(True)


def _layer_number(module_name: str) -> int:
    """3 for `encoder.layer.3.output.dense`, and 0 for a module outside the stack."""
    return next((int(part) for part in module_name.split(".") if part.isdigit()), 0)


def _adapted_linear(layer: Any, inputs: torch.Tensor) -> torch.Tensor:
    """What peft's layer computes, without its extra passes over the wide output to scale and to add."""
    rows = inputs.reshape(-1, inputs.shape[-1])
    narrow = layer.lora_A["default"](rows) * layer.scaling["default"]
    outputs = layer.base_layer(rows).addmm_(narrow, layer.lora_B["default"].weight.T.to(narrow.dtype))
    return outputs.view(*inputs.shape[:-1], -1)
