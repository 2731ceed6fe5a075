import copy

import pytest
import torch

from recipes.int8_training import multiply_in_int8

pytestmark = pytest.mark.skipif("onednn" not in torch.backends.quantized.supported_engines, reason="needs oneDNN")


def test_outputs_and_gradients_stay_close_beside_huge_features_and_tiny_tokens():
    torch.manual_seed(0)
    exact = torch.nn.Linear(256, 128).requires_grad_(False)
    exact.weight[:, :3] = 0  # so that the huge features cannot hide the others' errors
    rough = copy.deepcopy(exact)
    multiply_in_int8(rough)
    inputs, upstream = torch.randn(2, 8, 256), torch.randn(2, 8, 128) * torch.logspace(-6, 0, 8)[:, None]
    inputs[..., :3] *= 200
    results = []
    for layer in (exact, rough):
        outputs = layer(inputs.requires_grad_())
        results.append((outputs, *torch.autograd.grad(outputs, inputs, upstream)))
    for expected, found in zip(*results, strict=True):
        errors = (found - expected).norm(dim=-1) / expected.norm(dim=-1)
        assert 1e-4 < errors.min() <= errors.max() < 0.03
    assert torch.equal(rough.weight, exact.weight)


def test_predictions_after_training_follow_weights_that_have_changed():
    layer, inputs = torch.nn.Linear(64, 8).requires_grad_(False), torch.randn(4, 64)
    multiply_in_int8(layer)
    layer(inputs)
    layer.weight += 1
    assert torch.equal(layer.eval()(inputs), torch.nn.functional.linear(inputs, layer.weight, layer.bias))
