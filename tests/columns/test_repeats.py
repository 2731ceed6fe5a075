import pytest
from support.columns import table
from support.outputs import detection, label_truly, reviews, write_output

LONG = "I wish the kettle had a longer cord, because the only socket in our kitchen is on the other side of the sink."
MOMENTS = ["2024-03-01 10:00:01", "2024-03-01 10:20:02", "2024-03-02 18:00:59"]
GOOD = ["Good."] * 4


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        ({"text": GOOD, "reviewId": list("abcc"), "thumbsUpCount": [0, 0, 1, 2]}, [0, 1, 2]),
        ({"text": GOOD, "id": ["a", "a", "b", None]}, [0, 2, 3]),
        ({"text": [*"abcde", "edited"], "review_id": list("abcdeb")}, [0, 2, 3, 4, 5]),
        ({"text": GOOD, "author": ["Ann", "Bo", "Ann", "Cy"], "helpful_votes": [0, 1, 2, 3]}, [0, 1, 3]),
        ({"text": GOOD, "at": [*MOMENTS, MOMENTS[0]], "Unnamed: 0": [0, 1, 2, 3]}, [0, 1, 2]),
        ({"text": [LONG, "a", LONG], "id": [1, 2, 3]}, [0, 1]),
        # The overlap of two months, with the short texts around a long one.
        ({"text": ["a", "Good.", LONG, "Ok.", "Good.", LONG, "Ok.", "a"], "file": list("jjjjffff")}, [0, 1, 2, 3, 7]),
    ],
)
def test_a_review_that_is_there_twice_is_held_once(cells, kept):
    found = table(cells)
    assert (found.rows.tolist(), found.repeats) == (kept, len(cells["text"]) - len(kept))
    assert table(cells, id_name="none").repeats == 0


@pytest.mark.parametrize(
    "cells",
    [
        {"text": GOOD},
        {"text": GOOD, "date": ["2024-03-01 00:00:00"] * 4, "rating": [5] * 4},
        {"text": GOOD, "author": ["Ann", "Bo", "Cy", ""]},
        {"text": GOOD, "author": ["Ann", "Ann", "Bo", "Bo"], "product": list("abab")},
        {"text": [*GOOD, *"abcde"], "userName": ["A Google user"] * 7 + ["Ann", "Bo"]},
        {"text": [LONG, LONG], "review_id": ["a", "b"]},
        {"text": [LONG, LONG], "Age": [30, 61]},
        {"text": list("abcd"), "id": [1, 2, 1, 2], "file": list("jjff")},
        {"text": list("abcd"), "ticket_id": [1, 1, 1, 1]},
    ],
)
def test_equal_texts_of_different_people_and_different_texts_of_one_id_all_count(cells):
    assert table(cells).repeats == 0


def test_a_products_id_in_a_doubled_file_costs_no_review():
    assert table({"text": [f"{LONG} {row}" for row in range(6)] * 2, "id": list("aaabbb") * 2}).repeats == 6


def test_the_flag_names_the_ids():
    assert table({"text": list("abc"), "link": list("xyx")}, id_name="link").rows.tolist() == [1, 2]


def test_overlapping_outputs_give_the_figures_of_the_whole_and_say_so(tmp_path, found, rates, command):
    rows = reviews()
    months = [write_output(tmp_path / "a.jsonl", rows[:600]), write_output(tmp_path / "b.csv", rows[450:])]
    assert rates(*months, "--by", "product") == rates(found, "--by", "product")
    assert "Left out 50 rows that repeat another" in command("rates", *months).out
    command("report", *months, "--no-wishes", "--output", tmp_path / "page.html")
    assert "Left out 50 rows that repeat another" in (tmp_path / "page.html").read_text("utf-8")


def test_a_repeat_has_all_the_same_sentences(tmp_path, rates):
    rows = [detection(row, LONG, False) for row in range(3)] + [detection(2, "Sad.", False, start=200)]
    assert rates(write_output(tmp_path / "found.jsonl", rows))["document", "all"]["total"] == 2


def test_a_sample_that_was_drawn_with_the_repeats_still_corrects(tmp_path, command, rates):
    rows = [row | {"sentence": f"<b>{row['id']}</b> {row['sentence']}"} for row in reviews()]
    months = [write_output(tmp_path / "a.jsonl", rows[:600]), write_output(tmp_path / "b.jsonl", rows[450:])]
    command("sample", *months, "--id", "none", "--size", 100, "--output", tmp_path / "sample.csv")
    label_truly(tmp_path / "sample.csv")
    rate = rates(*months, "--sample", tmp_path / "sample.csv")["sentence", "all"]
    assert rate["total"] == 900 and rate["labelled"] > 90
