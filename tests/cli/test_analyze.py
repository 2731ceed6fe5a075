import json
import sqlite3
from contextlib import closing
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from support.bulk import json_lines
from support.sheets import sheets
from support.tiny import corpus, new_model

from modeling_topic_cfd import Detector, answers
from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.commands import analyze as job
from modeling_topic_cfd.tables import documents

TEXTS = list(dict.fromkeys(corpus(60)["text"]))[:40]
REVIEWS = pd.DataFrame({"review": TEXTS, "category": ["kitchen", "garden"] * 20, "age": [71, 72] * 20})
FOUND = "reviews.analysis/data/found.jsonl"
SCORES = "reviews.analysis/data/scores.sqlite"


@pytest.fixture
def flags(checkpoint, sentence_encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(documents, "CHUNK_SIZE", 8)
    REVIEWS[:30].to_excel("reviews.xlsx", index=False)
    return ["--model", str(checkpoint), "--engine", "torch", "--encoder", str(sentence_encoder)]


@pytest.fixture
def scored(monkeypatch):
    """Every text that reaches the detector."""
    texts, detect = [], Detector.detect_documents

    def counting(detector, chunk, *settings):
        texts.extend(document.text for document in chunk)
        return detect(detector, chunk, *settings)

    monkeypatch.setattr(Detector, "detect_documents", counting)
    return texts


def assert_as_from_detect(command, flags, *files):
    command("detect", *files, *flags[:4], "--output", "plain.jsonl")
    expected = [row | {"probability": pytest.approx(row["probability"], abs=1e-5)} for row in json_lines("plain.jsonl")]
    assert json_lines(FOUND) == expected


def test_one_command_writes_the_report_and_the_workbook(command, flags):
    printed = command("analyze", "reviews.xlsx", *flags)
    assert "reviews.analysis/report.html and reviews.analysis/wishes.xlsx" in printed.err
    book, page = sheets("reviews.analysis/wishes.xlsx"), Path("reviews.analysis/report.html").read_text("utf-8")
    found = [row["sentence"] for row in json_lines(FOUND) if row["label"] == "counterfactual"]
    assert sorted(row["Sentence"] for row in book["Sentences"]) == sorted(found) != []
    assert list(book["Sentences"][0]) == ["Sentence", "Wish", "Kind", "category", "Row", "Asked for", "Worded as"]
    assert "30 reviews in reviews.xlsx" in page and "The detector is the model “cfd-v0.1”." in page
    assert_as_from_detect(command, flags, "reviews.xlsx")


def test_only_new_text_is_scored_when_the_file_grows_or_another_is_added(command, flags, scored):
    command("analyze", "reviews.xlsx", *flags)
    REVIEWS[:35][::-1].to_excel("reviews.xlsx", index=False)
    assert "Scored 5 new texts. The other 30" in command("analyze", "reviews.xlsx", *flags).err
    REVIEWS[35:].to_csv("next.csv", index=False)
    command("analyze", "reviews.xlsx", "next.csv", *flags)
    assert sorted(scored) == sorted(TEXTS)
    assert json.loads(Path(f"{FOUND}.summary.json").read_text())["documents"] == 40
    assert_as_from_detect(command, flags, "reviews.xlsx", "next.csv")


def test_another_threshold_scores_anew(command, flags, scored):
    command("analyze", "reviews.xlsx", *flags)
    command("analyze", "reviews.xlsx", *flags, "--threshold", 1e-9)
    assert len(scored) == 60 and {row["label"] for row in json_lines(FOUND)} == {"counterfactual"}


def test_an_interrupted_run_carries_on(command, flags, scored, monkeypatch):
    counting = Detector.detect_documents

    def interrupted(*arguments):
        if len(scored) == 16:
            raise KeyboardInterrupt
        return counting(*arguments)

    monkeypatch.setattr(Detector, "detect_documents", interrupted)
    assert main(["analyze", "reviews.xlsx", *flags]) == 130
    monkeypatch.setattr(Detector, "detect_documents", counting)
    command("analyze", "reviews.xlsx", *flags)
    assert scored == TEXTS[:30]
    assert_as_from_detect(command, flags, "reviews.xlsx")


def test_a_folder_is_read_without_the_results_in_it(command, flags, tmp_path):
    command("analyze", "reviews.xlsx", *flags)
    assert "of 30 documents" in command("analyze", tmp_path, *flags, "--output", "reviews.analysis").err


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("--by colour", "Name one of: 'category', 'age'"),
        ("--by category,age:decade", "Dates take :day"),
        ("--show name", "--show name: the input has no such column"),
        ("--groups none.yaml", "no such file"),
        ("--output page.html", "name a folder"),
        ("--output .", "holds something other than wishes"),
    ],
)
def test_mistakes_are_refused_before_anything_is_scored(wrong, message, refusal, flags, scored):
    REVIEWS.to_excel("wishes.xlsx")
    assert message in refusal("analyze", "reviews.xlsx", *flags, *wrong.split())
    assert scored == []


def test_the_folder_to_pass_on_has_the_report_and_the_workbook_and_no_data(command, flags):
    assert "The folder to pass on is reviews.analysis/to-share" in command("analyze", "reviews.xlsx", *flags).err
    shared = {file.name: file.read_bytes() for file in Path("reviews.analysis/to-share").glob("[!.]*")}
    assert shared == {name: Path("reviews.analysis", name).read_bytes() for name in ("report.html", "wishes.xlsx")}


def test_an_edited_workbook_is_kept_and_a_page_of_someone_else_is_refused(command, refusal, flags):
    command("analyze", "reviews.xlsx", *flags)
    book = openpyxl.load_workbook("reviews.analysis/wishes.xlsx")
    book.create_sheet("My notes")["A1"] = "keep"
    book.save("reviews.analysis/wishes.xlsx")
    assert "something other than rates" in refusal("rates", FOUND, "--output", "reviews.analysis/wishes.xlsx")
    printed = command("analyze", "reviews.xlsx", *flags).err
    [kept] = Path().glob("**/_replaced/*/*")
    assert str(kept) in printed and "My notes" in openpyxl.load_workbook(kept).sheetnames
    Path("reviews.analysis/report.html").write_text("<p>Mine")
    assert "something other than a report" in refusal("analyze", "reviews.xlsx", *flags)


def test_a_second_run_is_refused_until_the_first_has_written_everything(command, refusal, flags, monkeypatch):
    write, refused = job.write_wish_workbook, []

    def with_a_second_run(*arguments):
        monkeypatch.setattr(job, "write_wish_workbook", write)
        refused.append(refusal("analyze", "reviews.xlsx", *flags))
        write(*arguments)

    monkeypatch.setattr(job, "write_wish_workbook", with_a_second_run)
    command("analyze", "reviews.xlsx", *flags)
    assert "Another run is writing reviews.analysis" in refused[0]
    command("analyze", "reviews.xlsx", *flags)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE scores SET results = substr(results, 1, 20)",
        "UPDATE scores SET results = (SELECT results FROM scores LIMIT 1)",
        "UPDATE scores SET results = NULL; UPDATE last_run SET settings = '[1'",
        "ALTER TABLE scores DROP COLUMN results",
        None,
    ],
)
def test_damaged_scores_are_made_again(damage, command, flags):
    command("analyze", "reviews.xlsx", *flags)
    if damage:
        with closing(sqlite3.connect(SCORES)) as database:
            database.executescript(damage)
    else:
        Path(SCORES).write_text("not a database " * 100)
    command("analyze", "reviews.xlsx", *flags)
    assert_as_from_detect(command, flags, "reviews.xlsx")
    assert "Scored 0 new texts" in command("analyze", "reviews.xlsx", *flags).err


def test_locked_scores_are_done_without_and_stay(command, flags, monkeypatch):
    monkeypatch.setattr(answers, "_SECONDS_TO_WAIT", 0)
    command("analyze", "reviews.xlsx", *flags)
    with closing(sqlite3.connect(SCORES)) as database:
        database.execute("BEGIN EXCLUSIVE")
        printed = command("analyze", "reviews.xlsx", *flags).err
    assert printed.count("database is locked") == 1 and "is damaged" not in printed
    assert_as_from_detect(command, flags, "reviews.xlsx")
    assert "Scored 0 new texts" in command("analyze", "reviews.xlsx", *flags).err


@pytest.mark.parametrize(
    ("names", "said"),
    [
        ("abcd", "Sorted 30 sentences of 30 documents into the classes 'a', 'b', 'c', 'd'."),
        ("ab", "of the class 'b' in"),
    ],
)
def test_a_model_of_other_classes_finds_no_counterfactuals(
    flags, encoder, tokenizer, command, refusal, monkeypatch, names, said
):
    for part in (new_model(encoder, id2label=dict(enumerate(names)), topic_model="none"), tokenizer):
        part.save_pretrained("other")
    assert said in command("detect", "reviews.xlsx", "--model", "other", "--engine", "torch", "--output", "a.csv").err
    if len(names) > 2:
        monkeypatch.setattr(Detector, "detect", lambda *arguments, **options: pytest.fail("scored"))
        assert "other: can't tell which" in refusal("analyze", "reviews.xlsx", *flags, "--model", "other")
