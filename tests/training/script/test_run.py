"""run_cfd.py, called in this process."""

import json

import pytest
from support.tiny import REPOSITORY, SENTENCES, assert_same_weights, corpus, probabilities
from transformers import AutoModel

from modeling_topic_cfd import CausalTrainer
from modeling_topic_cfd.cli.train import main
from modeling_topic_cfd.training.script.model_source import ModelSource
from modeling_topic_cfd.training.script.run_options import parse_options


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus(48).remove_columns("subject").to_csv("train.csv")
    corpus(21, seed=1).remove_columns("subject").to_json("test.jsonl")
    (tmp_path / "new.txt").write_text("\n".join(SENTENCES))


def train(model, flags=""):
    quick = "--num_train_epochs 2 --topic_pretrain_steps 5 --disable_tqdm true"
    return main(
        f"--model_name_or_path {model} --train_file train.csv --do_train --output_dir out {quick} {flags}".split()
    )


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_a_whole_run_writes_the_model_results_and_ordered_predictions(encoder, tokenizer, tmp_path):
    assert train(encoder, "--do_eval --do_predict --test_file test.jsonl --class_prior 0.1 --num_topics 4") == 0
    out = tmp_path / "out"
    model, texts = AutoModel.from_pretrained(out), [row["text"] for row in read_lines(tmp_path / "test.jsonl")]
    assert (model.config.class_prior, model.config.num_topics) == (pytest.approx([0.9, 0.1]), 4)
    rows = read_lines(out / "predictions.jsonl")
    assert [row["text"] for row in rows] == texts
    assert [row["probability"] for row in rows] == pytest.approx(
        probabilities(model, tokenizer, texts)[:, 1].tolist(), abs=1e-5
    )
    correct = [(row["label"] == "counterfactual") == (index % 3 == 0) for index, row in enumerate(rows)]
    results = {name: json.loads((out / f"{name}_results.json").read_text()) for name in ("train", "eval", "predict")}
    assert results["predict"]["predict_accuracy"] == pytest.approx(sum(correct) / 21)
    assert {"train_runtime", "topic_npmi"} <= results["train"].keys()
    assert "eval_mcc" in results["eval"]
    assert "| test |" in (out / "README.md").read_text()


@pytest.mark.parametrize(("name", "content"), [("a.yaml", "seed: 1\nseed: 2"), ("a.json", '{"seed": 1, "seed": 2}')])
def test_an_option_that_is_given_twice_in_a_file_is_refused(name, content, write, refusal):
    assert "'seed' occurs twice" in refusal("train", write(name, content))


def test_prediction_needs_no_training_file_and_no_labels(checkpoint, tmp_path):
    assert main(f"--model_name_or_path {checkpoint} --test_file new.txt --do_predict --output_dir out".split()) == 0
    labels = [row["label"] for row in read_lines(tmp_path / "out" / "predictions.jsonl")]
    assert labels[:2] == ["counterfactual", "not-counterfactual"]


def test_a_finished_model_is_replaced_only_when_asked(encoder, tmp_path, capsys):
    train(encoder)
    weights = (tmp_path / "out" / "model.safetensors").read_bytes()
    assert train(encoder, "--seed 1") == 2
    assert "--overwrite_output_dir" in capsys.readouterr().err
    assert (tmp_path / "out" / "model.safetensors").read_bytes() == weights
    assert train("out", "--max_steps 1 --overwrite_output_dir") == 0
    assert (tmp_path / "out" / "model.safetensors").read_bytes() != weights
    assert [folder.name for folder in (tmp_path / "out").glob("checkpoint-*")] == ["checkpoint-1"]


def test_the_same_command_carries_an_interrupted_run_on(encoder, tmp_path, monkeypatch, capsys):
    train(encoder, "--output_dir unbroken")
    step = CausalTrainer.training_step

    def interrupted(trainer, *args):
        if trainer.state.global_step == 4:
            raise KeyboardInterrupt
        return step(trainer, *args)

    with monkeypatch.context() as patch:
        patch.setattr(CausalTrainer, "training_step", interrupted)
        assert train(encoder) == 130
    (tmp_path / "out" / "checkpoint-5").mkdir()  # as if killed while saving
    assert train(encoder, "--gamma 0.1") == 2
    assert "whose gamma was different" in capsys.readouterr().err
    assert train(encoder) == 0
    assert "checkpoint-3" in capsys.readouterr().err
    assert_same_weights(*(AutoModel.from_pretrained(name).state_dict() for name in ("out", "unbroken")), tolerance=0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\na b,1\nc d,1\n", "only one class"),
        ("text,label\na b,1\nc d,0\ne f,maybe\n", "maybe"),
        ("", "empty"),
        ("text\na b\nc d\n", "label"),
    ],
)
def test_bad_data_is_reported_before_any_download(content, message, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(ModelSource, "label_names", lambda self: pytest.fail("asked the Hub"))
    (tmp_path / "train.csv").write_text(content)
    assert train("some/encoder") == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--do_train false", "nothing to do"),
        ("--gama 1", "--gama"),
        ("--gamma -1", "gamma must be 0 or more"),
        ("--class_prior 2", "class prior"),
        ("--num_topics 1", "num_topics must be at least 2"),
        ("--model_name_or_path missing/folder/here", "cannot be loaded"),
        ("--do_train false --do_predict --test_file new.txt", "not a trained topic-cfd model"),
        ("--output_dir train.csv", "is a file"),
        ("--resume_from_checkpoint nowhere", "not a complete checkpoint"),
        ("--early_stopping_patience 2", "--do_eval"),
    ],
)
def test_a_mistake_gives_one_line_and_status_2(encoder, flags, message, capsys):
    assert train(encoder, flags) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_a_checkpoints_architecture_cannot_change(checkpoint, capsys):
    assert train(checkpoint, "--intervention false") == 2
    assert "cannot change" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", ("no", "epoch", False)),
        ("--do_eval", ("epoch", "epoch", True)),
        ("--do_eval --eval_steps 20", ("steps", "steps", True)),
        ("--do_eval --eval_strategy steps", ("steps", "steps", True)),
        ("--do_eval --save_steps 20", ("steps", "steps", True)),
        ("--do_eval --save_strategy no", ("epoch", "no", False)),
        ("--eval_strategy epoch --save_steps 20", ("epoch", "steps", False)),
    ],
)
def test_evaluating_and_saving_fall_into_step(flags, expected):
    args = parse_options(f"--model_name_or_path m --do_train {flags}".split()).training
    assert (args.eval_strategy, args.save_strategy, args.load_best_model_at_end) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "run.yaml",
            "model_name_or_path: m\ndo_train: true\nlearning_rate: 2e-5\nsave_strategy: no\nintervention: false",
        ),
        (
            "run.json",
            '{"model_name_or_path": "m", "do_train": true, "learning_rate": 2e-5, "save_strategy": "no", '
            '"intervention": false}',
        ),
    ],
)
def test_options_come_from_a_file_and_flags_override_it(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    options = parse_options([name, "--model_name_or_path", "other"])
    assert (options.training.learning_rate, options.training.save_strategy) == (2e-5, "no")
    assert (options.model.model_name_or_path, options.model.intervention) == ("other", False)


def test_the_papers_recipe_trains(encoder):
    flags = f"--model_name_or_path {encoder} --dataset_name= --train_file train.csv --test_file new.txt --max_steps 3"
    assert main([str(REPOSITORY / "examples/configs/paper.yaml"), *flags.split(), "--output_dir", "out"]) == 0
    assert AutoModel.from_pretrained("out").config.topic_decoder == "relu"


def test_further_training_drops_the_stored_prior_and_keeps_the_datas_terms(checkpoint, tokenizer, tmp_path):
    terms = {"Some corpus": "Non-commercial"}
    for part in (AutoModel.from_pretrained(checkpoint, class_prior=0.02, data_terms=terms), tokenizer):
        part.save_pretrained("start")
    assert train("start", "--do_predict --test_file test.jsonl --dataloader_drop_last") == 0
    assert AutoModel.from_pretrained("out").config.class_prior is None
    assert "trained on Some corpus. Terms: Non-commercial." in (tmp_path / "out" / "README.md").read_text()
    assert len(read_lines(tmp_path / "out" / "predictions.jsonl")) == 21


def test_pushing_without_training_would_rewrite_the_folder_and_is_refused(checkpoint, capsys):
    assert train(checkpoint, "--do_train false --do_eval --push_to_hub") == 2
    assert "export --push-to-hub" in capsys.readouterr().err
