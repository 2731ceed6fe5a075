"""What commit 83acd14 stored still opens. See make_files.py."""

from pathlib import Path

import pytest
from huggingface_hub import constants
from release.stored import assert_holds, rows_of, unpack
from support.bulk import json_lines, summary_of

from modeling_topic_cfd import CausalTrainer, Detector
from modeling_topic_cfd.cli import train
from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.ready import adapter

OUTPUTS = ["found.jsonl", "found.csv", "found.parquet"]


@pytest.fixture
def expected(tmp_path, monkeypatch):
    """Unpacks the release's files into the working folder, and gives what the release computed from them."""
    monkeypatch.chdir(tmp_path)
    return unpack(Path(__file__).parent, tmp_path)


@pytest.mark.parametrize("name", ["model", "ensemble"])
def test_a_model_gives_the_same_results(expected, name):
    assert_holds(Detector(name, engine="torch").detect(expected["texts"]), expected[name])


def test_a_packed_detector_gives_the_same_results(expected, tmp_path, monkeypatch):
    monkeypatch.setattr(adapter, "hf_hub_download", lambda name, file, revision=None: tmp_path / "encoder" / file)
    monkeypatch.setitem(ready.FOLDERS, ready.DEFAULT, tmp_path / "packed")
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    assert_holds(Detector(engine="torch").detect(expected["texts"]), expected["lora"], 5e-3)  # it is in float16


def test_an_interrupted_training_run_carries_on_to_the_same_model(expected, caplog, refusal, monkeypatch):
    # That release took the mean loss over all of a step's sentences, with or without a label.
    all_sentences = property(lambda trainer: trainer._sentences_in_step, lambda trainer, count: None)
    monkeypatch.setattr(CausalTrainer, "_labelled_in_step", all_sentences, raising=False)
    assert "Add --resume_from_checkpoint last" in refusal(*expected["resume"].split())  # it lacked later options
    assert train.main([*expected["resume"].split()[1:], "--resume_from_checkpoint", "last"]) == 0
    assert "Carrying on from unfinished/checkpoint-50" in caplog.text
    assert_holds(Detector("unfinished", engine="torch").detect(expected["texts"]), expected["model"], 1e-3)


def test_a_training_run_is_reported(expected):
    assert main(["report", "model"]) == 0
    page = Path("model/report.html").read_text("utf-8")
    assert "on 96 test sentences, of which 32 are counterfactual" in page


@pytest.mark.parametrize("name", OUTPUTS)
def test_an_output_and_its_labelled_sample_give_the_same_rates(expected, name):
    assert main(f"rates {name} --by shop --sample sample.csv --output now.jsonl".split()) == 0
    assert_holds(json_lines("now.jsonl"), json_lines("rates.jsonl"), 1e-9)
    assert main(["report", name]) == 0
    assert "1 empty row" in Path("found.html").read_text("utf-8")  # which only the summary knows


@pytest.mark.parametrize("name", OUTPUTS)
def test_the_finds_of_an_output_are_ranked(expected, name, wishes):
    found = {int(row["row"]) for row in rows_of(name) if row["label"] == "counterfactual"}
    assert found and {row for line in wishes(name, "--by", "shop") for row in line["rows"]} == found


@pytest.mark.parametrize("name", OUTPUTS)
def test_a_new_output_has_the_same_columns_and_summary(expected, name):
    assert main(f"detect reviews.csv --model model --engine torch --output new-{name}".split()) == 0
    assert_holds(rows_of(f"new-{name}"), rows_of(name))
    assert_holds([summary_of(f"new-{name}")], [summary_of(name)])


def test_an_interrupted_detection_is_kept_until_it_is_restarted(expected, capsys):
    saved = {
        path: path.read_bytes() for path in map(Path("unfinished.csv.partial").joinpath, ("rows", "progress.json"))
    }
    assert main(expected["carry on"].split()) == 2
    assert "a different version of topic-cfd" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in saved} == saved
    assert main([*expected["carry on"].split(), "--restart"]) == 0
    assert len(rows_of("unfinished.csv")) == 2060
