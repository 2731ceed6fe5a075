import numpy as np
import onnx
import pytest
from support.tiny import SENTENCES, new_model

from modeling_topic_cfd import Detector
from modeling_topic_cfd.inference.checkpoint import Checkpoint
from modeling_topic_cfd.inference.decision import Decision
from modeling_topic_cfd.inference.engines.choice import cached_conversion
from modeling_topic_cfd.inference.engines.onnx_engine import EXACT_MODEL, INT8_MODEL, OnnxEngine
from modeling_topic_cfd.inference.engines.onnx_int8 import rounded


@pytest.mark.parametrize("rows", [64, 63])
def test_no_pair_of_rounded_weights_can_overflow_16_bits(rows):
    weight = np.random.default_rng(0).normal(size=(rows, 200)).astype(np.float32)
    weight[:, 0], weight[:, 1] = 3, 0
    integers, steps = rounded(weight)
    assert (np.abs(integers * steps - weight) <= 0.501 * steps).all()
    assert 255 * np.abs(np.add.reduceat(integers.astype(int), np.arange(0, rows, 2))).max() < 2**15


def test_every_product_of_the_encoder_is_in_integers(checkpoint):
    graph = onnx.load(cached_conversion(Checkpoint.open(checkpoint)).folder / INT8_MODEL).graph
    assert [node.op_type for node in graph.node].count("MatMulIntegerToFloat") == 2 * 6


def test_a_huge_feature_leaves_the_others_their_precision(encoder, tokenizer, tmp_path):
    model = new_model(encoder)
    first = model.backbone.encoder.layer[0]
    first.attention.output.LayerNorm.bias.data[20] = 1000
    first.intermediate.dense.weight.data[:, 20] = 0
    first.output.dense.bias.data[20] = -1000
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    assert Detector(tmp_path, engine="int8").engine == "int8"
    folder = cached_conversion(Checkpoint.open(tmp_path)).folder
    exact, rough = (
        OnnxEngine(folder, file).score(SENTENCES, Decision())["logits"] for file in (EXACT_MODEL, INT8_MODEL)
    )
    assert 0 < np.abs(rough - exact).max() < 0.05 * np.ptp(exact, axis=0).max()
