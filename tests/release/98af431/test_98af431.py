"""What commit 98af431 stored still opens, and a program that follows its manual still works. See make_files.py."""

import json
import runpy
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from release.stored import assert_holds, rows_of, unpack
from support.bulk import summary_of

from modeling_topic_cfd import Detector
from modeling_topic_cfd.experiments import runner

HERE = Path(__file__).parent
ANALYZED = "reviews.analysis/data/found.jsonl"
program = SimpleNamespace(**runpy.run_path(HERE / "program.py"))


@pytest.fixture(autouse=True)
def expected(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return unpack(HERE, tmp_path)


def test_a_checkpoint_of_format_2_and_its_screen_give_the_same_results(expected):
    assert json.loads(Path("model/config.json").read_text())["format_version"] == 2
    results = Detector("model", engine="torch", screen=True).detect(expected["texts"], language="en")
    assert {result["scored_by"] for result in results} >= {"screen", "encoder"}
    assert_holds(results, expected["results"])


def test_an_analysis_folder_is_made_again_with_the_same_detections(expected, command):
    rows, summary = rows_of(ANALYZED), summary_of(ANALYZED)
    assert "a different version of topic-cfd, so its scores are not used" in command(*expected["analyze"].split()).err
    assert_holds(rows_of(ANALYZED), rows)
    assert_holds([summary_of(ANALYZED)], [summary])
    assert "Scored 0 new texts" in command(*expected["analyze"].split()).err


def test_an_interrupted_detection_is_kept_until_it_is_restarted(expected, command, refusal):
    assert "a different version of topic-cfd" in refusal(*expected["carry on"].split())
    assert Path("unfinished.jsonl.partial/progress.json").exists()
    command(*expected["carry on"].split(), "--restart")
    assert len(rows_of("unfinished.jsonl")) == 2060


@pytest.mark.parametrize("name", ["found.xlsx", "found.csv", "found.parquet", ANALYZED])
def test_an_output_and_its_labelled_sample_give_the_same_rates_and_a_report(expected, command, name):
    command("rates", name, *expected["rates"].split(), "now.jsonl")
    assert_holds(rows_of("now.jsonl"), rows_of("rates.jsonl"), 1e-9)
    command("report", name, "--no-wishes", "--output", "page.html")
    assert "The screen alone scored" in Path("page.html").read_text("utf-8")  # which only the summary knows


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_its_rates_may_be_replaced_by_the_same(expected, command, ending):
    read = partial(pd.read_excel, engine="openpyxl") if ending == "xlsx" else pd.read_csv
    before = read(f"rates.{ending}")
    command("rates", "found.xlsx", *expected["rates"].split(), f"rates.{ending}")
    pd.testing.assert_frame_equal(read(f"rates.{ending}")[before.columns], before)


@pytest.mark.parametrize("name", ["found.csv", "found.parquet"])
def test_a_new_screened_output_has_the_same_columns(expected, command, name):
    command("detect", "reviews.xlsx", *expected["screened"].split(), "--output", f"new-{name}")
    assert list(rows_of(f"new-{name}")[0]) == list(rows_of(name)[0])
    assert_holds(rows_of(f"new-{name}"), rows_of(name))


def test_edited_groups_keep_their_names_merges_and_drops(command):
    command("wishes", "shop.jsonl", "--groups", "groups.yaml", "--output", "now.jsonl")
    then = {line["name"]: line["rows"] for line in rows_of("wishes.jsonl") if line["rank"] or "Dropped" in line["name"]}
    assert [len(rows) for rows in then.values()] == [72, 54, 18]
    assert then.items() <= {line["name"]: line["rows"] for line in rows_of("now.jsonl")}.items()


def test_an_experiment_gives_the_same_tables_without_a_new_run(command, monkeypatch):
    monkeypatch.setattr(runner, "_run", lambda job, folder: pytest.fail(f"{folder} was finished"))
    then = json.loads(Path("out-grid/results.json").read_text())
    Path("out-grid/results.json").unlink()
    command("experiment", "grid.yaml")
    assert_holds(json.loads(Path("out-grid/results.json").read_text())["rows"], then["rows"], 1e-9)


@pytest.mark.parametrize("function", ["detect", "rates", "sample"])
def test_a_function_gives_the_same_frames(expected, function):
    for frame, then in zip(getattr(program, function)(), expected["frames"][function], strict=True):
        now = program.records(frame)
        assert [pair for pair in now["types"].items() if pair[0] in then["types"]] == list(then["types"].items())
        assert_holds(now["rows"], then["rows"])


def test_wishes_takes_every_keyword():
    ranking = program.wishes()
    assert ranking[["name", "documents", "rating"]][:2].to_numpy().tolist() == [["Length", 72, 2], ["Extras", 54, 2]]
    assert set(ranking["group"].dropna()) == {"Coats", "Dresses", "Skirts"}
    assert all(Path(f"new.{ending}").exists() for ending in ("yaml", "csv", "xlsx"))


def test_report_takes_every_keyword():
    topics, wishes = (page.read_text("utf-8") for page in program.report())
    assert all(text in topics for text in ("<h1>Ours", "By shop", "fitted afresh", "a random 7 of", "orrected"))
    assert "Extras" in wishes


def test_analyze_takes_every_keyword():
    assert "Extras" in set(program.analyze()["name"]) and Path("new.yaml").exists()
    assert "<h1>Ours" in Path("new.analysis/report.html").read_text("utf-8")
    summary = summary_of("new.analysis/data/found.jsonl")
    assert (summary["threshold"], summary["text_column"], summary["languages"]) == (0.4, "title,review", {"en": 120})
