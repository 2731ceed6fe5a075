import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from support.bulk import detect, json_lines, summary_of

import modeling_topic_cfd
from modeling_topic_cfd.detections.detections import Detections
from modeling_topic_cfd.detections.reading import read_records

TEXTS = [
    "The kettle arrived on Tuesday. I wish it had come with a longer cable.",
    "Schade, dass kein Ladegerät dabei war, sonst hätte ich fünf Sterne gegeben.",
    "ok",
    "Peccato che non ci fosse il caricatore nella confezione, altrimenti avrei dato cinque stelle.",
]
OF_SENTENCES = ["en", "en", "de", "und", "it"]


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.DataFrame({"text": TEXTS, "title": "Top", "language": "mine", "Detected_Language": "theirs"})
    frame.to_csv("reviews.csv", index=False)
    return frame


def measured_in(checkpoint, languages):
    config = Path(shutil.copytree(checkpoint, "model"), "config.json")
    origin = {"detector": "ready:open", "version": 1, "license": "apache-2.0", "commercial": True}
    config.write_text(json.dumps(json.loads(config.read_text()) | {"origin": origin | languages}))
    return "model"


@pytest.mark.parametrize("name", ["found.jsonl", "found.csv", "found.parquet", "found.xlsx"])
def test_every_format_has_the_language_beside_the_users_own_columns(checkpoint, name, capsys):
    assert detect(checkpoint, f"reviews.csv --output {name}") == 0
    rows = [record for _, record in read_records(Path(name))]
    assert [row["detected_language"] for row in rows] == OF_SENTENCES
    assert {(row["language"], row["input_Detected_Language"]) for row in rows} == {("mine", "theirs")}
    assert summary_of(name)["languages"] == {"en": 1, "de": 1, "und": 1, "it": 1}
    assert "English 1, German 1, undetermined 1, Italian 1" in capsys.readouterr().err


def test_the_table_has_a_column_for_it(checkpoint, capsys):
    assert detect(checkpoint, "reviews.csv --format table") == 0
    header, *lines = capsys.readouterr().out.splitlines()
    assert [line[header.index("language") :].split()[0] for line in lines] == OF_SENTENCES


def test_the_texts_of_a_row_share_one_language(checkpoint):
    assert detect(checkpoint, "reviews.csv --output found.jsonl --text-column title,text --keep-columns none") == 0
    titles = [row["detected_language"] for row in json_lines("found.jsonl") if row["text_column"] == "title"]
    assert (titles[:2], sum(summary_of("found.jsonl")["languages"].values())) == (["en", "de"], 4)


def test_a_dataframe_has_it_and_a_given_language_overrides(checkpoint, reviews):
    options = {"model": checkpoint, "engine": "torch", "progress": False}
    assert list(modeling_topic_cfd.detect(reviews, **options)["detected_language"]) == OF_SENTENCES
    found = modeling_topic_cfd.detect(reviews, language="de-AT", **options)
    assert (set(found["detected_language"]), found.attrs["summary"]["languages"]) == ({"de"}, {"de": 4})


@pytest.mark.parametrize(
    ("stated", "warns"), [({"languages": ["en", "de"]}, True), ({"languages": ["en", "de", "it"]}, False), ({}, False)]
)
def test_the_run_and_the_report_warn_of_an_unmeasured_language(checkpoint, command, capsys, stated, warns):
    assert detect(measured_in(checkpoint, stated), "reviews.csv --output found.jsonl") == 0
    printed = capsys.readouterr().err
    command("report", "found.jsonl", "--no-wishes")
    page = Path("found.html").read_text("utf-8")
    warning = "25% of the documents are in a language for which ready:open was not measured (Italian 1)"
    assert [warning in printed, "not measured" in printed, warning in page] == [warns] * 3
    assert "English 1, German 1" in page


@pytest.mark.parametrize(("weak", "warns"), [(["it"], True), (["zh"], False)])
def test_the_run_warns_of_a_language_in_which_the_detector_is_weak(checkpoint, capsys, weak, warns):
    stated = {"languages": ["en", "de", "it", "zh"], "weak_languages": weak}
    assert detect(measured_in(checkpoint, stated), "reviews.csv --output found.jsonl") == 0
    assert ("in which ready:open scores under 70 of 100 (Italian 1)" in capsys.readouterr().err) == warns


def test_outputs_that_are_read_as_one_add_up_their_languages(checkpoint):
    assert detect(checkpoint, "reviews.csv --output a.jsonl") == 0
    assert detect(checkpoint, "reviews.csv --output b.jsonl --language en") == 0
    assert Detections(["a.jsonl", "b.jsonl"]).summary.languages == {"en": 5, "de": 1, "und": 1, "it": 1}
