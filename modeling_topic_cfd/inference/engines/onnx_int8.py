"""Rewriting the encoder's matrix products in 8-bit integers.

A few features of a transformer's activations are far larger than the rest, and would leave those almost no precision.
They are multiplied in float32. The others have a scale for each token, so no sentence depends on its batch.
"""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import NameFixPass, RemoveUnusedNodesPass

from .base import padded_inputs
from .fidelity import probe_sentences
from .onnx_engine import EXACT_MODEL, INT8_MODEL, OnnxEngine
from .onnx_pruning import weights_of

_OUTLIERS, _LEAST_ENERGY = 16, 0.25
_SAMPLED_SENTENCES = 16
_LARGEST = 127
_STEP, _ZERO_POINT = np.float32(1 / _LARGEST), np.uint8(128)
_RUNTIME_OPS = "com.microsoft"
_TINY = np.float32(1e-12)


def quantize(folder: Path) -> None:
    """Embeddings, the topic model and the head stay in float: they cost little time and are sensitive."""
    model = ir.load(folder / EXACT_MODEL)
    products = defaultdict(list)
    for node in filter(_is_encoder_product, model.graph):
        products[node.inputs[0]].append(node)
    for nodes, sample in zip(products.values(), _sampled(model, list(products), folder), strict=True):
        _replace(model.graph, nodes, _outliers(sample))
    model.opset_imports[_RUNTIME_OPS] = 1
    RemoveUnusedNodesPass()(model)
    NameFixPass()(model)
    ir.save(model, folder / INT8_MODEL, external_data=f"{INT8_MODEL}.data")


def rounded(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Integers, and the step of each column.

    Without VNNI, a processor adds the products of two neighbouring rows in 16 bits. So their sum must be small too.
    """
    pair_sums = np.add.reduceat(weight, np.arange(0, len(weight), 2))
    steps = np.maximum(np.abs(weight).max(0), np.abs(pair_sums).max(0)).clip(min=_TINY) / _LARGEST
    return np.rint(weight / steps).astype(np.int8), steps


def _is_encoder_product(node: ir.Node) -> bool:
    in_encoder = "model.backbone" in node.metadata_props.get("pkg.torch.onnx.name_scopes", "")
    return in_encoder and weights_of(node) is not None


def _sampled(model: ir.Model, values: list[Any], folder: Path) -> list[np.ndarray]:
    """What the values hold for some probe sentences."""
    sampling, outputs = folder / "sampling.onnx", list(model.graph.outputs)
    model.graph.outputs[:] = values
    ir.save(model, sampling)
    model.graph.outputs[:] = outputs
    engine, sentences = OnnxEngine(folder, sampling.name), probe_sentences()
    token_ids = engine.tokenize(sentences[:: len(sentences) // _SAMPLED_SENTENCES][:_SAMPLED_SENTENCES])
    sampled = engine.run(padded_inputs(token_ids, engine.pad_id))
    sampling.unlink()
    return list(sampled.values())


def _outliers(sample: np.ndarray) -> np.ndarray:
    """The features with the greatest share of a token's energy, on average. None where no features stand out."""
    energy = np.square(sample.reshape(-1, sample.shape[-1]))
    shares = (energy / energy.sum(1, keepdims=True).clip(min=_TINY)).mean(0)
    largest = np.sort(np.argsort(-shares)[: min(_OUTLIERS, len(shares) // 2)])
    return largest if shares[largest].sum() >= _LEAST_ENERGY else largest[:0]


def _replace(graph: ir.Graph, products: list[Any], outliers: np.ndarray) -> None:
    """`products` share their input, as query, key and value do, so it is rounded once."""

    def constant(array: Any) -> ir.Value:
        value = ir.val(f"int8_{len(graph.initializers)}", const_value=ir.tensor(np.asarray(array, order="C")))
        graph.register_initializer(value)
        return value

    def apply(operator: str, *inputs: Any, domain: str = "", **attributes: Any) -> ir.Value:
        values = [one if isinstance(one, ir.Value) else constant(one) for one in inputs]
        node = ir.node(operator, values, attributes, domain=domain)
        graph.insert_before(products[0], node)
        return node.outputs[0]

    features, weights = products[0].inputs[0], [np.asarray(weights_of(product)) for product in products]
    is_ordinary = np.isin(np.arange(len(weights[0])), outliers, invert=True).astype(np.float32)
    large = apply("Gather", features, outliers, axis=-1)
    ordinary = apply("Mul", features, is_ordinary) if len(outliers) else features
    sizes = apply("Max", apply("ReduceMax", apply("Abs", ordinary), [-1]), _TINY)
    integers = apply("QuantizeLinear", apply("Div", ordinary, sizes), _STEP, _ZERO_POINT)
    for product, weight in zip(products, weights, strict=True):
        weight_integers, steps = rounded(weight * is_ordinary[:, None])
        sums = apply("MatMulIntegerToFloat", integers, weight_integers, _STEP, steps, _ZERO_POINT, domain=_RUNTIME_OPS)
        result = apply("Mul", sums, sizes)
        if len(outliers):
            result = apply("Add", result, apply("MatMul", large, weight[outliers]))
        product.outputs[0].replace_all_uses_with(result)
