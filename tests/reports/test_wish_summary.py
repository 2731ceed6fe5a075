import pytest
from support.wishes import find_in

from modeling_topic_cfd.reports.wish_summary import excerpt, short_quotes
from modeling_topic_cfd.wish_ranking.quotes import quotes_for
from modeling_topic_cfd.wish_ranking.results import Wish


def test_quotes_are_in_the_language_of_the_name():
    texts = ["コードが長ければよかった。", "Ich wünschte, das Kabel wäre länger.", "I wish the cord were longer."]
    finds = [
        find_in(text, text, row) for row, text in enumerate([*texts, texts[-1].upper(), "If only it were longer!"])
    ]
    wish = Wish(1, "Longer cord", "product", finds, quotes_for("Longer cord", finds), None, None, False)
    assert short_quotes(wish) == ["I wish the cord were longer.", "If only it were longer!", texts[0]]


@pytest.mark.parametrize(
    ("sentence", "line"),
    [
        ("Schön,\n I wish it had pockets.", "Schön, I wish it had pockets."),
        ("It is nice " * 12 + "to wear, but I wish it had pockets.", "…but I wish it had pockets."),
        ("I wish it had pockets" + " and so on" * 12, "I wish it had pockets" + " and so on" * 5 + " and so…"),
    ],
)
def test_an_excerpt_keeps_the_wish_and_whole_words(sentence, line):
    assert excerpt(find_in(sentence, "pockets")) == line
