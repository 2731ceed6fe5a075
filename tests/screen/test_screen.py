"""A screen that is distilled from a tiny model, in Python and in the commands."""

import json
import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from support.bulk import detect, json_lines, summary_of
from support.screens import reviews, save_reviews, with_screen
from support.tiny import SENTENCES, new_model

import modeling_topic_cfd as cfd
from modeling_topic_cfd import Detector, InputError
from modeling_topic_cfd.hub import SCREEN_FILE
from modeling_topic_cfd.inference import processes
from modeling_topic_cfd.inference.checkpoint import Checkpoint
from modeling_topic_cfd.inference.engines import choice
from modeling_topic_cfd.screen import stored
from modeling_topic_cfd.screen.cutoffs import best_cutoff
from modeling_topic_cfd.screen.network import Packed
from modeling_topic_cfd.screen.stored import StoredScreen
from modeling_topic_cfd.screen.student import Student, Vocabulary
from modeling_topic_cfd.screen.topics import LeadingTopics
from modeling_topic_cfd.tables import documents

TEXTS = reviews(400, seed=6)
SCREENED = "reviews.csv --screen --language en --output"


@pytest.fixture(scope="module")
def model(span_checkpoint, tmp_path_factory):
    return with_screen(span_checkpoint, tmp_path_factory.mktemp("screened") / "model")


@pytest.fixture
def copy(model, tmp_path):
    return shutil.copytree(model, tmp_path / "copy")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """With a file of reviews, and with an `auto` that spends no time on converting and timing."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(choice, "_fastest", lambda checkpoint, device: (choice._torch_engine(checkpoint, "cpu"), ""))
    save_reviews("reviews.csv", TEXTS, product="kettle")


def scorers(results):
    return {result["scored_by"] for result in results}


def rewrite(folder, **changes):
    (folder / SCREEN_FILE).write_bytes(replace(StoredScreen.read(folder / SCREEN_FILE), **changes).as_bytes())


def test_it_rules_out_most_sentences_and_gives_each_its_whole_row(model):
    exact, screened = Detector(model, screen=False).detect(TEXTS), Detector(model).detect(TEXTS, language="en")
    assert scorers(screened) == {"screen", "encoder", "audit"}
    pairs = list(zip(screened, exact, strict=True))
    alone = [(ours, theirs) for ours, theirs in pairs if ours["scored_by"] == "screen"]
    assert len(alone) > 0.6 * len(exact)
    assert max(abs(ours["probability"] - theirs["probability"]) for ours, theirs in alone) < 0.1
    changed = [(ours["label"], ours["scored_by"]) for ours, theirs in pairs if ours["label"] != theirs["label"]]
    assert changed == [("not-counterfactual", "screen")] * len(changed)
    assert len(changed) <= 8
    for ours, theirs in pairs:
        if ours["label"] == theirs["label"]:
            assert ours == theirs | {name: ours[name] for name in ("probability", "scored_by")}


def test_it_is_on_by_default_only_with_auto_and_a_pickle_keeps_the_choice(model):
    asked = [{}, {"engine": "torch"}, {"engine": "torch", "screen": True}, {"screen": False}]
    detectors = [Detector(model, **options) for options in asked]
    assert [pickle.loads(pickle.dumps(detector)).screen for detector in detectors] == [True, False, True, False]
    assert "scored_by" not in detectors[1].detect(TEXTS[0])[0]


def test_what_it_cannot_judge_goes_to_the_encoder(model):
    detector, plain = Detector(model), "so the kettle and the oven are with the spoon"
    assert scorers(detector.detect(plain, language="English")) == {"screen"}
    assert scorers(detector.detect(plain, language="de")) == {"encoder"}
    assert scorers(detector.detect("tulip")) == {"encoder"}  # its language is undetermined
    assert scorers(detector.detect("so the qq ww ee rr tt yy uu", language="en")) == {"encoder"}
    assert scorers(detector.detect(f"{plain} " * 9, language="en")) == {"encoder"}  # longer than the window


def test_the_cutoff_follows_the_threshold_and_the_prior(model):
    def ruled_out(**options):
        results = Detector(model, **options).detect(TEXTS[:50], language="en")
        return [result["probability"] for result in results if result["scored_by"] == "screen"]

    usual = ruled_out()
    assert ruled_out(threshold=0) == ruled_out(threshold=min(usual) / 2) == ruled_out(class_prior=0.99999) == []
    assert len(ruled_out(threshold=0.9)) >= len(usual) > 0
    assert max(ruled_out(class_prior=0.001)) < np.median(usual)


@pytest.mark.parametrize("kind", ["neural", "lda", "pfa", "none"])
def test_its_topics_are_those_of_the_topic_model(encoder, tokenizer, tmp_path, kind):
    built = new_model(encoder, topic_model=kind)
    texts = [*SENTENCES, *TEXTS[:20], "qq"]
    expected = [None] * len(texts)
    if topics := built.topic_model:
        topics.set_vocabulary(range(4, len(tokenizer)), [1] * (len(tokenizer) - 4))
        for name, weights in topics.state_dict().items():
            if name.endswith(("weight", "word_weights")):
                weights.copy_(torch.rand_like(weights) ** 4)
        batch = tokenizer(texts[:-1], padding=True, return_tensors="pt")
        bags = topics.bag_of_words(batch["input_ids"], batch["attention_mask"])
        expected[:-1] = topics.proportions(bags).argmax(1).tolist()
    built.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    assert LeadingTopics(Checkpoint.open(tmp_path)).of(Packed.of(tokenizer(texts)["input_ids"])) == expected


def test_a_cutoff_gives_up_a_find_only_where_that_saves_enough():
    def cutoff(*stray):
        """Of a thousand sentences, the screen suspects the last hundred most, and those are finds."""
        taught = np.isin(np.arange(1000), [*stray, *range(900, 1000)]).astype(float)
        return round(10_000 * best_cutoff(np.arange(1000) / 10_000, taught, np.ones(1000)))

    assert [cutoff(), cutoff(850), cutoff(500), cutoff(*range(100, 106))] == [900, 850, 900, 100]


def test_numpy_computes_what_torch_trained_and_no_sentence_sees_its_neighbour():
    torch.manual_seed(0)
    student = Student(Vocabulary(torch.randn(30, 8), [f"w{token}" for token in range(30)]))
    screen = StoredScreen(student.tensors(np.arange(20), np.arange(30)), {})
    sentences = [[1, 2, 3, 4, 5, 6], [7], [8, 9, 19]]
    alone = [student(Packed.of([sentence])).item() for sentence in sentences]
    assert screen.log_odds(sentences) == pytest.approx(alone, abs=1e-3)
    table = student._embeddings(np.arange(30))
    assert screen.tensors["row_of_token"].tolist() == torch.cdist(table, table[:20]).argmin(1).tolist()


def test_a_screen_that_is_missing_outdated_damaged_or_too_new_is_named(copy, checkpoint, caplog, monkeypatch):
    with pytest.raises(InputError, match="has no screen"):
        Detector(checkpoint, screen=True)
    with monkeypatch.context() as patch:
        patch.setattr(stored, "FORMAT_VERSION", 0)
        with pytest.raises(InputError, match="format version 1"):
            Detector(copy)
    config = json.loads((copy / "config.json").read_text())
    (copy / "config.json").write_text(json.dumps(config | {"temperature": 3.0}))
    assert not Detector(copy).screen
    assert "The model has changed since" in caplog.text
    with pytest.raises(InputError, match="The model has changed since"):
        Detector(copy, screen=True)
    (copy / SCREEN_FILE).write_bytes(b"cut")
    with pytest.raises(InputError, match="is damaged"):
        Detector(copy)
    assert Detector(copy, screen=False).detect(TEXTS[0])


def test_the_summary_counts_the_scorers_and_other_commands_read_the_output(model, command, rates, capsys):
    assert detect(model, f"{SCREENED} found.csv") == 0
    assert "An audit of" in capsys.readouterr().err
    found, summary = pd.read_csv("found.csv"), summary_of("found.csv")
    assert list(found.columns[-3:]) == ["product", "scored_by", "detected_language"]
    assert summary["scored_by"] == found["scored_by"].value_counts().to_dict()
    assert summary["finds_lost"]["low"] <= summary["finds_lost"]["share"] < summary["finds_lost"]["high"] < 1
    assert rates("found.csv")["sentence", "all"]["total"] == 1200
    command("report", "found.csv", "--no-wishes")
    assert "An audit of" in Path("found.html").read_text("utf-8")


def test_the_audit_exposes_a_screen_that_rules_out_everything(copy, capsys):
    tensors = StoredScreen.read(copy / SCREEN_FILE).tensors
    rewrite(copy, tensors=tensors | {"output.bias": tensors["output.bias"] - 100})
    assert detect(copy, f"{SCREENED} found.jsonl") == 0
    assert "does not suit these texts" in capsys.readouterr().err
    summary = summary_of("found.jsonl")
    assert summary["counterfactuals"] == summary["audit_finds"] > 0
    assert summary["finds_lost"]["low"] < 1 - summary["counterfactuals"] / 400 < summary["finds_lost"]["high"]


def test_a_users_own_column_keeps_its_values(model, rates):
    save_reviews("reviews.csv", TEXTS[:5], scored_by="Ann")
    assert [detect(model, flags) for flags in (f"{SCREENED} on.jsonl", "reviews.csv --output off.jsonl")] == [0, 0]
    assert json_lines("on.jsonl")[0]["input_scored_by"] == json_lines("off.jsonl")[0]["scored_by"] == "Ann"
    assert ("sentence", "Ann") in rates("off.jsonl", "--by", "scored_by")
    frame = cfd.detect(pd.read_csv("reviews.csv"), model=model, language="en", progress=False)
    assert list(frame.columns[-3:]) == ["input_scored_by", "scored_by", "detected_language"]
    assert list(frame["scored_by"]) == [row["scored_by"] for row in json_lines("on.jsonl")]


@pytest.mark.parametrize("began_with", ["--screen", "--no-screen"])
def test_a_resumed_run_keeps_its_choice_and_gives_the_same_bytes(model, monkeypatch, capsys, began_with):
    monkeypatch.setattr(documents, "CHUNK_SIZE", 100)
    flags, original = "reviews.csv --engine auto --language en --output", Detector.detect_documents

    def interrupted(self, chunk, *settings):
        if chunk[0].row == 200:
            raise KeyboardInterrupt
        return original(self, chunk, *settings)

    assert detect(model, f"{flags} unbroken.csv {began_with}") == 0
    with monkeypatch.context() as patch:
        patch.setattr(Detector, "detect_documents", interrupted)
        assert detect(model, f"{flags} found.csv {began_with}") == 130
    assert detect(model, f"{flags} found.csv {'--no-screen' if began_with == '--screen' else '--screen'}") == 2
    assert "with a different screen" in capsys.readouterr().err
    assert detect(model, f"{flags} found.csv") == 0
    assert Path("found.csv").read_bytes() == Path("unbroken.csv").read_bytes()
    assert summary_of("found.csv") == summary_of("unbroken.csv")


def test_the_other_processes_are_told_to_screen_although_their_engine_is_named(model, monkeypatch):
    sent, group, detector = [], processes.Processes(), Detector(model)
    group.count = 2
    monkeypatch.setattr(processes, "_send", lambda message, process: sent.append(message))
    monkeypatch.setattr(processes, "_receive", lambda process: detector.identity() | {"screen": None})
    with pytest.raises(InputError, match="different screen"):
        group.check_models(detector)
    assert sent == [("torch", True)]


def test_an_export_takes_the_screen_along(model, command):
    command("export", "--model", model, "--output", "exported")
    assert Detector("exported").screen


def test_the_command_trains_one_and_says_what_it_keeps(copy, command, refusal):
    (copy / SCREEN_FILE).unlink()
    flags = ("--model", copy, "--engine", "torch", "--language", "en")
    assert "a cut-off needs 50" in refusal("screen", "reviews.csv", *flags, "--sentences", 100)
    assert "topic-cfd export" in refusal("screen", "reviews.csv", "--model", "ready:open")
    assert not Detector(copy).screen
    printed = command("screen", "reviews.csv", *flags, "--sentences", 900).out
    assert printed.startswith("English: in 180 held-out sentences the screen keeps ")
    assert Detector(copy).screen
