"""bfloat16 for the encoder, on processors that have instructions for it."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import nn

# In a narrower encoder the casts cost more than the products save.
_LEAST_WIDTH = 256


def gains_from_bfloat16(hidden_size: int) -> bool:
    """Without the instructions torch emulates them, which is slower than float32."""
    capabilities = torch.cpu.get_capabilities()
    native = any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
    return native and torch.backends.mkldnn.is_available() and hidden_size >= _LEAST_WIDTH


@contextmanager
def bfloat16_in(encoder: nn.Module) -> Iterator[None]:
    """The weights stay in float32. Unlike Trainer's `bf16` this ends with the run, so later predictions are exact."""
    earlier = vars(encoder).get("forward")
    vars(encoder)["forward"] = torch.autocast("cpu", torch.bfloat16)(encoder.forward)
    try:
        yield
    finally:
        del encoder.forward
        if earlier is not None:
            vars(encoder)["forward"] = earlier
