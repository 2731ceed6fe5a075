"""Every interval lies between 0 and 1, and holds its estimate."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from modeling_topic_cfd.estimation.correction import NONE, Labels, correct
from modeling_topic_cfd.estimation.intervals import count_groups
from modeling_topic_cfd.estimation.sample import draw, stratify

# A unit's probability, true label, group and cluster.
UNIT = st.tuples(st.floats(0, 1), st.booleans(), st.integers(0, 2), st.integers(0, 12))
UNITS = st.lists(UNIT, min_size=1, max_size=60)


def as_arrays(units, copies):
    probability, truth, group, cluster = (np.tile(column, copies) for column in zip(*units, strict=True))
    return probability, truth, np.unique(group, return_inverse=True)[1], cluster


def assert_ordered(value, low, high):
    assert ((low >= 0) & (low <= value) & (value <= high) & (high <= 1)).all()


@given(UNITS, st.integers(1, 50))
def test_a_raw_rate_is_the_share_found_and_lies_in_its_interval(units, copies):
    _, found, group, cluster = as_arrays(units, copies)
    rates = count_groups(found, group, cluster).rates
    assert rates.value.tolist() == [found[group == number].mean() for number in np.unique(group)]
    assert_ordered(*rates)
    assert (rates.low < rates.high).all()


@given(UNITS, st.integers(1, 10), st.integers(10, 200), st.booleans())
def test_a_corrected_rate_lies_in_its_interval(units, copies, size, pool):
    probability, truth, group, cluster = as_arrays(units, copies)
    found = probability >= 0.5
    stratum = stratify(found, probability, np.zeros_like(group))
    chosen = draw(stratum, probability, size, np.random.default_rng(0))
    counts = count_groups(found, group, cluster)
    correction = correct(found, group, counts, Labels(stratum, chosen, truth[chosen]), pool)
    assert_ordered(*(side[correction.method != NONE] for side in correction.rates))
