import math

import numpy as np
import pytest

from modeling_topic_cfd.evaluation.metrics import classification_metrics, metrics_by_class
from modeling_topic_cfd.topics.quality import topic_diversity, topic_npmi, topic_quality


def test_two_classes_are_scored_on_the_positive_one():
    # 2 true positives, 1 false alarm, 2 misses, 5 true negatives
    found = classification_metrics(np.eye(2)[[1, 1, 1, 0, 0, 0, 0, 0, 0, 0]], [1, 1, 0, 1, 1, 0, 0, 0, 0, 0])
    del found["calibration_error"]
    mcc = (2 * 5 - 1 * 2) / math.sqrt(3 * 4 * 6 * 7)
    assert found == pytest.approx({"accuracy": 0.7, "mcc": mcc, "f1": 4 / 7, "precision": 2 / 3, "recall": 0.5})


def test_three_classes_get_macro_averages():
    assert classification_metrics(np.eye(3)[[0, 1, 1, 2]], [0, 0, 1, 2])["f1"] == pytest.approx((2 / 3 + 2 / 3 + 1) / 3)


def test_each_of_several_classes_is_scored_under_a_name_of_its_own():
    logits, labels = np.eye(3)[[0, 1, 1, 2]], [0, 0, 1, -100]
    found = metrics_by_class(logits, labels, ["a", "b", "c"])
    assert [found[f"class_a_{name}"] for name in ("precision", "recall", "f1", "samples")] == [1, 0.5, 2 / 3, 2]
    assert (found["class_b_precision"], found["class_c_samples"]) == (0.5, 0)
    assert len(metrics_by_class(logits, labels, ["C", "C#", "C++"])) == 12


def test_a_split_without_positives_has_defined_metrics():
    found = classification_metrics(np.eye(2)[[0, 0]], [0, 0])
    assert found.pop("calibration_error") == pytest.approx(1 / (1 + math.e))
    assert found == {"accuracy": 1, "mcc": 0, "f1": 0, "precision": 0, "recall": 0}


def test_npmi_of_words_always_never_and_independently_together():
    sentences = [{"a", "b", "x"}, {"a", "b"}, {"c", "x"}, {"c"}]
    assert [topic_npmi([pair], sentences) for pair in ("ab", "ac", "ax")] == pytest.approx([1, -1, 0])


def test_collapsed_topics_show_in_the_measures():
    assert topic_diversity(["ab", "bc"]) == 0.75
    found = topic_quality(["ab", "ab"], [{"a"}, {"b"}], np.array([[0.6, 0.4], [0.6, 0.4]]))
    assert found == {"topic_deviation": 0, "topic_largest_share": 1, "topic_diversity": 0.5, "topic_npmi": -1}
