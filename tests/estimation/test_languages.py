"""A file with no column of languages, in which the detector raises false alarms in German."""

import pytest
from support.outputs import label_truly, read_csv, reviews, write_output

from modeling_topic_cfd.columns.suggestions import suggested_groupings
from modeling_topic_cfd.detections.detections import Detections


@pytest.fixture
def rows():
    rows = reviews(900)
    for row in rows:
        language = row.pop("language")
        row["shop"] = "Berlin" if language == "de" else ("Leeds", "York")[row["row"] % 2]
        row["detected_language"] = {1: "af", 2: "gl"}.get(row["row"], language)
    return rows


@pytest.fixture
def found(rows, tmp_path):
    return write_output(tmp_path / "found.jsonl", rows)


def groupings(rates, *arguments):
    return {(row["by"], group) for (_, group), row in rates(*arguments).items() if row["by"]}


def test_by_language_takes_the_inputs_own_column_or_else_the_detected_one(rows, found, rates, tmp_path):
    assert groupings(rates, found, "--by", "language") == {("detected_language", g) for g in ("de", "en", "(other)")}
    own = write_output(tmp_path / "own.jsonl", [row | {"Sprache": "fr"} for row in rows])
    assert groupings(rates, own, "--by", "language") == {("Sprache", "fr")}


@pytest.mark.parametrize(
    ("flags", "design"),
    [([], "sentences by detected_language"), (["--by", "none"], "sentences"), (["--size", 60], "sentences")],
)
def test_a_sample_is_drawn_by_language_if_it_is_large_enough(found, command, tmp_path, flags, design):
    command("sample", found, *flags)
    assert read_csv(tmp_path / "found.sample.csv")[0]["design"].startswith(f"{design} #")


def test_groups_that_go_with_language_are_not_pooled(found, command, rates, tmp_path):
    command("sample", found, "--size", 80)
    label_truly(sample := tmp_path / "found.sample.csv")
    corrected = rates(found, "--by", "shop", "--by", "date:month", "--sample", sample, "--unit", "sentence")
    assert {row["correction"] for row in corrected.values() if row["by"] == "shop"} <= {"own", "none"}
    assert {row["correction"] for row in corrected.values() if row["by"] == "date:month"} == {"pooled"}


def test_a_report_compares_detected_languages_only_if_there_are_several(rows, found, tmp_path):
    english = write_output(tmp_path / "english.jsonl", [row for row in rows if row["shop"] != "Berlin"])
    suggested = [[by.name for by in suggested_groupings(Detections(path), None, None)] for path in (found, english)]
    assert ["detected_language" in names for names in suggested] == [True, False]
