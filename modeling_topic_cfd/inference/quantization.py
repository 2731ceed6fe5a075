"""The exact graph with the encoder's matrices in int8."""

import logging
from pathlib import Path

import onnx
from onnxruntime.quantization import QuantType, quantize_dynamic

from .onnx_engine import EXACT_MODEL, INT8_MODEL


def quantize(folder: Path) -> None:
    """Embeddings, the topic model and the head stay in float: they cost little time and are sensitive."""
    graph = onnx.load(folder / EXACT_MODEL, load_external_data=False).graph
    in_encoder = [node.name for node in graph.node if node.op_type == "MatMul" and _is_in_encoder(node)]
    # The quantiser logs through the root logger, which would install a handler of its own on first use.
    silence = logging.NullHandler()
    logging.root.addHandler(silence)
    try:
        quantize_dynamic(
            folder / EXACT_MODEL,
            folder / INT8_MODEL,
            op_types_to_quantize=["MatMul"],
            nodes_to_quantize=in_encoder,
            weight_type=QuantType.QInt8,
            per_channel=True,
            # With all 8 bits, the sums overflow on x86 processors without VNNI.
            reduce_range=True,
            use_external_data_format=True,
        )
    finally:
        logging.root.removeHandler(silence)


def _is_in_encoder(node: onnx.NodeProto) -> bool:
    return any(
        entry.key == "pkg.torch.onnx.name_scopes" and "model.backbone" in entry.value for entry in node.metadata_props
    )
