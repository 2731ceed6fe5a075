import math
import random

import datasets
import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file
from support.tiny import assert_same_weights, corpus, new_model, new_trainer, probabilities
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from modeling_topic_cfd import CausalTrainingArguments
from modeling_topic_cfd.data.clues import Clues
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.training.debias import backtranslation
from modeling_topic_cfd.training.debias.bias_model import BiasedLoss, BiasModel
from modeling_topic_cfd.training.debias.masking import with_clues_masked
from modeling_topic_cfd.training.debias.perturbation import (
    EDITS,
    edited,
    least_squares_ratio,
    nearest_words,
    ratio_penalty,
)
from modeling_topic_cfd.training.objective import adjusted_cross_entropy, implied_prior


def test_clues_match_whole_words_in_any_case_and_japanese_anywhere(tmp_path):
    (tmp_path / "clues.txt").write_text(
        "\ufeffwish\r\n\r\nwould've\r\nif it\r\nif it had\r\nれば\r\n", encoding="utf-8"
    )
    text = "I WISH, not wishful; If  it had, it would’ve. USBがあれば"
    found = [text[start:end] for start, end in Clues.load(str(tmp_path / "clues.txt")).spans(text)]
    assert found == ["WISH", "If  it had", "would’ve", "れば"]
    assert all(Clues.load(None).spans(text) for text in ("Hätte ich", "I should have", "買えばよかった"))
    with pytest.raises(InputError, match="nowhere"):
        Clues.load("nowhere")


def test_masking_replaces_each_token_of_a_clue(encoder):
    tokenizer = AutoTokenizer.from_pretrained(encoder, mask_token="[UNK]")
    rows = datasets.Dataset.from_dict({"text": ["if only the rake had it", "only if"]})
    masked = with_clues_masked(rows, Clues(["if only"]), tokenizer, 64)["input_ids"][:]
    assert masked == tokenizer(["[UNK] [UNK] the rake had it", "only if"])["input_ids"]


def test_a_share_of_the_clues_is_masked_and_evaluation_only_on_request(encoder, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(encoder, mask_token="[UNK]")
    rows = datasets.Dataset.from_dict({"text": ["i wish"] * 400, "label": [1] * 400})
    masked = with_clues_masked(rows, Clues(["wish"]), tokenizer, 64, share=0.25)["input_ids"][:]
    assert sum(tokenizer.mask_token_id in ids for ids in masked) == pytest.approx(100, abs=25)
    for on_request in (False, True):
        trainer = new_trainer(encoder, tmp_path, debias="mask", mask_evaluation=on_request)
        trainer.processing_class = tokenizer
        assert (tokenizer.mask_token_id in next(iter(trainer.get_eval_dataloader(rows)))["input_ids"]) == on_request


def clue_model():
    """With the clue three sentences in four are counterfactual, and without it one in ten."""
    texts = [f"wish {number}" for number in range(400)] + ["kettle"] * 200 + ["tulip"] * 200
    labels = [1] * 300 + [0] * 100 + [1] * 40 + [0] * 360
    return BiasModel(datasets.Dataset.from_dict({"text": texts}), labels, Clues(["wish"]), 2)


def test_the_bias_model_starts_from_nothing_and_sees_only_clues_or_only_overlap():
    start, end = (clue_model().log_probabilities(torch.tensor([0, 399, 400, 799]), at).exp()[:, 1] for at in (0, 1))
    assert start.tolist() == pytest.approx([0.5] * 4)
    assert end.tolist() == pytest.approx([0.75, 0.75, 0.1, 0.1], abs=0.015)
    pairs = datasets.Dataset.from_dict({"text": ["red hat", "old dog"] * 99, "text_pair": ["hat red", "red hat"] * 99})
    of_pairs = BiasModel(pairs, [1, 0] * 99, Clues(["x"]), 2).log_probabilities(torch.arange(2), 1)
    assert of_pairs.exp()[:, 1].tolist() == pytest.approx([1, 0], abs=0.05)


@pytest.mark.parametrize(
    ("method", "strength", "expected"),
    [
        ("poe", 1, -(math.log(45 / 55) + math.log(10 / 55)) / 2),
        ("dfl", 2, -(0.25**2 * math.log(0.6) + 0.75**2 * math.log(0.4)) / 2),
        ("dfl", 0.5, -(0.25**0.5 * math.log(0.6) + 0.75**0.5 * math.log(0.4)) / 2),
    ],
)
def test_product_of_experts_and_focal_loss(method, strength, expected):
    batch = BiasedLoss(clue_model(), method, strength).terms(torch.tensor([0, 399]), 1)
    loss = adjusted_cross_entropy(torch.tensor([[0.4, 0.6]] * 2).log(), batch | {"labels": torch.tensor([1, 0])})
    assert loss.item() == pytest.approx(expected, abs=0.02)


def test_the_stored_prior_is_the_one_that_the_loss_teaches(encoder, tmp_path):
    labels = torch.tensor([0, 0, 0, 1])
    assert implied_prior({"labels": labels}, 2) == pytest.approx([0.75, 0.25])
    assert implied_prior({"labels": labels, "loss_weight": 1 + 8 * labels}, 2) == pytest.approx([0.25, 0.75])
    offsets = torch.tensor([[0.75, 0.25]] * 4).log()
    assert implied_prior({"labels": labels, "logit_offsets": offsets}, 2) == pytest.approx([0.5, 0.5])
    clueless = corpus().map(lambda row: {"text": "the oven"})
    trainer = new_trainer(encoder, tmp_path, data=clueless, debias="dfl", dfl_focus=2, max_steps=1)
    trainer.train()
    # A third of the sentences have the weight (2/3)², and the others (1/3)².
    assert trainer.model.config.train_prior == pytest.approx([1 / 3, 2 / 3], abs=0.01)


def test_the_perturbation_ratio_and_penalty():
    assert least_squares_ratio(torch.tensor([[1.0, 0], [0, 2]]), torch.tensor([[1.0, 5], [7, 1]])) == pytest.approx(
        3 / 5
    )
    penalty = ratio_penalty(torch.tensor([[0.2, 0.8]]).log(), torch.tensor([[0.5, 0.5]]).log() + 7, 0.5)
    assert penalty.item() == pytest.approx((0.5 * 0.4**2 + 0.5 * 0.1**2) / 2)


def test_each_edit_does_what_it_says():
    found = {edit: {edited("Red hat.", edit, {"red": "blue"}, random.Random(n)) for n in range(20)} for edit in EDITS}
    assert found == {
        "swap": {"hat Red."},
        "delete": {"hat.", "Red ."},
        "insert": {"Red blue hat."},
        "synonym": {"blue hat."},
    }


def test_synonyms_are_nearest_neighbours(tokenizer):
    words, embeddings = ["oven", "kettle", "drum", "harp"], torch.zeros(len(tokenizer), 2)
    embeddings[tokenizer.convert_tokens_to_ids(words)] = torch.tensor([[1, 0.1], [1, 0], [0, 1], [0.1, 1]])
    assert list(nearest_words(words, tokenizer, embeddings).values()) == ["kettle", "oven", "harp", "drum"]


def test_round_trips_of_the_rare_class_are_added_and_cached(tmp_path, monkeypatch):
    loaded = []

    def translator(name, source, target, device, dtype):
        loaded.append(name)
        return lambda texts: [
            text.upper() if target == "de" else text.lower().replace("big", "large") for text in texts
        ]

    monkeypatch.setattr(backtranslation, "_Translator", translator)
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    rows = datasets.Dataset.from_dict({"text": ["a big", "b big", "c big", "d big", "e"], "label": [0, 0, 0, 1, 1]})
    for _ in range(2):
        result = backtranslation.with_round_trips(rows, CausalTrainingArguments(str(tmp_path)))
        assert result.to_list() == [*rows, {"text": "d large", "label": 1}]
    assert loaded == ["Helsinki-NLP/opus-mt-en-de", "Helsinki-NLP/opus-mt-de-en"]


def test_round_trips_follow_the_precision_of_the_run_whatever_is_cached(tmp_path, monkeypatch):
    monkeypatch.setattr(backtranslation, "_Translator", lambda *settings: lambda texts: [settings[-1]])
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    rows = datasets.Dataset.from_dict({"text": ["a", "b", "c"], "label": [0, 0, 1]})
    args = CausalTrainingArguments(str(tmp_path))
    for bf16, dtype in ((False, "auto"), (True, "bfloat16")):
        args.bf16 = bf16
        assert backtranslation.with_round_trips(rows, args)[-1]["text"] == dtype


def test_the_trainer_learns_from_the_round_trips_and_stores_their_prior(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(backtranslation, "_Translator", lambda *_: lambda texts: [f"{text} so" for text in texts])
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    trainer = new_trainer(encoder, tmp_path, debias="backtranslate", num_train_epochs=1)
    assert trainer.train().global_step == (96 + 32) / 16
    assert trainer.model.config.train_prior == [0.5, 0.5]
    assert len(trainer.train_dataset) == 96


def test_japanese_goes_through_no_bible_model_unawares(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(backtranslation, "_Translator", lambda name, *_: lambda texts: [name])
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    assert backtranslation.translated(["oven"], "en", "ja", None, "cpu") == ["Helsinki-NLP/opus-tatoeba-en-ja"]
    assert not caplog.text
    backtranslation.translated(["oven"], "en", "ja", "Helsinki-NLP/opus-mt-en-jap", "cpu")
    assert "trained on Bible text" in caplog.text


def test_a_real_translation_model_is_run_and_a_missing_one_explained(tokenizer, tmp_path):
    sizes = {"d_model": 8, "d_ff": 8, "d_kv": 4, "num_layers": 1, "num_heads": 2}
    model = T5ForConditionalGeneration(T5Config(vocab_size=len(tokenizer), decoder_start_token_id=9, **sizes))
    model.generation_config.suppress_tokens = [0, 1, 2, 3]
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    assert all(backtranslation.translated(["my tulip", "oven"], "en", "de", str(tmp_path), "cpu"))
    with pytest.raises(InputError, match="opus-mt-en-xx cannot be loaded"):
        backtranslation.translated(["oven"], "en", "xx", None, "cpu")


@pytest.mark.parametrize("debias", ["mask", "poe", "dfl", "perturb"])
def test_each_baseline_changes_training_and_resumes_exactly(encoder, tokenizer, tmp_path, debias):
    def train(folder, resume=None, **options):
        trainer = new_trainer(encoder, tmp_path / folder, max_steps=6, save_strategy="steps", save_steps=3, **options)
        trainer.processing_class.mask_token = "[UNK]"
        trainer.train(resume_from_checkpoint=resume)
        assert trainer.train_dataset.column_names == corpus().column_names
        return probabilities(trainer.model, tokenizer)

    assert not torch.allclose(train("plain"), train("whole", debias=debias), atol=1e-4)
    train("resumed", str(tmp_path / "whole" / "checkpoint-3"), debias=debias)
    assert_same_weights(
        *(load_file(tmp_path / name / "checkpoint-6/model.safetensors") for name in ("whole", "resumed"))
    )


def test_a_baseline_needs_the_text(encoder, tokenizer, tmp_path):
    data = corpus().map(lambda row: tokenizer(row["text"]), remove_columns="text")
    with pytest.raises(InputError, match="`text` column"):
        new_trainer(encoder, tmp_path, new_model(encoder), data, debias="poe").train()
