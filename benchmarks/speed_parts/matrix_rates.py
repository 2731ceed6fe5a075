"""The machine's limit: how fast each library multiplies matrices of the encoder's size."""

import os
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

# XLM-R base without its embeddings: twelve layers of four attention and two feed-forward matrices.
ENCODER_WEIGHTS = 12 * (4 * 768 * 768 + 2 * 768 * 3072)
_ROWS, _INNER, _COLUMNS = 1024, 768, 3072


def measure() -> dict[str, int]:
    """In GFLOP/s, the best of 30 tries."""
    import torch

    rows, weight = torch.randn(_ROWS, _INNER), torch.randn(_COLUMNS, _INNER)
    products: dict[str, Callable[[], Any]] = {
        "torch float32": partial(torch.mm, rows, weight.T),
        "torch bfloat16": partial(torch.mm, rows.bfloat16(), weight.bfloat16().T),
        "onnx float32": _onnx_product("MatMul", np.float32, np.float32),
        "onnx int8": _onnx_product("MatMulInteger", np.uint8, np.int8),
    }
    operations = 2 * _ROWS * _INNER * _COLUMNS / 1e9
    return {name: round(operations / min(timeit.repeat(run, number=1, repeat=30))) for name, run in products.items()}


def _onnx_product(operator: str, input_type: Any, weight_type: Any) -> Callable[[], Any]:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from onnx import ValueInfoProto, helper, numpy_helper

    rows = np.ones((_ROWS, _INNER), input_type)
    graph = helper.make_graph(
        [helper.make_node(operator, ["rows", "weight"], ["product"])],
        operator,
        [helper.make_tensor_value_info("rows", helper.np_dtype_to_tensor_dtype(rows.dtype), rows.shape)],
        [ValueInfoProto(name="product")],
        [numpy_helper.from_array(np.ones((_INNER, _COLUMNS), weight_type), "weight")],
    )
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 20)])
    return partial(onnxruntime.InferenceSession(model.SerializeToString()).run, None, {"rows": rows})
