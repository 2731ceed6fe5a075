import pytest

from modeling_topic_cfd.wish_ranking.content import product_words
from modeling_topic_cfd.wish_ranking.gists import gist_of

SAME = {
    ("product", "longer:"): [
        "Lovely coat, but I wish it were a tad longer.",
        "I WISH IT WASN’T SO SHORT",
        "If it had been two inches longer I would have kept it.",
        "It could be longer in the back.",
        "Ich wünschte, es wäre etwas länger.",
        "Schön, aber es hätte nicht so kurz sein sollen.",
        "もう少し長ければ良かったです。",
        "こんなに短くなければ良かったのに。",
    ],
    ("product", "shorter:"): [
        "I wish it were shorter instead of longer.",
        "Would be perfect if it weren't so long.",
        "Es könnte kürzer sein.",
        "もっと短くしてほしかった。",
    ],
    ("product", "longer: cable"): [
        "I wish the power cord were longer.",
        "A longer cable would have been nice.",
        "Das Kabel hätte länger sein können.",
        "音は良いが、ケーブルがもう少し長ければ完璧でした。",
    ],
    ("product", "longer lasting: battery"): [
        "I wish the battery lasted longer.",
        "Der Akku könnte länger halten.",
        "バッテリーがもっと長持ちすれば星五つでした。",
    ],
    ("product", "cheaper:"): [
        "Wish it weren't so expensive.",
        "The price should have been lower.",
        "もう少し安いと嬉しい。",
    ],
    ("product", "instructions"): [
        "A manual would have saved me hours.",
        "Eine Anleitung hätte mir viel Zeit erspart.",
        "Bei dem Preis hätte man ruhig ein Handbuch beilegen können.",
        "説明書を付けてほしかったです。",
    ],
    ("product", "bigger: battery"): ["They should have fitted a bigger battery at this price."],
    ("product", "pockets"): ["Would have been better with pockets.", "I wish Acme would add pockets."],
    ("product", "less: pockets"): ["I wish it had no pockets.", "Would have been better without pockets."],
    ("product", "size down:"): ["I wish it came in XXS.", "Wish they made a smaller size."],
    ("regret", "size down:"): [
        "I probably should have sized down.",
        "Ordered a large and could have gone with a medium.",
        "It runs big, so an 8 would have been a better fit.",
        "Ich hätte eine Nummer kleiner bestellen sollen.",
    ],
    ("regret", "size up:"): [
        "Should've ordered a size up.",
        "I got the small, but I wish I had bought the medium.",
        "小さいので、Lにすればよかった。",
    ],
    ("regret", ""): ["I should have ordered a medium."],
    ("regret", "reviews"): [
        "I should have read the reviews first.",
        "Hätte ich die Bewertungen gelesen!",
        "レビューを読んでから買えばよかった。",
    ],
    ("regret", "less:"): ["I wish I hadn't bought it.", "買わなければよかった。"],
    ("praise", ""): [
        "Wish I had bought it sooner!",
        "I should have ordered two.",
        "I would have paid double.",
        "Ich hätte es früher kaufen sollen.",
        "もっと早く買えばよかった。",
    ],
    ("other", ""): [
        "I wish it had worked.",
        "Otherwise I would have kept it.",
        "I wish I could keep it.",
        "If I had sized down, it would have been too tight.",
        "If it were more expensive I would complain.",
        "Es könnte besser sein.",
    ],
}


@pytest.mark.parametrize(("sentence", "expected"), [(text, key) for key, texts in SAME.items() for text in texts])
def test_the_kind_and_the_phrase(sentence, expected):
    gist = gist_of(sentence)
    assert (gist.kind, gist.phrase) == expected


@pytest.mark.parametrize(
    ("sentence", "span", "clause"),
    [
        ("音は良いですが、説明書を付けてほしかった。", "かった", "説明書を付けてほしかった"),
        ("Der Klang ist gut, aber der Akku könnte länger halten.", "Der Kl", "der Akku könnte länger halten"),
        ("Five stars if it had a timer, as it is just four.", "Five stars", "if it had a timer"),
        ("With a longer cable it would be perfect.", "With a longer cable", "With a longer cable"),
        ("Bon son, mais un étui aurait été utile.", "un étui aur", "mais un étui aurait été utile"),
    ],
)
def test_a_poor_span_does_no_harm_and_a_span_serves_where_no_cue_does(sentence, span, clause):
    start = sentence.index(span)
    assert sentence[slice(*gist_of(sentence, (start, start + len(span))).clause)].startswith(clause)


def test_the_name_of_the_product_is_left_out_and_that_of_a_part_is_kept():
    products = product_words(["I love this kettle, but the spout drips."] * 5)
    assert gist_of("I wish the kettle were longer.", None, products).phrase == "longer:"
    assert gist_of("I wish the spout were longer.", None, products).phrase == "longer: spout"


@pytest.mark.parametrize("sentence", ["", " ", "wish", "if only", "I wish " + "really " * 2000, "、ば", "I wish :"])
def test_a_find_without_words_has_no_wish(sentence):
    assert gist_of(sentence).kind == "other"
