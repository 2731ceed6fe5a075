import datasets
import numpy as np
import pytest
import torch
from support.tiny import (
    SENTENCES,
    assert_same_weights,
    corpus,
    new_model,
    new_trainer,
    probabilities,
    save_encoder,
    without_sampling,
)
from transformers import AutoModel, EarlyStoppingCallback, TrainerCallback, TrainingArguments

from modeling_topic_cfd import CausalTrainer
from modeling_topic_cfd.errors import InputError


class StopAt(TrainerCallback):
    def __init__(self, step):
        self.step = step

    def on_step_end(self, args, state, control, **kwargs):
        if state.global_step == self.step:
            raise KeyboardInterrupt


def test_it_learns_the_task(encoder, trained, tmp_path):
    assert new_trainer(encoder, tmp_path, trained).evaluate(corpus(30, seed=1))["eval_mcc"] == 1


def test_the_log_has_gamma_and_parts_that_add_up(encoder, tmp_path):
    trainer = new_trainer(encoder, tmp_path, logging_steps=1, gamma_warmup_steps=4, gradient_accumulation_steps=2)
    trainer.train()
    logs = [entry for entry in trainer.state.log_history if "loss" in entry]
    gammas = [0, 0.0625, 0.125, 0.1875, 0.25, 0.25, 0.25]
    assert [entry["gamma"] for entry in logs] == gammas[1:]
    for entry, gamma in zip(logs, gammas, strict=False):
        topic = 0.1 * entry["topic_kl"] + entry["topic_reconstruction"] - gamma * entry["topic_deconfounding"]
        assert entry["topic_loss"] == pytest.approx(topic, rel=1e-5)
        assert entry["loss"] == pytest.approx(entry["classification_loss"], rel=1e-5)
        assert entry["total_loss"] == pytest.approx(entry["loss"] + 0.5 * topic, rel=1e-5)
    assert trainer.state.log_history[-1]["train_loss"] == pytest.approx(np.mean([entry["loss"] for entry in logs]))


def test_a_warm_up_longer_than_the_run_warns(encoder, tmp_path, caplog):
    new_trainer(encoder, tmp_path, max_steps=2, gamma_warmup_steps=1000).train()
    assert "gamma never reaches 0.25" in caplog.text


def test_accumulating_4_by_4_matches_a_batch_of_16(tmp_path):
    encoder = save_encoder(tmp_path / "encoder", dropout=0)
    states = []
    for size, steps in ((16, 1), (4, 4)):
        model = without_sampling(new_model(encoder, classifier_dropout=0.0))
        # Plain SGD without clipping, since Adam would hide a wrong scale. The last step is ragged: 4 + 2.
        options = {"optim": "sgd", "max_grad_norm": 0, "learning_rate": 0.1, "topic_pretrain_steps": 0}
        options |= {"per_device_train_batch_size": size, "gradient_accumulation_steps": steps}
        new_trainer(encoder, tmp_path, model, corpus(38), **options).train()
        states.append(model.state_dict())
    assert_same_weights(*states, tolerance=1e-6)
    assert not torch.allclose(states[0]["classifier.bias"], torch.zeros(2))


@pytest.mark.parametrize(("step", "lora_rank"), [(6, 0), (8, 0), (8, 4)])
def test_a_resumed_run_matches_an_unbroken_one(encoder, tmp_path, step, lora_rank):
    options = {"save_strategy": "steps", "save_steps": 2, "num_train_epochs": 3, "lora_rank": lora_rank}
    options["adam_epsilon"] = 1e-5  # Adam would blow rounding errors in zero gradients up to whole steps.
    unbroken = new_trainer(encoder, tmp_path / "unbroken", **options)
    unbroken.train()
    with pytest.raises(KeyboardInterrupt):
        new_trainer(encoder, tmp_path / "broken", trainer_options={"callbacks": [StopAt(step + 1)]}, **options).train()
    resumed = new_trainer(encoder, tmp_path / "broken", **options)
    resumed.train(resume_from_checkpoint=True)
    assert_same_weights(resumed.model.state_dict(), unbroken.model.state_dict(), tolerance=1e-5 if lora_rank else 0)
    assert resumed.model.config.to_dict() == unbroken.model.config.to_dict()


def test_the_prototypes_are_the_class_means(tmp_path, tokenizer):
    encoder, data = save_encoder(tmp_path / "encoder", dropout=0), corpus(16)
    trainer = new_trainer(
        encoder,
        tmp_path,
        data=data,
        learning_rate=0.0,
        per_device_train_batch_size=4,
        **{"gradient_accumulation_steps": 4},
    )
    trainer.train()
    vectors = trainer.model(**tokenizer(list(data["text"]), padding=True, return_tensors="pt")).sentence_embedding
    labels = torch.tensor(data["label"])
    expected = torch.stack([vectors[labels == 0].mean(0), vectors[labels == 1].mean(0)])
    torch.testing.assert_close(trainer.model.intervention.prototypes, expected)
    assert trainer.model.config.train_prior == [10 / 16, 6 / 16]


def test_the_topic_model_is_clipped_apart(encoder, tmp_path):
    trainer = new_trainer(encoder, tmp_path)
    trainer.model.classifier.bias.grad = torch.tensor([0.3, 0.4])
    trainer.model.topic_model.mean.bias.grad = torch.tensor([0.0, 30, 40])
    assert trainer._clip_grad_norm(trainer.model).item() == pytest.approx(0.5)
    assert trainer.model.classifier.bias.grad.tolist() == pytest.approx([0.3, 0.4])
    assert trainer.model.topic_model.mean.bias.grad.tolist() == pytest.approx([0, 0.6, 0.8])


@pytest.mark.parametrize("lora_rank", [0, 4])
def test_early_stopping_keeps_the_best_checkpoint_by_mcc(encoder, tmp_path, lora_rank):
    scores = iter([0.2, 0.9, 0.5, 0.4, 1.0])
    extras = {"eval_dataset": corpus(12, seed=1), "callbacks": [EarlyStoppingCallback(2)]}
    extras["compute_metrics"] = lambda prediction: {"mcc": next(scores)}
    schedule = {"eval_strategy": "epoch", "save_strategy": "epoch", "load_best_model_at_end": True}
    trainer = new_trainer(
        encoder, tmp_path, trainer_options=extras, num_train_epochs=9, lora_rank=lora_rank, **schedule
    )
    trainer.train()
    best = AutoModel.from_pretrained(tmp_path / "checkpoint-12")
    assert trainer.state.epoch == 4
    assert_same_weights(trainer.model.state_dict(), best.state_dict(), tolerance=0)
    assert trainer.model.topic_words() == best.topic_words()
    assert trainer.card_facts.results["validation"]["mcc"] == 0.9


def test_predictions_come_back_in_input_order(encoder, trained, tokenizer, tmp_path):
    data = corpus(50, seed=2).remove_columns("label")
    logits = new_trainer(encoder, tmp_path, trained).predict(data).predictions
    np.testing.assert_allclose(np.exp(logits), probabilities(trained, tokenizer, list(data["text"])), atol=1e-5)


def test_mixed_precision_trains(encoder, tmp_path):
    trainer = new_trainer(encoder, tmp_path, bf16=True, num_train_epochs=8, per_device_train_batch_size=16)
    seen = set()
    layer = trainer.model.backbone.encoder.layer[0].intermediate.dense
    layer.register_forward_hook(lambda module, inputs, output: seen.add(output.dtype))
    trainer.train()
    assert seen == {torch.bfloat16}
    assert trainer.evaluate(corpus(30, seed=1))["eval_mcc"] > 0.9


@pytest.mark.parametrize("lora_rank", [0, 4])
def test_activation_checkpointing_changes_nothing(encoder, tmp_path, lora_rank):
    states = []
    for checkpointing in (False, True):
        trainer = new_trainer(
            encoder, tmp_path, max_steps=3, activation_checkpointing=checkpointing, lora_rank=lora_rank
        )
        trainer.train()
        states.append(trainer.model.state_dict())
    assert_same_weights(*states)


def test_further_training_keeps_the_topics_unless_asked(encoder, trained, tmp_path):
    vocabulary, words = trained.topic_model.slot_of_token.clone(), trained.topic_words(10)
    data = datasets.Dataset.from_dict({"text": ["a kettle", "i wish a kettle"] * 2, "label": [0, 1] * 2})
    new_trainer(encoder, tmp_path, trained, data).train()
    assert torch.equal(trained.topic_model.slot_of_token, vocabulary)
    assert all(set(old) <= set(new) for old, new in zip(words, trained.topic_words(25), strict=True))
    assert trained.config.train_prior == [0.5, 0.5]
    new_trainer(encoder, tmp_path, trained, data, refit_topics=True).train()
    assert trained.topic_model.vocabulary_size == 1


def test_three_classes_of_sentence_pairs(encoder, tmp_path):
    endings = ["i wish", "if only", "and so on"]
    rows = [{"text": row["text"], "text_pair": endings[n % 3], "label": n % 3} for n, row in enumerate(corpus(150))]
    model = new_model(encoder, num_labels=3)
    trainer = new_trainer(encoder, tmp_path, model, datasets.Dataset.from_list(rows[:120]), num_train_epochs=12)
    trainer.train()
    assert trainer.evaluate(datasets.Dataset.from_list(rows[120:]))["eval_f1"] > 0.9


@pytest.mark.parametrize("form", ["list", "tensors", "stream"])
def test_tokenized_data_without_text_gives_topic_words(encoder, tokenizer, tmp_path, form):
    data = corpus().map(lambda row: tokenizer(row["text"]), remove_columns=["text", "subject"])
    data = {"list": list(data), "tensors": data.with_format("torch"), "stream": data.to_iterable_dataset()}[form]
    trainer = new_trainer(encoder, tmp_path, data=data, max_steps=2)
    trainer.train()
    assert "kettle" in {word for words in trainer.model.topic_words(25) for word in words}


def test_stock_arguments_model_init_and_label_smoothing(encoder, tokenizer, tmp_path):
    args = TrainingArguments(str(tmp_path), max_steps=2, label_smoothing_factor=0.1, use_cpu=True, save_strategy="no")
    trainer = CausalTrainer(
        args=args, model_init=lambda: new_model(encoder), train_dataset=corpus(), processing_class=tokenizer
    )
    trainer.train()
    assert trainer.optimizer.param_groups[0]["initial_lr"] == 5e-5
    assert trainer.model.intervention.prototypes.abs().sum() > 0
    assert probabilities(trainer.model, tokenizer).shape == (len(SENTENCES), 2)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"text": ["a", "b"], "label": [1, 1]}, "at least two classes"),
        ({"text": ["a", "b"], "label": [0, 2]}, "the label 2"),
        ({"text": ["a", "b"], "label": ["no", "yes"]}, "the label 'no'"),
        ({"text": ["a", "b"]}, "no `label` column"),
        ({"review": ["a", "b"], "label": [0, 1]}, "needs a `text`"),
    ],
)
def test_unusable_data_is_explained(encoder, tmp_path, columns, message):
    with pytest.raises(InputError, match=message):
        new_trainer(encoder, tmp_path, data=datasets.Dataset.from_dict(columns)).train()


def test_without_an_mcc_the_best_checkpoint_goes_by_loss(encoder, tmp_path):
    options = {"eval_dataset": corpus(12), "preprocess_logits_for_metrics": lambda logits, labels: logits.argmax(-1)}
    trainer = new_trainer(encoder, tmp_path, trainer_options=options, eval_strategy="epoch", save_strategy="epoch")
    trainer.train()
    assert trainer.state.best_metric == min(log["eval_loss"] for log in trainer.state.log_history if "eval_loss" in log)
