import numpy as np
import pytest
from support.columns import table
from support.outputs import detection, write_output

from modeling_topic_cfd.columns.authors import cluster_column, cluster_numbers
from modeling_topic_cfd.columns.ratings import numbers_in, rating_column
from modeling_topic_cfd.columns.timeline import date_column

DAYS = [f"2024-{month:02}-15" for month in range(1, 13)]
OLD_DAYS = [f"{2010 + month % 3}-01-15" for month in range(12)]
STARS = [2, 5, 4, 1] * 3


@pytest.fixture
def said(caplog):
    caplog.set_level("INFO")
    return caplog


@pytest.mark.parametrize(
    ("other", "values", "name"),
    [
        ("reviewCreatedVersion", [f"2.3.{number}" for number in range(11, 23)], "at"),
        ("app_version", [f"2023.{month}.1" for month in range(1, 13)], "Besuch"),
        ("created with", ["2.3.14", "2.3.15", "2.4.0"] * 4, "Besuch"),
        ("candidate_id", [1711015200 + 10**7 * number for number in range(12)], "Besuch"),
        ("time_spent", [30_000 + 99 * number for number in range(12)], "Besuch"),
        *((other, OLD_DAYS, "date") for other in ("account_created", "start_date", "created", "order_date")),
        *((other, OLD_DAYS, "Besuch") for other in ("reviewer_since", "product_published_release", "repliedAt")),
        ("user.created_at", OLD_DAYS, "created_at"),
        ("dateAdded", OLD_DAYS, "reviews.date"),
        ("timestamp", ["2025-01-01"] * 12, "Besuch"),
    ],
)
def test_the_date_is_that_of_writing(other, values, name, said):
    assert date_column(table({other: values, name: DAYS})).name == name
    assert f"dates from column {name!r}. Change it with --date" in said.text


def test_a_date_that_goes_with_the_product_is_the_products():
    assert date_column(table({"product": list("abc") * 4, "published": OLD_DAYS, "date": DAYS})).name == "date"


def test_of_equally_likely_dates_one_is_taken_only_if_they_agree(said):
    assert date_column(table({"StartDate": DAYS, "EndDate": DAYS})).name == "StartDate"
    differing = {"order_date": OLD_DAYS, "visit_date": DAYS}
    assert date_column(table(differing)) is date_column(table({"member_since": DAYS})) is None
    assert "can't tell if 'order_date', 'visit_date' is the day of writing. Name it with --date" in said.text


def test_dates_that_depend_on_the_day_of_the_export_are_named(said):
    assert date_column(table({"date": ["2 weeks ago", "a month ago"]})) is None
    assert "column 'date' has none that can be read ('2 weeks ago'" in said.text


def test_the_page_spans_the_real_dates_and_a_placeholder_is_named_once(tmp_path, command):
    days = ["1970-01-01", *DAYS[:3] * 4]
    found = write_output(tmp_path / "found.jsonl", [detection(row, "Ok.", 0, date=day) for row, day in enumerate(days)])
    assert command("report", found).err.count("no readable date for 1 document ('1970-01-01')") == 1
    assert ", Jan 2024 to Mar 2024<" in (tmp_path / "found.html").read_text("utf-8")


def test_the_flag_names_the_dates(tmp_path, rates, refusal, command):
    rows = [detection(row, "Fine.", row % 2, date=day, joined=OLD_DAYS[row]) for row, day in enumerate(DAYS)]
    found = write_output(tmp_path / "found.jsonl", rows)
    assert rates(found, "--by", "year")["document", "2024"]["total"] == 12
    assert rates(found, "--by", "year", "--date", "joined")["document", "2011"]["total"] == 4
    assert "Set --date to one of" in refusal("rates", found, "--date", "day")
    for flags, has_dates in (([], True), (["--date", "none"], False)):
        command("report", found, "--no-wishes", *flags)
        assert ("Q4 2024" in (tmp_path / "found.html").read_text("utf-8")) == has_dates


@pytest.mark.parametrize(
    "spelling",
    [
        *("{}", "{}.0", "{},0 von 5 Sternen", "5つ星のうち {}.0", "{}/5", "Rated {} stars out of five stars"),
        *("별 5개 중 {}개", "★{}", "a-star-{}", "{} - fair", "满分5星，{}星"),
        lambda stars: "★" * stars + "☆" * (5 - stars),
        lambda stars: "⭐\ufe0f" * stars,
        lambda stars: ["ONE", "TWO", "THREE", "FOUR", "FIVE"][stars - 1],
    ],
)
def test_a_rating_in_any_spelling(spelling, said):
    cells = list(map(spelling if callable(spelling) else spelling.format, STARS))
    assert numbers_in(rating_column(table({"rating": cells}), None)).tolist() == STARS
    assert "ratings from column 'rating'. Change it with --rating" in said.text


@pytest.mark.parametrize(
    "cells",
    [
        {"score": [1520, 3, -4, 88] * 3},
        {"score": [1, 0, 2, 9] * 3},
        {"score": [0.5, 0.5, 1.0, 0.0] * 3},
        {"score": STARS, "subreddit": ["gadgets"] * 12},
        {"stars": [1520, 310, 4, 88] * 3},
        {"rating": [4.3, 4.7, 3.9] * 4},
        {"rating": [4.5, 4.0, 3.5] * 4, "product": list("abc") * 4},
        {"rating": [8.3, 9.1] * 6, "hotel": list("ab") * 6},
    ],
)
def test_votes_and_means_are_no_ratings_unless_named(cells, said):
    name, values = next(iter(cells.items()))
    assert rating_column(table(cells), None) is None
    assert f"Going without ratings: column {name!r}" in said.text
    assert rating_column(table(cells | {"item_rating": STARS}), None).name == "item_rating"
    assert numbers_in(rating_column(table(cells), name)).tolist() == values


def test_other_scales_are_ratings_and_no_stars_are_none():
    for values in ([10, 9, 0, 7] * 3, [8.3, 9.6, 7.1] * 4, [100, 80, 20] * 4):
        assert numbers_in(rating_column(table({"score": values}), None)).tolist() == values
    assert np.nanmean(numbers_in(rating_column(table({"stars": [0, 4, 5, 3]}), None))) == 4
    assert rating_column(table({"stars": STARS}), "none") is None


@pytest.mark.parametrize(
    ("authors", "clusters"),
    [
        (["Ein Google-Nutzer"] * 300 + [f"u{number // 2}" for number in range(100)], 350),
        (["Google ユーザー"] * 60 + ["5f3a9c"] * 70 + [f"u{number % 900}" for number in range(1000)], 1030),
        (["A Google user"] * 20 + ["Un usuario de Google"] * 9 + ["Ann", "Ann"], 30),
        ([f"u{number}" for number in range(1, 300) for _ in range(1 + 200 // number)], 299),
        ([f"u{number}" for number in range(20) for _ in range(60)], 20),
    ],
)
def test_a_placeholder_is_known_by_how_often_it_occurs(authors, clusters, said):
    found = table({"reviewer": ["Top"] * len(authors), "userName": authors})
    assert len(set(cluster_numbers(cluster_column(found, None)))) == clusters
    assert "authors from column 'userName'. Change it with --cluster" in said.text


def test_a_placeholder_leaves_the_interval_as_it_is_without_authors(tmp_path, rates):
    names = ["Un utilisateur de Google" if row % 10 else f"Person {row}" for row in range(1000)]
    rows = [detection(row, f"Text {row}.", row % 41 == 0, userName=name) for row, name in enumerate(names)]
    found = write_output(tmp_path / "found.jsonl", rows)
    assert rates(found) == rates(found, "--cluster", "document")
