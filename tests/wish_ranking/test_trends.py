import numpy as np
from support.wishes import find_in, write_finds

from modeling_topic_cfd.columns.column import Column
from modeling_topic_cfd.detections.detections import Detections
from modeling_topic_cfd.wish_ranking.counting import Tally
from modeling_topic_cfd.wish_ranking.trends import break_down

POCKETS, LONGER = "I wish it had pockets.", "I wish it were longer."


def shop(path, pockets, **columns):
    """Each product has 50 reviews a month. Two of them want it longer, and `pockets(product, month)` want pockets."""
    documents = []
    for product in ("coat", "dress", "skirt"):
        for month in range(1, 7):
            texts = [LONGER] * 2 + [POCKETS] * pockets(product, month)
            for text in texts + [None] * (50 - len(texts)):
                own = {name: value_of(len(documents), text) for name, value_of in columns.items()}
                documents.append((text, {"product": product, "date": f"2025-{month:02}-15", **own}))
    return write_finds(path / "found.jsonl", documents)


def marked(lines, mark):
    return [(line["group"], line["name"]) for line in lines if line[mark]]


def test_each_product_has_its_own_ranking_and_an_excess_is_marked(tmp_path, wishes):
    lines = wishes(shop(tmp_path, lambda product, _: 5 if product == "dress" else 1), "--by", "product")
    dress = [(line["rank"], line["name"], line["share"]) for line in lines if line["group"] == "dress"]
    assert dress == [(1, "Pockets", 0.1), (2, "Longer", 0.04)]
    assert [line["name"] for line in lines if line["group"] == "coat"] == ["Longer", "Pockets"]
    assert marked(lines, "unusual") == [("dress", "Pockets")]


def test_a_wish_that_rises_is_marked_from_the_period_on_and_one_that_falls_is_not(tmp_path, wishes):
    lines = wishes(shop(tmp_path, lambda _, month: 6 if month > 4 else 1), "--by", "date:month")
    assert marked(lines, "rising_since") == [(None, "Pockets"), ("2025-05", "Pockets"), ("2025-06", "Pockets")]
    assert lines[0]["rising_since"] == "2025-05"
    assert not marked(
        wishes(shop(tmp_path, lambda _, month: 6 if month < 3 else 1), "--by", "date:month"), "rising_since"
    )


def test_a_cross_finds_a_rise_within_one_product(tmp_path, wishes, command, sentence_encoder):
    path = shop(tmp_path, lambda product, month: 15 if (product, month) == ("skirt", 6) else 1)
    lines = wishes(path, "--by", "product, date:month")
    assert marked(lines, "rising_since") == marked(lines, "unusual") == [("skirt / 2025-06", "Pockets")]
    printed = command("wishes", path, "--by", "date:month,product", "--encoder", sentence_encoder).out
    assert ["Pockets", "skirt", "Jun", "2025", "2.0%", "30.0%"] in [line.split() for line in printed.splitlines()]


def test_one_insistent_author_makes_no_mark(tmp_path, wishes):
    path = shop(tmp_path, lambda product, _: 5 * (product == "dress"), author=lambda row, text: text == POCKETS or row)
    assert not marked(wishes(path, "--by", "product"), "unusual")
    assert marked(wishes(path, "--by", "product", "--cluster", "document"), "unusual")


def test_luck_alone_seldom_gives_a_mark(tmp_path):
    size, draw = 3000, np.random.default_rng(0)
    tally = Tally(Detections(write_finds(tmp_path / "found.jsonl", [None] * size)), None, None)
    months = Column("date:month", np.arange(size) % 6, list("123456"), "month")
    products = Column("product", draw.integers(3, size=size), list("abc"))
    with_marks = 0
    for _ in range(40):
        drawn = ([find_in("", "", row) for row in draw.choice(size, 60, replace=False)] for _ in range(8))
        result = break_down(
            [tally.wish("", "product", finds, tally.everything) for finds in drawn], [products, months], tally
        )
        with_marks += bool(result.rises) or any(each.is_unusual for part in result.slices for each in part.standings)
    assert with_marks <= 4
