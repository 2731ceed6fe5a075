"""The exact graph with the encoder's matrices in int8."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx

from .onnx_engine import EXACT_MODEL, INT8_MODEL

# Each run of so many weights, and of so many activations of one token, has its own scale. With one scale for a whole
# batch, XLM-R's few very large activations leave the others almost no precision.
_BLOCK_SIZE = 128
_MULTIPLY_IN_INT8 = 4


def quantize(folder: Path) -> None:
    """Embeddings, the topic model and the head stay in float: they cost little time and are sensitive."""
    model = onnx.load(folder / EXACT_MODEL)
    in_float = [node.name for node in model.graph.node if not _is_in_encoder(node)]
    with _quiet_quantizer():
        from onnxruntime.quantization import matmul_nbits_quantizer as blocks

        settings = blocks.DefaultWeightOnlyQuantConfig(
            block_size=_BLOCK_SIZE, is_symmetric=True, accuracy_level=_MULTIPLY_IN_INT8, bits=8
        )
        quantizer = blocks.MatMulNBitsQuantizer(model, nodes_to_exclude=in_float, algo_config=settings)
        quantizer.process()
        quantizer.model.save_model_to_file(str(folder / INT8_MODEL), use_external_data_format=True)


@contextmanager
def _quiet_quantizer() -> Iterator[None]:
    """It logs every node, and would give the root logger a handler and a level of its own."""
    silence, logger = logging.NullHandler(), logging.getLogger("onnxruntime.quantization")
    level = logger.level
    logging.root.addHandler(silence)
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logging.root.removeHandler(silence)
        logger.setLevel(level)


def _is_in_encoder(node: onnx.NodeProto) -> bool:
    return any(
        entry.key == "pkg.torch.onnx.name_scopes" and "model.backbone" in entry.value for entry in node.metadata_props
    )
