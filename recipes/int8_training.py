"""Products with frozen weights in 8-bit integers, forwards and backwards. Adapters and saved weights stay exact."""

from functools import partial
from typing import Any

import torch
from torch import nn

# AVX2 adds pairs of products in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 63
_OUTLIERS = 16


def multiply_in_int8(encoder: nn.Module) -> None:
    """Only for weights that do not change while training, such as those under LoRA adapters."""
    torch.backends.quantized.engine = "onednn"
    for layer in encoder.modules():
        if isinstance(layer, nn.Linear):
            layer.forward = partial(_forward, layer, {})  # type: ignore[method-assign]


class _Product:
    """Rows times a matrix. A few input columns are far larger than the rest, and are multiplied in float32."""

    def __init__(self, weight: torch.Tensor, sample: torch.Tensor) -> None:
        self.outliers = nn.functional.normalize(sample).square().mean(0).topk(_OUTLIERS).indices
        self.exact = weight[:, self.outliers].T.contiguous()
        rest = weight.index_fill(1, self.outliers, 0).contiguous()
        steps = rest.abs().amax(1).clamp(min=1e-12) / _LARGEST_WEIGHT
        rounded = torch.quantize_per_channel(rest, steps, torch.zeros(len(rest), dtype=torch.long), 0, torch.qint8)
        self.packed = torch.ops.quantized.linear_prepack(rounded, None)

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        rest = rows.abs().index_fill_(1, self.outliers, 0)
        sizes = rest.amax(1, keepdim=True).clamp(min=1e-20)
        torch.div(rows, sizes, out=rest).index_fill_(1, self.outliers, 0)
        products = torch.ops.quantized.linear_dynamic(rest, self.packed, False)
        return products.mul_(sizes).addmm_(rows[:, self.outliers], self.exact)


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: torch.Tensor, layer: nn.Linear, products: dict[str, _Product]) -> torch.Tensor:
        context.layer, context.products = layer, products
        if "forward" not in products:
            products["forward"] = _Product(layer.weight, rows)
        return products["forward"](rows).add_(layer.bias)

    @staticmethod
    def backward(context: Any, gradients: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        if "backward" not in context.products:
            context.products["backward"] = _Product(context.layer.weight.T, gradients)
        return context.products["backward"](gradients), None, None


def _forward(layer: nn.Linear, products: dict[str, _Product], inputs: torch.Tensor) -> torch.Tensor:
    if not layer.training:  # Adapters may have been merged into the weights since these were rounded.
        return nn.Linear.forward(layer, inputs)
    outputs = _Linear.apply(inputs.reshape(-1, inputs.shape[-1]), layer, products)
    return outputs if inputs.dim() == 2 else outputs.view(*inputs.shape[:-1], -1)
