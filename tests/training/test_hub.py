import json
import os
from importlib import import_module

import pytest
from huggingface_hub import ModelCard
from support.fake_hub import fake_hub
from support.processes import TESTS, python_without
from support.tiny import SENTENCES, corpus, probabilities
from transformers import AutoModel

from modeling_topic_cfd.hub import CHECKPOINT_FILES, files_in

PUSH = """
    from pathlib import Path
    import pytest
    from support.tiny import corpus, new_trainer
    from modeling_topic_cfd import Detector, InputError
    from modeling_topic_cfd.commands import export as exporting
    from modeling_topic_cfd.cli.train import main

    encoder = sys.argv[1]
    options = {"push_to_hub": True, "hub_model_id": "tests/trainer", "save_strategy": "epoch"}
    trainer = new_trainer(encoder, "trainer", **options)
    for name in ("predictions.jsonl", "report.html", "tokenized.json", "my_script.py", *sys.argv[2:]):
        Path("trainer", name).write_text("the user's text")
    trainer.train()
    trainer.evaluate(corpus(12, seed=1))
    trainer.push_to_hub(license="mit")
    trainer.model.push_to_hub("tests/model")
    trainer.processing_class.push_to_hub("tests/model")
    flags = f"--model_name_or_path {encoder} --train_file data.csv --test_file data.csv --do_train --do_predict"
    flags += " --max_steps 2 --topic_pretrain_steps 2 --output_dir script --push_to_hub --hub_model_id tests/script"
    assert main(flags.split()) == 0
    pushed, local = (Detector(name, engine="torch").detect("tulip") for name in ("tests/script", "script"))
    assert pushed == local

    from modeling_topic_cfd.cli.main import main as command

    export = "export --model tests/script --push-to-hub tests/exported".split()
    assert [command(export), command(export), command([*export, "--overwrite"])] == [0, 2, 0]

    private = "export --model script --private --overwrite --push-to-hub".split()
    assert [command([*private, name]) for name in ("tests/exported", "tests/private", "tests/private")] == [2, 0, 0]
    with pytest.raises(InputError, match="exists and is public"):
        new_trainer(encoder, "other", **options, hub_private_repo=True)
    with pytest.raises(InputError, match="exists and is public"):
        trainer.push_to_hub(private=True)
    with pytest.raises(ValueError, match="exists and is public"):
        trainer.model.push_to_hub("tests/model", private=True)
    with pytest.raises(ValueError, match="exists and is public"):
        trainer.model.save_pretrained("saved", push_to_hub=True, repo_id="tests/model", private=True)
    resumable = options | {"hub_model_id": "tests/resumable", "hub_strategy": "checkpoint", "num_train_epochs": 1}
    new_trainer(encoder, "resumable", **resumable).train()
    new_trainer(encoder, "other", hub_model_id="tests/private").push_to_hub(private=True)

    # The files of an ONNX model, without the time that converting takes.
    names = ("model.onnx", "tokenizer.json")
    exporting._write = lambda options, folder: [(folder / name).write_text("new") for name in names]
    onnx = "export --model script --format onnx --push-to-hub".split()
    assert [command([*onnx, name]) for name in ("tests/exported", "tests/onnx")] == [2, 0]
"""
LOOKALIKES = ["survey_results.json", "vocab.csv", "churn.model", "model_of_client.safetensors"]
LOAD = """
    import json
    from transformers import AutoModel, pipeline

    def probability(name):
        return pipeline("counterfactual-detection", model=name, trust_remote_code=True)(sys.argv[1])["probability"]

    AutoModel.from_pretrained("tests/model", trust_remote_code=True).save_pretrained("copy")
    print(json.dumps({name: probability(f"tests/{name}") for name in ("model", "trainer", "script", "exported")}))
"""


@pytest.fixture(scope="module")
def pushed(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    corpus(24).remove_columns("subject").to_csv(folder / "data.csv")
    with fake_hub() as hub:
        options = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "dummy", "HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_XET": "1"}
        options |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HOME": str(folder / "home"), "cwd": folder}
        python_without(
            [], PUSH, encoder, *LOOKALIKES, PYTHONPATH=os.pathsep.join(map(str, [TESTS, TESTS.parent])), **options
        )
        loaded = json.loads(python_without(["modeling_topic_cfd"], LOAD, SENTENCES[0], **options))
    return folder, hub, loaded


@pytest.mark.parametrize(
    ("repo", "local"), [("model", "trainer"), ("trainer", "trainer"), ("script", "script"), ("exported", "script")]
)
def test_a_pushed_model_comes_back_without_the_package(pushed, tokenizer, repo, local):
    folder, _, loaded = pushed
    expected = probabilities(AutoModel.from_pretrained(folder / local), tokenizer)[0, 1].item()
    assert loaded[repo] == pytest.approx(expected, abs=1e-5)


def test_pushes_during_training_carry_the_code(pushed):
    first = pushed[1].commits["tests/trainer"][0]
    assert "README.md" not in first
    assert {"model.safetensors", "modeling_topic_causal.py", "topic_model.py", "tokenizer.json"} <= first.keys()


def test_a_pushed_checkpoint_has_what_resuming_needs(pushed):
    files = pushed[1].commits["tests/resumable"][-1]
    assert {f"last-checkpoint/{name}" for name in ("optimizer.pt", "trainer_state.json", "spans.py")} <= files.keys()


def test_the_card_is_pushed_and_users_text_is_not(pushed):
    files = pushed[1].commits["tests/script"][-1]
    assert "split: test" in files["README.md"].decode()
    assert {"predict_results.json", "training_args.json"} <= files.keys()
    seen = pushed[1].sampled["tests/script"] | pushed[1].sampled["tests/trainer"]
    assert not {"predictions.jsonl", "report.html", "tokenized.json", "my_script.py", "training_args.bin"} & seen
    assert not seen.intersection(LOOKALIKES)
    card = ModelCard(pushed[1].commits["tests/trainer"][-1]["README.md"].decode())
    assert (card.data.license, len(card.data.eval_results)) == ("mit", 5)
    assert 'model="tests/trainer"' in card.text


def test_a_refused_push_changes_nothing(pushed):
    folder, hub, _ = pushed
    assert hub.commits["tests/exported"][-1]["tokenizer.json"] == (folder / "script" / "tokenizer.json").read_bytes()
    assert len(hub.commits["tests/exported"]) == 2
    assert [name for name, is_private in hub.private.items() if is_private] == ["tests/private"]


@pytest.mark.parametrize("kind", ["bert", "bertweet", "deberta_v2", "luke", "roberta", "roc_bert", "xlm_roberta"])
def test_a_push_includes_every_file_of_a_tokenizer(kind, tmp_path):
    names = import_module(f"transformers.models.{kind}.tokenization_{kind}").VOCAB_FILES_NAMES.values()
    for name in names:
        (tmp_path / name).touch()
    assert {file.name for file in files_in(tmp_path, CHECKPOINT_FILES)} == set(names)


def test_a_copy_of_a_hub_model_names_its_own_files(pushed):
    assert "--" not in json.dumps(json.loads((pushed[0] / "copy" / "config.json").read_text())["auto_map"])
