"""Faster training on a CPU, with cheaper dropout and with bfloat16. Both last for one run and leave no trace."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import Any

import torch
from torch import nn
from torch.nn import functional

_LEVELS = 2**16

# In a narrower encoder the casts cost more than the products save.
_LEAST_WIDTH = 256


def fast_dropout_in(model: nn.Module) -> AbstractContextManager[None]:
    """Applies to `nn.Dropout` modules. An encoder that drops in another way is left as it is."""
    return _forwards_replaced({module: partial(fast_dropout, module) for module in _plain_modules(model, nn.Dropout)})


def fast_dropout(module: nn.Dropout, values: torch.Tensor) -> torch.Tensor:
    """Cuts each 64-bit random number into four, where torch draws one number for every element."""
    dropped_levels = round(module.p * _LEVELS)
    if not module.training or values.device.type != "cpu" or not 0 < dropped_levels < _LEVELS:
        return functional.dropout(values, module.p, module.training)
    bits = torch.empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    levels = bits.view(torch.int16)[: values.numel()].view(values.shape)
    kept = torch.ge(levels, dropped_levels - _LEVELS // 2).view(torch.uint8)
    return values * kept.to(values.dtype).mul_(_LEVELS / (_LEVELS - dropped_levels))


def gains_from_bfloat16(hidden_size: int) -> bool:
    """Without the instructions torch emulates them, which is slower than float32."""
    capabilities = torch.cpu.get_capabilities()
    native = any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
    return native and torch.backends.mkldnn.is_available() and hidden_size >= _LEAST_WIDTH


def bfloat16_in(encoder: nn.Module) -> AbstractContextManager[None]:
    """The weights stay in float32. Unlike Trainer's `bf16` this ends with the run, so later predictions are exact."""
    frozen = {
        layer: _FrozenLinear(layer) for layer in _plain_modules(encoder, nn.Linear) if not layer.weight.requires_grad
    }
    return _forwards_replaced({encoder: torch.autocast("cpu", torch.bfloat16)(encoder.forward), **frozen})


class _FrozenLinear:
    """Rounds its weight once, where autocast would at every step."""

    def __init__(self, layer: nn.Linear) -> None:
        self.layer = layer
        self.rounded = layer.weight.bfloat16()

    def __call__(self, inputs: torch.Tensor) -> torch.Tensor:
        # Merging adapters changes the weight, and only evaluation follows that.
        is_unchanged = self.layer.training and not self.layer.weight.requires_grad
        return functional.linear(inputs, self.rounded if is_unchanged else self.layer.weight, self.layer.bias)


def _plain_modules(model: nn.Module, kind: type[nn.Module]) -> list[Any]:
    """Subclasses, and modules that someone else has changed, are left as they are."""
    return [module for module in model.modules() if type(module) is kind and "forward" not in vars(module)]


@contextmanager
def _forwards_replaced(replacements: Mapping[Any, Callable[..., Any]]) -> Iterator[None]:
    earlier = {module: vars(module).get("forward") for module in replacements}
    for module, forward in replacements.items():
        module.forward = forward
    try:
        yield
    finally:
        for module, own_forward in earlier.items():
            del module.forward
            if own_forward is not None:
                module.forward = own_forward
