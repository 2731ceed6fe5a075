"""Ignored labels, floats, the names of classes, and new classes for a checkpoint."""

import json
from pathlib import Path

import datasets
import pytest
import torch
from support.tiny import (
    assert_same_weights,
    corpus,
    new_model,
    new_trainer,
    partly_labelled,
    save_encoder,
    without_sampling,
)
from torch.nn import functional
from transformers import AutoModel

from modeling_topic_cfd import InputError
from modeling_topic_cfd.training.classes import with_new_classes

SUBJECTS = ["kitchen", "music & song", "garden"]


def cross_entropy(model, tokenizer, rows, smoothing):
    logits = model(**tokenizer(rows["text"][:], padding=True, return_tensors="pt")).logits
    return functional.cross_entropy(logits, torch.tensor(rows["label"][:]), label_smoothing=smoothing).item()


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_a_steps_loss_is_the_mean_over_its_labels_however_it_is_divided(tokenizer, tmp_path, smoothing):
    encoder, rows, states = save_encoder(tmp_path / "encoder", dropout=0), partly_labelled(16), []
    for size, steps in ((16, 1), (4, 4)):
        model = new_model(encoder, classifier_dropout=0.0, topic_model="none")
        expected = cross_entropy(model, tokenizer, rows, smoothing)
        options = {"optim": "sgd", "max_grad_norm": 0, "learning_rate": 0.1, "warmup_steps": 0, "max_steps": 1}
        options |= {"per_device_train_batch_size": size, "gradient_accumulation_steps": steps}
        options |= {"train_sampling_strategy": "sequential", "label_smoothing_factor": smoothing}
        output = new_trainer(encoder, tmp_path, model, rows, **options).train()
        assert output.training_loss == pytest.approx(expected, rel=1e-5)
        states.append(model.state_dict())
    assert_same_weights(*states, tolerance=1e-6)


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_evaluation_leaves_ignored_labels_out(encoder, tokenizer, tmp_path, smoothing):
    rows, model = partly_labelled(26), new_model(encoder)
    trainer = new_trainer(encoder, tmp_path, model, per_device_eval_batch_size=4, label_smoothing_factor=smoothing)
    found, labelled = trainer.evaluate(rows), trainer.evaluate(rows.filter(lambda row: row["label"] >= 0))
    assert found["eval_loss"] == pytest.approx(cross_entropy(model, tokenizer, rows, smoothing), rel=1e-5)
    for name in ("eval_accuracy", "eval_mcc", "eval_calibration_error"):
        assert found[name] == pytest.approx(labelled[name], abs=1e-5)


@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_a_step_without_labels_still_trains_spans_asks_and_topics(encoder, tmp_path, smoothing):
    marks = {"antecedent": [0, 4], "consequent": None, "asks": [{"start": 0, "end": 4, "kind": None, "form": None}]}
    rows = datasets.Dataset.from_list([row | marks for row in partly_labelled(16)])
    model = without_sampling(new_model(encoder, span_head=True, ask_head=True))
    options = {"per_device_train_batch_size": 4, "train_sampling_strategy": "sequential", "max_steps": 1}
    options |= {"warmup_steps": 0, "weight_decay": 0, "topic_pretrain_steps": 0, "label_smoothing_factor": smoothing}
    heads = {"classifier": model.classifier, "spans": model.span_head, "asks": model.ask_head}
    heads["topics"] = model.topic_model.log_deviation  # which only the topic loss reaches, without sampling
    before = {name: head.weight.clone() for name, head in heads.items()}
    assert new_trainer(encoder, tmp_path, model, rows, **options).train().training_loss == 0
    moved = [name for name, head in heads.items() if (head.weight - before[name]).abs().max() > 0]
    assert moved == ["spans", "asks", "topics"]


@pytest.mark.parametrize("options", [{"label_smoothing_factor": 0.1}, {"debias": "dfl"}])
def test_whole_floats_are_class_numbers_and_other_floats_are_refused(encoder, tmp_path, options):
    floats = corpus(12).cast_column("label", datasets.Value("float32"))
    trainer = new_trainer(encoder, tmp_path, data=floats, max_steps=1, **options)
    trainer.train()
    assert trainer.evaluate(floats)["eval_loss"] == trainer.evaluate(corpus(12))["eval_loss"]
    with pytest.raises(ValueError, match=r"cannot be 0\.7"):
        trainer.evaluate(floats.map(lambda row: {"label": 0.7 * row["label"]}))


def train_on(names, encoder, folder, **options):
    rows = corpus(12).cast_column("label", datasets.ClassLabel(names=names))
    trainer = new_trainer(encoder, folder, new_model(encoder, topic_model="none", **options), rows, max_steps=1)
    trainer.train()
    return trainer


@pytest.mark.parametrize(
    ("names", "options", "expected"),
    [
        (["ham", "spam"], {}, ["ham", "spam"]),
        (["c", "a", "b"], {"num_labels": 3}, ["c", "a", "b"]),
        (["no", "yes"], {}, ["not-counterfactual", "counterfactual"]),
        (["neg", "pos"], {"id2label": {0: "bad", 1: "good"}}, ["bad", "good"]),
    ],
)
def test_a_class_label_column_names_the_classes_of_a_model_without_names(encoder, tmp_path, names, options, expected):
    config = train_on(names, encoder, tmp_path, **options).model.config
    assert (list(config.id2label.values()), list(config.label2id)) == (expected, expected)


@pytest.mark.parametrize(
    ("names", "message"), [(["a", "b", "c"], "num_labels=3"), (["counterfactual", "not-counterfactual"], "one order")]
)
def test_a_class_label_column_that_contradicts_the_model_is_refused(encoder, tmp_path, names, message):
    with pytest.raises(InputError, match=message):
        train_on(names, encoder, tmp_path)


def test_new_classes_keep_the_encoder_and_topics_and_nothing_of_the_old_classes(span_checkpoint):
    old = AutoModel.from_pretrained(span_checkpoint, class_prior=0.1, temperature=2.0)
    before = {name: value.clone() for name, value in old.state_dict().items()}
    new = with_new_classes(old, ["ham", "spam"], keeps_spans=False)
    changed = {name for name, value in new.state_dict().items() if not value.equal(before[name])}
    assert changed == {
        "classifier.weight",
        "classifier.bias",
        "intervention.prototypes",
        "intervention.prototype_weights",
    }
    assert (new.span_head, new.config.class_prior, new.config.temperature) == (None, None, 1)


def test_the_command_gives_a_checkpoint_new_classes_and_scores_each(
    checkpoint, tmp_path, monkeypatch, command, refusal
):
    monkeypatch.chdir(tmp_path)
    corpus(60).map(lambda row: {"kind": SUBJECTS[row["subject"]]}).to_csv("data.csv")
    flags = f"train --model_name_or_path {checkpoint} --train_file data.csv --test_file data.csv --do_predict --do_eval"
    flags += " --label_column_name kind --text_column_names text --output_dir out --max_steps 12 --learning_rate 3e-3"
    assert "add --new_classes" in refusal(*flags.split(), "--do_train")
    assert "needs --do_train" in refusal(*flags.split(), "--new_classes")
    command(*flags.split(), "--do_train", "--new_classes")
    model = AutoModel.from_pretrained("out")
    assert list(model.config.id2label.values()) == sorted(SUBJECTS)
    assert model.topic_model.slot_of_token.equal(AutoModel.from_pretrained(checkpoint).topic_model.slot_of_token)

    scores = json.loads(Path("out/all_results.json").read_text())
    lines = [json.loads(line) for line in Path("out/predictions.jsonl").read_text().splitlines()]
    found = [line["label"] == SUBJECTS[1] for line in lines if line["gold_label"] == SUBJECTS[1]]
    assert scores["predict_class_music-song_recall"] == pytest.approx(sum(found) / len(found))
    assert (scores["predict_class_music-song_samples"], "eval_class_garden_f1" in scores) == (len(found), True)
    command("report", "out")
    assert "Test, class garden" in Path("out/report.html").read_text("utf-8")
