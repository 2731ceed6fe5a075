"""What someone does who knows Trainer, and has not read this package's manual."""

import json
import sys
from unittest import mock

import datasets
import numpy as np
import optuna
import pytest
import torch
from scipy.special import expit
from support.tiny import SENTENCES, corpus, new_model, new_trainer, probabilities
from transformers import AutoModel, AutoTokenizer, Trainer, TrainingArguments, pipeline

from modeling_topic_cfd import CausalTrainer, CausalTrainingArguments, Detector, Explainer, InputError
from modeling_topic_cfd.training.selection import search_objective

EACH_EPOCH = {"eval_strategy": "epoch", "save_strategy": "epoch", "load_best_model_at_end": True}


def test_a_search_returns_the_best_trial(checkpoint, tokenizer, tmp_path):
    args = CausalTrainingArguments(str(tmp_path), max_steps=2, save_strategy="no", warmup_steps=0, optim="sgd")
    data = {"train_dataset": corpus(32), "eval_dataset": corpus(12), "processing_class": tokenizer}
    trainer = CausalTrainer(args=args, model_init=lambda: AutoModel.from_pretrained(checkpoint), **data)
    best = trainer.hyperparameter_search(
        lambda trial: dict.fromkeys(("learning_rate", "head_learning_rate"), trial.suggest_float("rate", 0, 50)),
        n_trials=2,
        sampler=optuna.samplers.GridSampler({"rate": [0.0, 50.0]}),
    )
    assert (best.hyperparameters, best.objective) == ({"rate": 0}, 1)


@pytest.mark.parametrize(
    ("metric", "direction", "has_mcc", "expected"),
    [
        ("mcc", "maximize", True, (0.8, "maximize")),
        ("mcc", "minimize", True, (0.3, "minimize")),
        ("mcc", None, False, (0.3, "minimize")),
        ("eval_f1", None, True, (0.9, "maximize")),
        ("loss", None, True, (0.3, "minimize")),
        (None, None, True, (0.8, "maximize")),
    ],
)
def test_a_searchs_objective_fits_its_direction(metric, direction, has_mcc, expected):
    objective, direction = search_objective(CausalTrainingArguments(metric_for_best_model=metric), direction, has_mcc)
    assert (objective({"eval_loss": 0.3, "eval_mcc": 0.8, "eval_f1": 0.9}), direction) == expected


def test_a_search_without_an_mcc_maximises_the_users_own_metric():
    objective, direction = search_objective(CausalTrainingArguments(), "maximize", has_mcc=False)
    assert (objective({"eval_loss": 0.3, "eval_accuracy": 0.7, "eval_runtime": 5, "epoch": 1}), direction) == (
        0.7,
        "maximize",
    )


@pytest.mark.parametrize("debias", [None, "perturb"])
def test_a_model_that_returns_tuples_trains_alike(encoder, tmp_path, debias):
    def train(**options):
        trainer = new_trainer(encoder, tmp_path, new_model(encoder, **options), corpus(24), max_steps=2, debias=debias)
        trainer.train()
        return trainer.model.config.top_log_odds, trainer.predict(corpus(6)).predictions.tolist()

    assert train(return_dict=False) == train()


def test_a_tie_goes_to_the_lower_loss_also_after_resuming(encoder, tmp_path):
    options = {"eval_dataset": corpus(12, seed=1), "compute_metrics": lambda prediction: {"mcc": 0.5}}
    for start in (None, str(tmp_path / "checkpoint-12")):
        trainer = new_trainer(encoder, tmp_path, trainer_options=options, num_train_epochs=3, **EACH_EPOCH)
        trainer.train(resume_from_checkpoint=start)
        losses = {entry["step"]: entry["eval_loss"] for entry in trainer.state.log_history if "eval_loss" in entry}
        assert trainer.state.best_global_step == min(losses, key=losses.get) > 12
        assert trainer.evaluate()["eval_loss"] == pytest.approx(min(losses.values()))


def test_a_prior_or_threshold_beyond_the_models_reach_is_warned_of(encoder, trained, tokenizer, tmp_path, library_log):
    data = corpus()
    trained.config.class_prior = 0.4
    trainer = new_trainer(encoder, tmp_path, trained, data, max_steps=1)
    trainer.train()
    trainer.save_model()
    positives = [row["text"] for row in data if row["label"]]
    highest = probabilities(trainer.model, tokenizer, positives)[:, 1].max().logit().item()
    for options, is_beyond in (
        ({}, False),
        ({"threshold": expit(highest - 0.02)}, False),
        ({"threshold": expit(highest + 0.02)}, True),
        ({"class_prior": 1e-5}, True),
    ):
        for detect in (
            lambda options: Detector(tmp_path, engine="torch", **options).detect(positives),
            lambda options: pipeline("counterfactual-detection", trainer.model, tokenizer=tokenizer)(
                positives, **options
            ),
        ):
            library_log.clear()
            found = any(result["label"] == "counterfactual" for result in detect(options))
            assert ("will find next to nothing" in library_log.text) == is_beyond == (not found)
    library_log.clear()
    probabilities(AutoModel.from_pretrained(tmp_path, class_prior=1e-9, temperature=0.9), tokenizer)
    assert "will find next to nothing" in library_log.text


@pytest.mark.parametrize("lora_rank", [0, 2])
def test_added_tokens_train_and_later_runs_freeze_the_table_again(encoder, tmp_path, lora_rank):
    model, tokenizer = new_model(encoder), AutoTokenizer.from_pretrained(encoder)
    tokenizer.add_tokens(["zither"])
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    data = datasets.Dataset.from_dict({"text": ["a zither", "i wish a zither"] * 8, "label": [0, 1] * 8})
    for moves in (True, False):
        before = model.get_input_embeddings().weight[-1].clone()
        trainer = new_trainer(encoder, tmp_path, model, data, lora_rank=lora_rank, weight_decay=0, max_steps=3)
        trainer.processing_class = tokenizer
        trainer.train()
        assert torch.equal(model.get_input_embeddings().weight[-1], before) != moves


def test_stock_arguments_say_which_tuned_defaults_they_lack(encoder, tmp_path, caplog):
    CausalTrainer(new_model(encoder), TrainingArguments(str(tmp_path), learning_rate=1e-4, warmup_steps=5))
    assert "defaults (per_device_train_batch_size=8, weight_decay=0.0). CausalTrainingArguments" in caplog.text


@pytest.mark.parametrize("is_new", [True, False])
def test_the_plain_trainer_warns_and_no_unfitted_topic_is_reported(
    encoder, trained, tokenizer, tmp_path, library_log, is_new
):
    data = corpus(16).map(lambda row: tokenizer(row["text"]))
    args = TrainingArguments(str(tmp_path), max_steps=2, use_cpu=True, save_strategy="no")
    trainer = Trainer(new_model(encoder) if is_new else trained, args, train_dataset=data, processing_class=tokenizer)
    trainer.train()
    trainer.save_model()
    assert "no other loop fits its topics" in library_log.text
    topics = [
        Detector(tmp_path, engine="torch").detect(SENTENCES[0])[0]["topic"] is not None,
        Explainer(tmp_path).explain(SENTENCES[0]).topics != [],
        pipeline("counterfactual-detection", str(tmp_path), trust_remote_code=True)(SENTENCES[0])["topics"] != [],
    ]
    assert topics == [not is_new] * 3
    assert ("topics were never fitted" in library_log.text) == is_new


def test_predictions_are_plain_logits_and_spans_have_their_own_name(encoder, span_checkpoint, tmp_path):
    def compute_metrics(prediction):
        logits, labels = prediction
        return {"tutorial": (np.argmax(logits, axis=-1) == labels).sum() / len(logits)}

    model, data = AutoModel.from_pretrained(span_checkpoint), corpus(40, seed=1)
    output = new_trainer(encoder, tmp_path, model, trainer_options={"compute_metrics": compute_metrics}).predict(data)
    assert output.metrics["test_tutorial"] == output.metrics["test_accuracy"] == 1
    logits, _, _ = output
    assert (type(logits), logits.shape, output.span_logits.shape) == (np.ndarray, (40, 2), (40, 18, 4))

    options = {"preprocess_logits_for_metrics": lambda logits, labels: torch.argmax(logits, dim=-1)}
    assert (
        new_trainer(encoder, tmp_path, model, trainer_options=options).predict(data).predictions.tolist()
        == data["label"][:]
    )


def test_the_plain_trainer_gives_a_plain_pair_or_the_logits_if_asked(span_checkpoint, tokenizer, tmp_path):
    model, data = AutoModel.from_pretrained(span_checkpoint), corpus(6).map(lambda row: tokenizer(row["text"]))

    def predictions(**options):
        args = TrainingArguments(str(tmp_path), use_cpu=True)
        return Trainer(model, args, processing_class=tokenizer, **options).predict(data).predictions

    logits, span_logits = pair = predictions()
    assert span_logits.shape == (6, 18, 4)
    with pytest.raises(ValueError, match="inhomogeneous"):
        np.argmax(pair, -1)
    np.testing.assert_array_equal(predictions(preprocess_logits_for_metrics=lambda pair, labels: pair[0]), logits)


@pytest.mark.parametrize(
    ("options", "variable", "name"),
    [
        ({"fsdp": True}, "UNRELATED", "FSDP"),
        ({"deepspeed": "zero3.json"}, "UNRELATED", "DeepSpeed"),
        ({}, "ACCELERATE_USE_FSDP", "FSDP"),
        ({}, "ACCELERATE_USE_DEEPSPEED", "DeepSpeed"),
        ({}, "ACCELERATE_USE_PARALLELISM_CONFIG", "sequence parallelism"),
    ],
)
def test_sharding_is_refused_at_the_start(monkeypatch, options, variable, name):
    monkeypatch.setenv(variable, "true")
    with pytest.raises(InputError, match=f"{name} is not supported"):
        CausalTrainingArguments(**options)


def test_clipping_works_on_a_device_without_foreach_kernels(encoder, tmp_path):
    """Such as Apple's GPU, or the meta device."""
    trainer = new_trainer(encoder, tmp_path)
    trainer.model.to("meta").classifier.bias.grad = torch.ones(2, device="meta")
    assert trainer._clip_grad_norm(trainer.model).is_meta


def test_the_command_writes_no_bar_to_a_log(encoder, tmp_path, command, monkeypatch):
    (tmp_path / "train.json").write_text(json.dumps(corpus(24).remove_columns("subject").to_list()))
    monkeypatch.setattr(sys.modules["datasets.utils.tqdm"], "_hf_datasets_progress_bars_disabled", False)
    flags = f"train --model_name_or_path {encoder} --train_file {tmp_path}/train.json --output_dir {tmp_path}/out"
    flags += " --do_train --max_steps 1 --topic_pretrain_steps 0 --overwrite_output_dir"
    with mock.patch("transformers.utils.logging._tqdm_active", True):
        assert "%|" not in command(*flags.split()).err
        assert "Tokenizing" in command(*flags.split(), "--disable_tqdm", "false").err
