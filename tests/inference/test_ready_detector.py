"""The shipped files themselves, and the way they are used, with a tiny encoder in XLM-R's place."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard, constants
from safetensors.torch import load_file
from support.tiny import SENTENCES, corpus, new_model, new_trainer, probabilities, span_corpus
from transformers import AutoModel, pipeline

from modeling_topic_cfd import Detector, TopicCausalConfig, TopicCausalForSequenceClassification, ready_checkpoint
from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.ready import adapter

TERMS = "ready:tiny, version 3, whose weights are for non-commercial use only (CC-BY-NC-4.0)."


@pytest.mark.parametrize("name", ready.FOLDERS)
def test_the_shipped_weights_are_whole_in_float16_and_under_the_terms_of_their_card(name):
    weights = ready.FOLDERS[name] / ready.WEIGHTS_FILE
    settings = json.loads((ready.FOLDERS[name] / ready.SETTINGS_FILE).read_text("utf-8"))
    assert hashlib.sha256(weights.read_bytes()).hexdigest() == settings["weights_sha256"]
    assert {tensor.dtype for tensor in load_file(weights).values()} == {torch.float16}
    assert settings["format_version"] <= adapter.FORMAT_VERSION
    config = TopicCausalConfig.from_dict(settings["config"])
    assert (config.span_head, config.ask_head) == (name in (ready.DEFAULT, ready.LARGE), name == ready.DEFAULT)
    card = ModelCard.load(ready.FOLDERS[name] / ready.CARD_FILE).data
    assert (config.origin["detector"], config.origin["license"]) == (name, card.license)
    assert card.base_model == settings["encoder"]["name"]
    if config.span_head:
        assert {result.dataset_name for result in card.eval_results} >= {"amcd-en", "semeval2020"}


@pytest.fixture(scope="module")
def original(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lora")
    model = new_model(encoder, span_head=True, backbone_name="tests/encoder", num_hidden_layers=1)  # of its two
    trainer = new_trainer(encoder, folder, model, span_corpus(), lora_rank=2, num_train_epochs=4, reference_prior=0.1)
    trainer.train()
    model.config.origin = {"detector": "ready:tiny", "version": 3, "license": "cc-by-nc-4.0", "commercial": False}
    trainer.save_model()
    return folder


@pytest.fixture
def hub_copy(encoder, original, tmp_path, monkeypatch):
    """Makes the tiny model the ready detector, and gives the folder that its encoder is "downloaded" from."""
    source, packed = shutil.copytree(encoder, tmp_path / "revision"), tmp_path / "packed"
    monkeypatch.setattr(adapter, "hf_hub_download", lambda name, file, revision=None: (source / file).resolve(True))
    monkeypatch.setattr(ready, "FOLDERS", {"ready:tiny": packed})
    monkeypatch.setattr(ready, "DEFAULT", "ready:tiny")
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    packed.mkdir()
    (packed / ready.CARD_FILE).write_text("The card.")
    adapter.pack(original, 2, packed)
    return source


def test_the_first_use_rebuilds_the_model_and_later_ones_need_nothing(hub_copy, original, caplog):
    state = torch.get_rng_state()
    first = Detector(engine="torch", threshold=0).detect(SENTENCES)
    assert torch.equal(torch.get_rng_state(), state)
    expected = Detector(original, engine="torch", threshold=0).detect(SENTENCES)
    assert first == [row | {"probability": pytest.approx(row["probability"], abs=2e-3)} for row in expected]
    shutil.rmtree(hub_copy)
    assert Detector(engine="torch", threshold=0).detect(SENTENCES) == first
    assert caplog.text.count("Setting up") == 1
    assert load_file(ready_checkpoint("ready:tiny") + "/model.safetensors").keys() == (
        load_file(original / "model.safetensors").keys()
    )


@pytest.mark.parametrize(
    "arguments",
    [
        "detect --engine torch --text tulip",
        "detect --engine torch --text tulip --model ready:tiny",
        "explain tulip --model ready:tiny",
        "export --output copy --model ready:tiny",
    ],
)
def test_every_run_names_the_detector_its_version_and_its_terms(hub_copy, command, arguments):
    ready_checkpoint("ready:tiny")
    assert command(*arguments.split()).err.count(TERMS) == 1


def test_the_summary_and_the_report_name_them_also_for_an_exported_copy(hub_copy, command):
    command("export", "--output", "copy")
    for model in ([], ["--model", "copy"]):
        command("detect", "--engine", "torch", "--text", "tulip", "--output", "found.jsonl", "--restart", *model)
        origin = json.loads(Path("found.jsonl.summary.json").read_text())["origin"]
        assert (origin["detector"], origin["version"], origin["commercial"]) == ("ready:tiny", 3, False)
        command("report", "found.jsonl")
        assert TERMS in Path("found.html").read_text("utf-8")


def test_the_name_and_the_folder_open_the_same_model_in_transformers(hub_copy, tokenizer):
    expected = [row["probability"] for row in Detector(engine="torch").detect(SENTENCES)]
    folder = ready_checkpoint("ready:tiny")
    for model in (
        TopicCausalForSequenceClassification.from_pretrained("ready:tiny"),
        AutoModel.from_pretrained(folder),
    ):
        assert probabilities(model, tokenizer)[:, 1].tolist() == pytest.approx(expected, abs=1e-5)
    detect = pipeline("counterfactual-detection", model=folder, trust_remote_code=True)
    assert [row["probability"] for row in detect(SENTENCES)] == pytest.approx(expected, abs=1e-5)


def test_a_wrong_name_or_call_is_answered_with_the_right_one(hub_copy):
    with pytest.raises(InputError, match=r"no ready detector 'ready:huge'\. Choose ready:tiny"):
        Detector("ready:huge")
    with pytest.raises(ValueError, match="from_pretrained"):
        TopicCausalForSequenceClassification.from_backbone("ready:tiny")


def test_a_fine_tuned_detector_keeps_the_terms(hub_copy, command):
    corpus(24).remove_columns("subject").to_csv("train.csv")
    flags = "--model_name_or_path ready:tiny --train_file train.csv --do_train --max_steps 1 --output_dir tuned"
    assert TERMS in command("train", *flags.split()).err
    assert ModelCard.load("tuned/README.md").data.license == "cc-by-nc-4.0"
    printed = command("detect", "--engine", "torch", "--text", "tulip", "--model", "tuned").err
    assert f"fine-tuned from {TERMS}" in printed


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("revision/model.safetensors", "not the file that the detector was trained on"),
        ("revision/tokenizer.json", "not the file that the detector was trained on"),
        ("packed/detector.safetensors", "damaged"),
    ],
)
def test_a_changed_file_is_refused_and_nothing_is_cached(hub_copy, file, message):
    content = Path(file).read_bytes()
    Path(file).write_bytes(content + b" ")
    with pytest.raises(InputError, match=message):
        Detector(engine="torch")
    Path(file).write_bytes(content)
    assert Detector(engine="torch").detect("tulip")


def test_a_failed_download_and_a_newer_format_are_explained(hub_copy):
    shutil.rmtree(hub_copy)
    with pytest.raises(InputError, match="tests/encoder cannot be downloaded"):
        Detector()
    settings = Path("packed/detector.json")
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"format_version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        Detector()


def test_a_fully_fine_tuned_model_cannot_be_packed(hub_copy, checkpoint, tmp_path):
    with pytest.raises(InputError, match="more than an update of rank 2"):
        adapter.pack(checkpoint, 2, tmp_path)


def test_the_export_is_a_checkpoint_that_can_be_trained_further(hub_copy):
    assert main(["export", "--output", "mine"]) == 0
    names = {file.name for file in Path("mine").iterdir()}
    assert {"README.md", "modeling_topic_causal.py", "spans.py", "tokenizer.json"} <= names
    assert Detector("mine", engine="torch").detect(SENTENCES) == Detector(engine="torch").detect(SENTENCES)
    corpus(24).remove_columns("subject").to_csv("train.csv")
    flags = "--model_name_or_path mine --train_file train.csv --do_train --max_steps 1 --output_dir tuned"
    assert main(["train", *flags.split()]) == 0
    assert Detector("tuned", engine="torch", threshold=0).detect(SENTENCES)[0]["antecedent"]
