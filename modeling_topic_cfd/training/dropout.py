"""Cheaper dropout for CPUs, where drawing the mask costs more than applying it."""

from contextlib import AbstractContextManager
from functools import partial

import torch
from torch import nn
from torch.nn import functional

from .patching import forwards_replaced, plain_modules

_LEVELS = 2**16


def fast_dropout(module: nn.Dropout, values: torch.Tensor) -> torch.Tensor:
    """Cuts each 64-bit random number into four, where torch draws one number for every element."""
    dropped_levels = round(module.p * _LEVELS)
    if not module.training or values.device.type != "cpu" or not 0 < dropped_levels < _LEVELS:
        return functional.dropout(values, module.p, module.training)
    bits = torch.empty(values.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    levels = bits.view(torch.int16)[: values.numel()].view(values.shape)
    kept = torch.ge(levels, dropped_levels - _LEVELS // 2).view(torch.uint8)
    return values * kept.to(values.dtype).mul_(_LEVELS / (_LEVELS - dropped_levels))


def fast_dropout_in(model: nn.Module) -> AbstractContextManager[None]:
    """Applies to `nn.Dropout` modules. An encoder that drops in another way is left as it is."""
    return forwards_replaced({module: partial(fast_dropout, module) for module in plain_modules(model, nn.Dropout)})
