import numpy as np
import pytest
from sklearn import metrics

from modeling_topic_cfd.data.clues import Clues
from modeling_topic_cfd.evaluation.predictions import Predictions, balanced_rows, breakdown
from modeling_topic_cfd.evaluation.significance import (
    bootstrap_intervals,
    confusion_scores,
    paired_test,
    paired_worst_group_test,
)


@pytest.mark.parametrize("classes", [2, 3])
def test_scores_from_a_confusion_matrix_match_scikit_learn(classes):
    true, predicted = np.random.default_rng(0).integers(classes, size=(2, 50))
    found = confusion_scores(metrics.confusion_matrix(true, predicted))
    f1 = metrics.f1_score(true, predicted, average="binary" if classes == 2 else "macro")
    assert (found["mcc"], found["f1"]) == pytest.approx((metrics.matthews_corrcoef(true, predicted), f1))


def test_the_accuracys_interval_is_the_binomial_one():
    labels = np.arange(1000) % 2
    found = bootstrap_intervals(np.where(np.arange(1000) < 800, labels, 1 - labels), labels, 2)
    assert (found["accuracy_low"], found["accuracy_high"]) == pytest.approx((0.775, 0.825), abs=0.003)


def test_the_paired_test_sees_a_small_steady_gain_but_not_a_lucky_seed():
    labels = np.arange(1000) % 2

    def wrong_on(count):
        return np.where(np.arange(1000) < count, 1 - labels, labels)

    steady = paired_test([wrong_on(190)] * 3, [wrong_on(200)] * 3, labels, 2, "accuracy")
    lucky = paired_test([wrong_on(170), wrong_on(200), wrong_on(200)], [wrong_on(200)] * 3, labels, 2, "accuracy")
    assert (steady["difference"], lucky["difference"]) == pytest.approx((0.01, 0.01))
    assert steady["p"] < 0.01 < 0.2 < lucky["p"]
    assert paired_test([wrong_on(200)], [wrong_on(200)], labels, 2)["p"] == 1


def test_a_balanced_test_has_at_most_500_of_each_class():
    labels = np.array([1] * 700 + [0] * 6000)
    assert np.bincount(labels[balanced_rows(labels)]).tolist() == [500, 500]
    assert np.bincount(labels[600:][balanced_rows(labels[600:])]).tolist() == [100, 100]


def test_slices_sources_and_the_uniform_prior():
    positive = np.array([0.9, 0.3, 0.05, 0.05, 0.9])
    predictions = Predictions(
        texts=["wish", "plain", "wish", "plain", "wish"],
        sources=["a"] * 4 + ["b"],
        labels=np.array([1, 1, 0, 0, 0]),
        logits=np.log(np.stack([1 - positive, positive], axis=1)),
        prior=[0.9, 0.1],
    )
    found = breakdown(predictions, Clues(["wish"]))
    names = ("accuracy", "a_with_clue_accuracy", "a_without_clue_accuracy", "a_balanced_accuracy", "b_accuracy")
    assert [found[name] for name in (*names, "a_balanced_uniform_accuracy")] == [0.6, 1, 0.5, 0.75, 0, 1]


def test_the_worst_group_is_found_anew_in_each_system_and_resample():
    def groups(*accuracies):
        return [np.tile(np.arange(400) < 400 * accuracy, (2, 1)) for accuracy in accuracies]

    test = paired_worst_group_test(groups(0.7, 0.9), groups(0.95, 0.5))
    assert test["difference"] == pytest.approx(0.2)
    # The two worst groups are different sentences, so their errors add: 1.96 · √((0.21 + 0.25) / 400).
    assert (test["low"], test["high"]) == pytest.approx((0.2 - 0.066, 0.2 + 0.066), abs=0.01)
