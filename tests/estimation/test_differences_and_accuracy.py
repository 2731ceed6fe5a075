import numpy as np
import pytest
from support.outputs import LABELS, label_truly, reviews

from modeling_topic_cfd.estimation.correction import Labels, correct
from modeling_topic_cfd.estimation.intervals import count_groups, differences
from modeling_topic_cfd.estimation.sample import draw, stratify


def test_a_group_gets_its_difference_from_the_one_named(command, rates, found):
    result = rates(found, "--by", "language", "--by", "product", "--versus", "EN")
    german, english = result["sentence", "de"], result["sentence", "en"]
    assert (german["versus"], german["difference"]) == ("en", pytest.approx(german["rate"] - english["rate"]))
    assert 0 < german["difference_low"] < german["difference"] < german["difference_high"]
    assert english["difference"] is result["sentence", "lamp"]["difference"] is None
    printed = command("rates", found, "--by", "language", "--versus", "en").out
    assert "sentences, less en" in printed and f"{100 * german['difference']:+.1f}" in printed


def test_a_group_that_is_not_there_is_refused(refusal, found):
    assert "needs --by" in refusal("rates", found, "--versus", "en")
    assert "Name one of: 'de', 'en'" in refusal("rates", found, "--by", "language", "--versus", "fr")


def test_a_file_labelled_whole_gives_the_true_precision_and_recall_of_each_language(command, rates, found):
    command("sample", found, "--size", 900)
    label_truly(sample := found.with_name("found.sample.csv"))
    result = rates(found, "--sample", sample, "--by", "language", "--versus", "en")
    for language in ("de", "en"):
        own = [row for row in reviews() if row["language"] == language]
        true, flagged = np.array([("wish" in row["sentence"], row["label"] == LABELS[1]) for row in own]).T
        figures = result["sentence", language]
        assert (figures["precision"], figures["recall"]) == pytest.approx((true[flagged].mean(), flagged[true].mean()))
    # The German false alarms made a difference that isn't there.
    assert result["sentence", "de"]["corrected_difference_low"] < 0 < result["sentence", "de"]["difference_low"]
    assert result["document", "all"]["precision"] is None
    assert "the detector, on sentences" in command("rates", found, "--sample", sample).out


def test_the_intervals_cover():
    random, group, covered = np.random.default_rng(0), np.arange(4000) % 2, []
    for _ in range(200):
        true = random.random(4000) < np.where(group, 0.1, 0.05)
        found = random.random(4000) < np.where(true, 0.8, 0.02)
        probability = np.where(found, 0.95, 0.001)
        stratum = stratify(found, probability, group)
        chosen = draw(stratum, probability, 400, random)
        counts = count_groups(found, group, np.arange(4000))
        result = correct(found, group, counts, Labels(stratum, chosen, true[chosen]))
        estimates = (differences(counts.rates, 0), differences(result.rates, 0), result.precision, result.recall)
        targets = (0.05 * (0.8 - 0.02), 0.05, 0.08 / (0.08 + 0.018), 0.8)
        covered.append([each.low[1] <= target <= each.high[1] for each, target in zip(estimates, targets, strict=True)])
    assert np.mean(covered, axis=0).min() >= 0.93 and np.mean(covered, axis=0)[0] < 0.995
