"""What the audit says about the finds that a screen lost."""

import numpy as np
import pytest

from modeling_topic_cfd.screen.audit import AUDIT_ONE_IN, Audit


def test_the_estimate_scales_the_audits_finds_up_to_all_that_was_ruled_out():
    audit = Audit(sentences=110_000, finds=2_802, unread=99_000, audited=1_000, audit_finds=2)
    assert audit.finds_lost.share == pytest.approx(198 / 3_000)
    assert str(audit).startswith("The screen alone scored 99,000 of 110,000 sentences. An audit of 1,000 more")


def test_without_an_audit_nothing_is_claimed():
    audit = Audit(sentences=10, finds=1, unread=9, audited=0, audit_finds=0)
    assert (audit.finds_lost, audit.warning) == ((0, 0, 0.9), None)
    assert "too few for an audit" in str(audit)
    assert Audit(1, 0, 0, 0, 0).finds_lost == (0, 0, 0)


@pytest.mark.parametrize(("lost", "least_warned", "most_warned"), [(300, 0, 0.01), (3_000, 0.99, 1)])
def test_the_interval_covers_the_loss_and_only_a_high_one_is_warned_of(lost, least_warned, most_warned):
    random, ruled_out, finds, covered, warned = np.random.default_rng(0), 900_000, 30_000, [], []
    for hits, others in random.binomial([lost, ruled_out - lost], 1 / AUDIT_ONE_IN, (500, 2)).tolist():
        audit = Audit(1_000_000, finds - lost + hits, ruled_out - hits - others, hits + others, hits)
        covered.append(audit.finds_lost.low <= (lost - hits) / finds <= audit.finds_lost.high)
        warned.append(audit.warning is not None)
    assert np.mean(covered) >= 0.93
    assert least_warned <= np.mean(warned) <= most_warned


def test_an_audit_without_a_find_gives_no_estimate():
    assert str(Audit(300, 7, 260, 3, 0)).endswith("found no counterfactual.")
