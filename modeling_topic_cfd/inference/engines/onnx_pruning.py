"""Leaving out work whose result the classifier never reads."""

import numpy as np
import onnx_ir as ir

# These treat each token by itself.
_TOKENWISE = {"Add", "Mul", "Div", "Sub", "Gelu", "Erf", "Relu", "Tanh", "Sigmoid", "LayerNormalization", "MatMul"}
_TOKEN_AXIS = 1


def compute_first_token_only(model: ir.Model) -> None:
    """The head reads the first token's vector, so after the last attention no other token needs computing.

    This looks at the graph and not at the architecture: it moves the selection of the first token up through
    every operation that treats tokens one by one and feeds nothing else. A graph without any stays as it is.
    """
    graph = model.graph
    for selection in [node for node in graph if _selects_first_token(node)]:
        region = {selection}
        for node in reversed(graph):
            readers = [reader for output in node.outputs for reader in output.consumers()]
            private = readers and region.issuperset(readers) and not node.outputs[0].is_graph_output()
            if private and _is_tokenwise(node):
                region.add(node)
        region.remove(selection)
        _feed_first_token(graph, region)


def weights_of(node: ir.Node) -> ir.TensorProtocol | None:
    """If the node is a product with a constant matrix."""
    weights = _constant(node.inputs[1]) if node.op_type == "MatMul" else None
    return weights if weights is not None and weights.shape.rank() == 2 else None


def _selects_first_token(node: ir.Node) -> bool:
    if node.op_type != "Gather" or node.attributes.get_int("axis") != _TOKEN_AXIS or not _has_tokens(node.inputs[0]):
        return False
    index = _constant(node.inputs[1])
    return index is not None and index.shape.rank() == 0 and index.numpy() == 0


def _is_tokenwise(node: ir.Node) -> bool:
    if node.op_type not in _TOKENWISE or not _has_tokens(node.outputs[0]):
        return False
    if node.op_type == "MatMul":
        return weights_of(node) is not None
    if node.op_type == "LayerNormalization" and node.attributes.get_int("axis", -1) not in (-1, 2):
        return False
    return all(_has_tokens(value) or _is_vector(value) for value in node.inputs if value is not None)


def _feed_first_token(graph: ir.Graph, region: set[ir.Node]) -> None:
    for node in [node for node in graph if node in region]:
        for position, value in enumerate(node.inputs):
            if value is not None and _has_tokens(value) and value.producer() not in region:
                index = ir.node("Constant", [], {"value": ir.tensor(np.array([0]))})
                first = ir.node("Gather", [value, index.outputs[0]], {"axis": _TOKEN_AXIS})
                graph.insert_before(node, [index, first])
                node.replace_input_with(position, first.outputs[0])
    for node in region:
        node.outputs[0].shape = None


def _has_tokens(value: ir.Value | None) -> bool:
    return value is not None and value.shape is not None and value.shape.rank() == 3 and value.shape.is_dynamic(1)


def _is_vector(value: ir.Value) -> bool:
    return value.shape is not None and value.shape.rank() <= 1


def _constant(value: ir.Value | None) -> ir.TensorProtocol | None:
    return None if value is None else ir.convenience.get_const_tensor(value)
