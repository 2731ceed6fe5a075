"""Cheaper dropout for CPUs, where drawing the mask costs more than applying it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import torch
from torch import nn
from torch.nn import functional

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


@contextmanager
def fast_dropout_in(model: nn.Module) -> Iterator[None]:
    """Applies to `nn.Dropout` modules. An encoder that drops in another way is left as it is."""
    modules = [module for module in model.modules() if type(module) is nn.Dropout and "forward" not in vars(module)]
    for module in modules:
        vars(module)["forward"] = partial(fast_dropout, module)
    try:
        yield
    finally:
        for module in modules:
            del module.forward
