"""Changing how modules compute for the length of one run, and leaving no trace."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from torch import nn


def plain_modules(model: nn.Module, kind: type[nn.Module]) -> list[Any]:
    """Subclasses, and modules that someone else has changed, are left as they are."""
    return [module for module in model.modules() if type(module) is kind and "forward" not in vars(module)]


@contextmanager
def forwards_replaced(replacements: Mapping[Any, Callable[..., Any]]) -> Iterator[None]:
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
