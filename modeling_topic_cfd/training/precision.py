"""bfloat16 for the encoder, on processors that have instructions for it."""

from contextlib import AbstractContextManager

import torch
from torch import nn
from torch.nn import functional

from .patching import forwards_replaced, plain_modules

# In a narrower encoder the casts cost more than the products save.
_LEAST_WIDTH = 256


def gains_from_bfloat16(hidden_size: int) -> bool:
    """Without the instructions torch emulates them, which is slower than float32."""
    capabilities = torch.cpu.get_capabilities()
    native = any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
    return native and torch.backends.mkldnn.is_available() and hidden_size >= _LEAST_WIDTH


def bfloat16_in(encoder: nn.Module) -> AbstractContextManager[None]:
    """The weights stay in float32. Unlike Trainer's `bf16` this ends with the run, so later predictions are exact."""
    frozen = {
        layer: _FrozenLinear(layer) for layer in plain_modules(encoder, nn.Linear) if not layer.weight.requires_grad
    }
    return forwards_replaced({encoder: torch.autocast("cpu", torch.bfloat16)(encoder.forward), **frozen})


class _FrozenLinear:
    """Rounds its weight once, where autocast would at every step."""

    def __init__(self, layer: nn.Linear) -> None:
        self.layer = layer
        self.rounded = layer.weight.bfloat16()

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        # Merging adapters changes the weight, and only evaluation follows that.
        is_unchanged = self.layer.training and not self.layer.weight.requires_grad
        return functional.linear(inputs, self.rounded if is_unchanged else self.layer.weight, self.layer.bias)
