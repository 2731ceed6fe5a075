import pytest

from modeling_topic_cfd.evaluation.metrics import span_metrics

TEXT = "if it had rained we would have stayed in a"
GOLD = {"antecedent": (0, 16), "consequent": (17, 42)}


@pytest.mark.parametrize(
    ("antecedent", "consequent", "expected"),
    [
        ((0, 16), (17, 42), (1, 1, 1, 1)),
        # The scorer drops each span's last character, here the word "a": the gold spans have 4 + 5 words.
        ((0, 16), (17, 40), (0, 1, 1, 1)),
        ((0, 16), None, (0, 8 / 13, 1, 4 / 9)),
        ((6, 19), (20, 37), (0, 10 / 15, 5 / 6, 5 / 9)),
        ((17, 42), (0, 16), (0, 0, 0, 0)),
        (None, (17, 42), (0, 0, 0, 0)),
    ],
)
def test_scores_of_one_sentence(antecedent, consequent, expected):
    scores = span_metrics([TEXT], [{"antecedent": antecedent, "consequent": consequent}], [GOLD])
    assert list(scores.values()) == pytest.approx(expected)


def test_sentences_are_averaged():
    alone = {"antecedent": [0, 16], "consequent": None}
    scores = span_metrics([TEXT] * 2, [alone | {"antecedent": (0, 16)}] * 2, [alone, GOLD])
    assert (scores["span_exact_match"], scores["span_f1"]) == pytest.approx((0.5, (1 + 8 / 13) / 2))
