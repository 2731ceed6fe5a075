import numpy as np
import pytest
from scipy.stats import binomtest
from support.wishes import find_in, write_finds, write_shop

from modeling_topic_cfd.columns.column import Column
from modeling_topic_cfd.detections.detections import Detections
from modeling_topic_cfd.wish_ranking.changes import compare
from modeling_topic_cfd.wish_ranking.counting import Tally
from modeling_topic_cfd.wish_ranking.sides import halves

# Reviews that ask for each thing, out of 200 in 2024 and 300 in 2025.
COUNTS = {"pockets": (4, 45), "cable": (40, 6), "timer": (0, 20), "logo": (12, 0), "handle": (8, 13), "remote": (0, 3)}


@pytest.fixture
def years(tmp_path):
    documents = []
    for side, size in enumerate((200, 300)):
        texts = [f"I wish it had a {thing}." for thing, counts in COUNTS.items() for _ in range(counts[side])]
        for row, text in enumerate(texts + [None] * (size - len(texts))):
            columns = {"date": f"{2024 + side}-0{1 + row % 3}-15", "platform": ["iOS, iPad", "Android"][side]}
            columns |= {
                "version": [["1.2", "1.9"], ["1.10", "2.0"]][side][row % 2],
                "stars": 1 if "logo" in str(text) else 5,
            }
            documents.append((text, columns | {"thumbsUpCount": 50 * ("remote" in str(text))}))
    return write_finds(tmp_path / "found.jsonl", documents)


def marks(lines):
    return {line["name"]: line["change"] for line in lines if line["change"]}


@pytest.mark.parametrize(
    "versus", ["2024,2025", "2025,2024", "2024", "2023-12..2024-06,2025-01..2025-12", "1.2..1.9,1.10..2.0", "1.2..1.9"]
)
def test_periods_and_versions_are_marked_as_rising_falling_new_and_gone(versus, years, wishes):
    lines = wishes(years, "--versus", versus)
    assert marks(lines) == {"Pockets": "rising", "Cable": "falling", "Timer": "new", "Logo": "gone"}
    pockets = lines[0]
    assert [pockets[name] for name in ("first_documents", "first_share", "second_share")] == [4, 0.02, 0.15]
    before, after = binomtest(4, 200).proportion_ci(), binomtest(45, 300).proportion_ci()
    assert pockets["difference"] == pytest.approx(0.13)
    assert pockets["difference_low"] == pytest.approx(0.13 - np.hypot(0.15 - after.low, before.high - 0.02))


def test_what_has_no_order_is_more_or_less_common_and_a_value_may_have_a_comma(
    years, wishes, command, sentence_encoder
):
    lines = wishes(years, "--versus", "ios, ipad")
    assert (lines[0]["second"], marks(lines)["Pockets"], marks(lines)["Logo"]) == (
        "Android",
        "more common",
        "less common",
    )
    printed = command("wishes", years, "--versus", "2024,2025", "--encoder", sentence_encoder).out
    assert "Timer 0% (0) 6.7% (20) +6.7" in " ".join(printed.split()) and "allow for 5 comparisons" in printed


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--versus", "2024,2031"], "name one or two values"),
        (["--by", "platform", "--versus", "Windows"], "'platform' has 'Android'"),
        (["--versus", "2025"], "nothing to compare"),
        (["--versus", "1.2..1.10,1.9..2.0"], "don't overlap"),
        (["--sort", "stars", "--rating", "none"], "--rating"),
        (["--sort", "thumbs-up", "--thumbs-up", "none"], "--thumbs-up"),
        (["--thumbs-up", "platform"], "has no counts"),
    ],
)
def test_what_cannot_be_compared_or_sorted_is_refused(flags, message, years, refusal):
    assert message in refusal("wishes", years, *flags)


def test_the_ranks_can_go_by_stars_at_stake_or_thumbs_up(years, wishes):
    first = wishes(years, "--sort", "stars")[0]
    assert (first["name"], first["rank"], first["stars_at_stake"]) == ("Logo", 1, pytest.approx(12 * 4 / 500))
    first = wishes(years, "--sort", "thumbs-up")[0]
    assert (first["name"], first["thumbs_up"]) == ("Remote", 150)


def test_one_value_stands_against_all_the_rest(tmp_path, wishes):
    lines = wishes(write_shop(tmp_path / "found.jsonl"), "--versus", "Dresses")
    assert (lines[0]["second"], lines[0]["second_documents"], marks(lines)) == (
        "All the rest",
        48,
        {"Pockets": "less common"},
    )


def test_luck_alone_seldom_gives_a_mark(tmp_path):
    size, draw = 3000, np.random.default_rng(0)
    tally = Tally(Detections(write_finds(tmp_path / "found.jsonl", [None] * size)), None, None)
    sides = halves(Column("date:year", np.arange(size) % 3, ["2023", "2024", "2025"], "year"))
    with_marks = 0
    for _ in range(40):
        drawn = ([find_in("", "", row) for row in draw.choice(size, 60, replace=False)] for _ in range(20))
        changes = compare([tally.wish("", "product", finds, tally.everything) for finds in drawn], sides, tally).changes
        with_marks += any(change.mark for change in changes)
    assert with_marks <= 4
