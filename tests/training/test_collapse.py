"""A run that comes to give every sentence one class."""

import json
from pathlib import Path

import optuna
import pytest
import torch
from support.tiny import assert_same_weights, corpus, new_model, new_trainer
from transformers import AutoModel, TrainerCallback

from modeling_topic_cfd import CausalTrainer, CausalTrainingArguments, CollapseError
from modeling_topic_cfd.training.collapse import CollapseWatch

PLAIN = {"topic_model": "none", "intervention": False}
WRECKING = "--learning_rate 10 --max_steps 50 --topic_model none --intervention false"


class Biased(TrainerCallback):
    """From the first of these steps to the second, class 0 wins whatever the sentence."""

    def __init__(self, start, end):
        self.shifts = {start: 100, end: -100}

    def on_step_end(self, args, state, control, model, **kwargs):
        with torch.no_grad():
            model.classifier.bias[0] += self.shifts.get(state.global_step, 0)


def biased_trainer(encoder, folder, start, end, **options):
    # Steps of so small a rate leave a trained model as it is.
    options |= {"learning_rate": 1e-9, "head_learning_rate": 1e-9, "per_device_train_batch_size": 2}
    extras = {"callbacks": [Biased(start, end)], "eval_dataset": corpus(12, seed=1)}
    return new_trainer(encoder, folder, AutoModel.from_pretrained(encoder), corpus(100), extras, **options)


def test_too_high_a_rate_is_reported_at_once_and_ends_in_an_error_with_the_model_saved(encoder, tmp_path, caplog):
    trainer = new_trainer(encoder, tmp_path, new_model(encoder, **PLAIN), max_steps=100, learning_rate=0.3)
    with pytest.raises(CollapseError, match=r"collapsed: the model gives .* to all of 96 .* below 0\.3.*\n.*saved in"):
        trainer.train()
    assert "collapsed: at step 50 " in caplog.text
    saved = tmp_path / "collapsed-run"
    assert_same_weights(AutoModel.from_pretrained(saved).state_dict(), trainer.model.state_dict())
    assert "Training collapsed" in (saved / "README.md").read_text()
    assert json.loads((saved / "trainer_state.json").read_text())["global_step"] == 100
    assert trainer.evaluate(corpus(30))["eval_mcc"] == 0


def test_a_good_earlier_checkpoint_is_kept_and_does_not_hide_the_collapse(checkpoint, tmp_path, caplog):
    schedule = {"eval_strategy": "epoch", "save_strategy": "epoch", "load_best_model_at_end": True}
    trainer = biased_trainer(checkpoint, tmp_path, 60, None, **schedule)
    with pytest.raises(CollapseError, match=r"at step 100 .* kept is the best one before that, of step 50\."):
        trainer.train()
    assert "Training has collapsed: at step 100 " in caplog.text
    assert trainer.evaluate()["eval_mcc"] == 1


@pytest.mark.parametrize(
    ("start", "end", "said"),
    [(1, 60, []), (1, 110, ["may have collapsed: at step 100", "150 the model has recovered"])],
    ids=["a slow start", "a recovery"],
)
def test_a_run_that_learns_in_the_end_has_worked(checkpoint, tmp_path, caplog, start, end, said):
    output = biased_trainer(checkpoint, tmp_path, start, end, max_steps=150).train()
    assert "train_collapsed" not in output.metrics
    assert all(words in record.message for words, record in zip(said, caplog.records, strict=True))


def test_a_very_short_run_is_only_warned_of(checkpoint, tmp_path, caplog):
    biased_trainer(checkpoint, tmp_path, 1, None, max_steps=3).train()
    assert "no use yet: it gives 'not-counterfactual' to all" in caplog.text


def test_a_rare_class_under_a_low_prior_raises_no_alarm_and_the_watch_changes_nothing(encoder, tmp_path, monkeypatch):
    rows = corpus(600).filter(lambda row, index: not row["label"] or index < 150, with_indices=True)

    def trained():
        trainer = new_trainer(encoder, tmp_path, new_model(encoder, class_prior=1e-9), rows, max_steps=120)
        trainer.train()
        return trainer.model.state_dict()

    watched = trained()
    monkeypatch.setattr(CollapseWatch, "_check", lambda *arguments: None)
    assert_same_weights(watched, trained(), tolerance=0)


def test_a_search_goes_on_after_a_collapsed_trial(checkpoint, tokenizer, tmp_path):
    args = CausalTrainingArguments(str(tmp_path), max_steps=50, save_strategy="no", per_device_train_batch_size=2)
    data = {"train_dataset": corpus(32), "eval_dataset": corpus(12), "processing_class": tokenizer}
    trainer = CausalTrainer(args=args, model_init=lambda: AutoModel.from_pretrained(checkpoint), **data)
    best = trainer.hyperparameter_search(
        lambda trial: {"learning_rate": trial.suggest_float("rate", 0, 10)},
        n_trials=2,
        sampler=optuna.samplers.GridSampler({"rate": [0.0, 10.0]}),
    )
    assert (best.hyperparameters, trainer.raise_on_collapse) == ({"rate": 0}, True)


@pytest.fixture
def flags(encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus(48).remove_columns("subject").to_csv("data.csv")
    files = "--train_file data.csv --test_file data.csv --output_dir out --save_strategy no"
    return f"train --model_name_or_path {encoder} --do_train --do_predict {files} {WRECKING}".split()


def test_the_command_saves_and_scores_and_then_fails_without_pushing(flags, refusal, command, monkeypatch):
    monkeypatch.setattr(CausalTrainer, "init_hf_repo", lambda trainer: setattr(trainer, "hub_model_id", "a/b"))
    monkeypatch.setattr(CausalTrainer, "push_to_hub", lambda trainer: pytest.fail("pushed"))
    assert "Training collapsed" in refusal(*flags, "--push_to_hub")
    assert json.loads(Path("out/train_results.json").read_text())["train_collapsed"] == 1
    assert json.loads(Path("out/predict_results.json").read_text())["predict_mcc"] == 0
    assert Path("out/model.safetensors").exists() and not Path("out/collapsed-run").exists()
    command("report", "out")
    assert "This run collapsed" in Path("out/report.html").read_text("utf-8")


def test_an_ensemble_trains_every_member_and_names_those_that_collapsed(flags, refusal):
    assert "members 'cls-0', 'cls-1'" in refusal(*flags, "--num_folds", 2, "--eval_strategy", "no")
    assert Path("out/ensemble.json").exists()
