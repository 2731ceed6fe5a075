import numpy as np
import pytest
from scipy.stats import binomtest

from modeling_topic_cfd.estimation.correction import Labels, correct
from modeling_topic_cfd.estimation.intervals import count_groups
from modeling_topic_cfd.estimation.sample import draw, stratify


def counted(found, cluster=None, group=None):
    cluster = np.arange(len(found)) if cluster is None else cluster
    return count_groups(found, np.zeros(len(found), int) if group is None else group, cluster)


def covered(estimates, target):
    return (estimates.low <= target) & (target <= estimates.high)


def detector_run(random, rate, recall=0.85, false_alarms=0.01):
    """Misses look just like other sentences, which is the hardest case for a stratified sample."""
    true = random.random(len(rate)) < rate
    found = random.random(len(rate)) < np.where(true, recall, false_alarms)
    return true, found, np.where(found, 0.95, 0.001)


def sampled(random, true, found, probability, size, by=None):
    stratum = stratify(found, probability, np.zeros(len(true), int) if by is None else by)
    chosen = draw(stratum, probability, size, random)
    return Labels(stratum, chosen, true[chosen])


@pytest.mark.parametrize("hits", [0, 1, 7, 200])
def test_independent_units_get_the_exact_binomial_interval(hits):
    _, low, high = counted(np.arange(200) < hits).rates
    assert (low[0], high[0]) == pytest.approx(binomtest(hits, 200).proportion_ci(), rel=0.01)


@pytest.mark.parametrize("hits", [0, 8])
def test_copies_of_a_sentence_add_no_certainty(hits):
    found = np.arange(100) < hits
    copied = counted(np.repeat(found, 10), np.repeat(np.arange(100), 10))
    np.testing.assert_allclose(copied.rates, counted(found).rates, rtol=0.01)


def test_one_cluster_says_almost_nothing():
    _, low, high = counted(np.arange(500) < 50, np.zeros(500, int)).rates
    assert low[0] < 0.001 and high[0] > 0.97


def test_intervals_cover_with_authors_of_unequal_size_and_habit():
    random, runs, authors = np.random.default_rng(0), 500, 150
    sizes = 1 + random.poisson(12 * random.lognormal(size=runs * authors))
    author = np.repeat(np.arange(runs * authors), sizes)
    found = random.random(len(author)) < random.beta(0.12, 3.88, runs * authors)[author]
    assert 0.94 <= covered(counted(found, author, author // authors).rates, 0.03).mean() < 0.995
    assert covered(counted(found, None, author // authors).rates, 0.03).mean() < 0.6


def test_the_correction_removes_the_bias_and_covers():
    random, raw, corrected = np.random.default_rng(0), [], []
    for _ in range(200):
        true, found, probability = detector_run(random, np.full(5000, 0.02))
        counts, labels = counted(found), sampled(random, true, found, probability, 300)
        raw.append(counts.rates.value[0])
        corrected.append(correct(found, np.zeros(5000, int), counts, labels).rates)
    value, low, high = np.array(corrected)[:, :, 0].T
    assert np.mean(raw) == pytest.approx(0.0268, abs=0.001)
    assert value.mean() == pytest.approx(0.02, abs=0.001)
    assert ((low <= 0.02) & (high >= 0.02)).mean() >= 0.94
    assert np.median(high - low) < 0.03


def test_a_stratum_without_errors_still_leaves_room_for_them():
    found = np.arange(1_000_000) < 20_000
    chosen = np.r_[0:100, 20_000:20_100]
    labels = Labels(found.astype(int), chosen, found[chosen])
    value, low, high = correct(found, np.zeros(len(found), int), counted(found), labels).rates
    unseen = binomtest(0, 100).proportion_ci().high
    assert value[0] == pytest.approx(0.02)
    assert high[0] == pytest.approx(0.02 + 0.98 * unseen, rel=0.01)
    assert low[0] == pytest.approx(0.02 * (1 - unseen), rel=0.01)


def test_a_stratum_without_labels_may_hold_anything():
    found = np.arange(1000) < 100
    labels = Labels(found.astype(int), np.arange(50), np.ones(50, bool))
    assert correct(found, np.zeros(1000, int), counted(found), labels).rates.high[0] == pytest.approx(1)


def test_labelling_everything_gives_the_interval_of_the_true_labels():
    true, found, _ = detector_run(np.random.default_rng(0), np.full(600, 0.1))
    labels = Labels(found.astype(int), np.arange(600), true)
    corrected = correct(found, np.zeros(600, int), counted(found), labels).rates
    np.testing.assert_allclose(corrected, counted(true).rates, rtol=0.01)


def test_a_small_group_borrows_error_rates_and_keeps_its_own_rate():
    random, group = np.random.default_rng(0), (np.arange(400_000) < 2000).astype(int)
    true, found, probability = detector_run(random, np.where(group, 0.3, 0.02))
    counts, labels = counted(found, None, group), sampled(random, true, found, probability, 800)
    correction = correct(found, group, counts, labels)
    assert correction.method.tolist() == ["own", "pooled"]
    assert covered(correction.rates, np.array([0.02, 0.3])).all()
    # Borrowing precision instead would give about 0.17.
    assert correction.rates.low[1] > 0.22
    assert correct(found, group, counts, labels, pool=False).method[1] != "pooled"


def test_nothing_is_borrowed_from_a_sample_without_a_true_find():
    found, group = np.arange(1000) < 100, (np.arange(1000) % 100 == 7).astype(int)
    chosen = np.flatnonzero(group == 0)[::5]
    labels = Labels(found.astype(int), chosen, np.zeros(len(chosen), bool))
    correction = correct(found, group, counted(found, None, group), labels)
    assert correction.method.tolist() == ["own", "none"]
    assert np.isnan(correction.rates.value[1])


def test_a_draw_reaches_every_stratum_and_evens_out_groups():
    random = np.random.default_rng(0)
    probability, group = random.random(20_000) ** 12, np.repeat([0, 1, 2], [19_000, 980, 20])
    stratum = stratify(probability > 0.5, probability, group)
    chosen = draw(stratum, probability, 220, random)
    assert len(set(chosen)) == 220
    assert np.bincount(group[chosen]).tolist() == [100, 100, 20]
    assert set(stratum[chosen]) == set(stratum)
    assert (probability[chosen] > 0.5).mean() > 3 * (probability > 0.5).mean()
