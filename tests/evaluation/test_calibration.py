import numpy as np
import pytest

from modeling_topic_cfd.evaluation.metrics import best_temperature, calibration_error


def test_calibration_error_weights_each_bins_gap_by_its_size():
    positive = np.array([0.05, 0.05, 0.05, 0.82, 0.88])
    error = calibration_error(np.stack([1 - positive, positive], axis=1), np.array([0, 0, 0, 1, 0]))
    assert error == pytest.approx(3 / 5 * 0.05 + 2 / 5 * 0.35)
    assert calibration_error(np.array([[0.7, 0.2, 0.1]]), np.array([0])) == pytest.approx(0.3)


def test_the_temperature_of_an_overconfident_model_is_recovered():
    draw = np.random.default_rng(0)
    log_odds, offset = draw.normal(0, 2, 20_000), draw.choice([-2.0, 3.0], 20_000)
    labels = (draw.random(20_000) < 1 / (1 + np.exp(-log_odds - offset))).astype(int)
    logits, offsets = (np.stack([0 * column, column], axis=1) for column in (3 * log_odds, offset))
    assert best_temperature(logits, labels, offsets) == pytest.approx(3, rel=0.04)
