"""The shipped files themselves, and the way they are used, with a tiny encoder in XLM-R's place."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
import torch
from huggingface_hub import ModelCard, constants
from safetensors.torch import load_file
from support.tiny import REPOSITORY, SENTENCES, corpus, new_model, new_trainer, span_corpus

from modeling_topic_cfd import Detector, TopicCausalConfig
from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.inference import ready
from modeling_topic_cfd.inference.ready import adapter


def test_the_shipped_weights_are_small_whole_and_in_float16():
    weights = ready.FOLDER / ready.WEIGHTS_FILE
    settings = json.loads((ready.FOLDER / ready.SETTINGS_FILE).read_text("utf-8"))
    assert weights.stat().st_size <= 25_000_000
    assert hashlib.sha256(weights.read_bytes()).hexdigest() == settings["weights_sha256"]
    assert {tensor.dtype for tensor in load_file(weights).values()} == {torch.float16}
    assert settings["format_version"] <= adapter.FORMAT_VERSION
    assert TopicCausalConfig.from_dict(settings["config"]).span_head


def test_the_shipped_card_is_the_repositorys_and_states_the_terms():
    assert (ready.FOLDER / ready.CARD_FILE).read_bytes() == (REPOSITORY / "model_card.md").read_bytes()
    card = ModelCard.load(REPOSITORY / "model_card.md")
    assert (card.data.license, card.data.base_model) == ("cc-by-nc-4.0", "FacebookAI/xlm-roberta-base")
    assert card.data.eval_results


@pytest.fixture(scope="module")
def original(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lora")
    model = new_model(encoder, span_head=True, backbone_name="tests/encoder")
    trainer = new_trainer(encoder, folder, model, span_corpus(), lora_rank=2, num_train_epochs=4, reference_prior=0.1)
    trainer.train()
    trainer.save_model()
    return folder


@pytest.fixture
def hub_copy(encoder, original, tmp_path, monkeypatch):
    """Makes the tiny model the ready detector, and gives the folder that its encoder is "downloaded" from."""
    source, packed = shutil.copytree(encoder, tmp_path / "revision"), tmp_path / "packed"
    monkeypatch.setattr(adapter, "hf_hub_download", lambda name, file, revision=None: (source / file).resolve(True))
    monkeypatch.setattr(ready, "FOLDER", packed)
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    packed.mkdir()
    (packed / ready.CARD_FILE).write_text("The card.")
    adapter.pack(original, 2, packed)
    return source


def test_the_first_use_rebuilds_the_model_and_states_the_terms_and_later_ones_need_nothing(hub_copy, original, caplog):
    state = torch.get_rng_state()
    first = Detector(engine="torch", threshold=0).detect(SENTENCES)
    assert torch.equal(torch.get_rng_state(), state)
    expected = Detector(original, engine="torch", threshold=0).detect(SENTENCES)
    assert first == [row | {"probability": pytest.approx(row["probability"], abs=2e-3)} for row in expected]
    shutil.rmtree(hub_copy)
    assert Detector(engine="torch", threshold=0).detect(SENTENCES) == first
    assert caplog.text.count("non-commercial") == 1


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
    with pytest.raises(InputError, match="tests/encoder, cannot be downloaded"):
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
