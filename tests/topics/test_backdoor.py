"""The backdoor adjustment, and the other ways to give the topics a say."""

import json

import pytest
import torch
from support.tiny import SUBJECTS, corpus, new_model, new_trainer, probabilities

from modeling_topic_cfd import Detector, InputError, TopicCausalForSequenceClassification


@pytest.fixture(scope="module")
def adjusted(encoder, tmp_path_factory):
    """Nine in ten of its counterfactuals are about the kitchen, and nine in ten of the others are not."""
    rows = corpus(900).filter(lambda row, at: (row["subject"] == 0) == row["label"] or at % 10 == 0, with_indices=True)
    folder = tmp_path_factory.mktemp("backdoor")
    model = new_model(encoder, backdoor=True)
    trainer = new_trainer(encoder, folder, model, rows, max_steps=10, topic_pretrain_steps=200)
    trainer.train()
    trainer.save_model()
    return folder


@torch.no_grad()
def test_the_prediction_is_the_mean_over_the_stored_mixtures_and_not_over_its_own(adjusted, tokenizer):
    model = TopicCausalForSequenceClassification.from_pretrained(adjusted)
    output = model(**tokenizer("i wish the kettle had a spoon", return_tensors="pt"))
    each = [
        model._label_log_probabilities(model._fused(output.sentence_embedding, mixture[None])) + model.backdoor(mixture)
        for mixture in model.backdoor.mixtures
    ]
    torch.testing.assert_close(output.logits.exp(), torch.stack(each).softmax(-1).mean(0))
    before = probabilities(model, tokenizer)
    model.topic_model.mean.weight.normal_()
    torch.testing.assert_close(probabilities(model, tokenizer), before)


@torch.no_grad()
def test_the_topics_effect_explains_the_planted_subject(adjusted, tokenizer):
    model = TopicCausalForSequenceClassification.from_pretrained(adjusted)
    topics = model(**tokenizer([" ".join(words[:3]) for words in SUBJECTS], return_tensors="pt")).topic_proportions
    kitchen, *others = model.backdoor(topics).diff()[:, 0].tolist()
    assert kitchen > max(others) + 2


def test_only_such_a_checkpoint_needs_the_new_format_and_onnx_agrees(adjusted, checkpoint, tokenizer):
    versions = [json.loads((folder / "config.json").read_text())["format_version"] for folder in (checkpoint, adjusted)]
    assert versions == [1, 2]
    expected = probabilities(TopicCausalForSequenceClassification.from_pretrained(adjusted), tokenizer, ["i wish"])
    (result,) = Detector(adjusted, engine="onnx").detect("i wish")
    assert result["probability"] == pytest.approx(expected[0, 1].item(), abs=1e-4)


def test_clue_words_and_other_texts_join_the_topics_on_request(encoder, tokenizer, tmp_path, write):
    def known_words(**options):
        trainer = new_trainer(encoder, tmp_path, data=corpus().filter(lambda row: row["subject"]), **options)
        trainer.train()
        slots = trainer.model.topic_model.slot_of_token
        return {word for word in ("wish", "kettle", "tulip") if slots[tokenizer.convert_tokens_to_ids(word)] >= 0}

    reviews = write("reviews.csv", "Stars,Text\n" + "5,the kettle and the oven\n" * 9)
    assert known_words(max_steps=1) == {"tulip"}
    assert known_words(max_steps=1, clues_in_topics=True, topic_text_file=reviews) == {"wish", "kettle", "tulip"}


@pytest.mark.parametrize(
    ("options", "message"),
    [({"topic_pretrain_steps": 0}, "needs topics before"), ({"reference_prior": 0.1}, "would both take out")],
)
def test_options_that_would_undo_the_adjustment_are_refused(encoder, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        new_trainer(encoder, tmp_path, new_model(encoder, backdoor=True), **options).train()
