import math
import random

import datasets
import numpy as np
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
from modeling_topic_cfd.training.debias.bias_model import bias_probabilities, debiased_focal_loss, product_of_experts
from modeling_topic_cfd.training.debias.masking import with_clues_masked
from modeling_topic_cfd.training.debias.perturbation import (
    EDITS,
    edited,
    least_squares_ratio,
    nearest_words,
    ratio_penalty,
)
from modeling_topic_cfd.training.objective import adjusted_cross_entropy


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


def test_the_bias_model_sees_only_clues_or_only_overlap():
    texts = [f"wish {number}" for number in range(400)] + ["kettle"] * 200 + ["tulip"] * 200
    labels = np.array([1] * 300 + [0] * 100 + [1] * 40 + [0] * 360)
    bias = bias_probabilities(datasets.Dataset.from_dict({"text": texts}), labels, Clues(["wish"]), 2)
    assert bias[[0, 399, 400, 799], 1] == pytest.approx([0.75, 0.75, 0.1, 0.1], abs=0.01)
    pairs = datasets.Dataset.from_dict({"text": ["red hat", "old dog"] * 99, "text_pair": ["hat red", "red hat"] * 99})
    assert bias_probabilities(pairs, np.array([1, 0] * 99), Clues(["x"]), 2)[:2, 1] == pytest.approx([1, 0], abs=0.05)


def test_product_of_experts_and_focal_loss():
    main, bias, labels = torch.tensor([[0.4, 0.6], [0.4, 0.6]]).log(), np.array([[0.2, 0.8]] * 2), np.array([1, 0])

    def loss(columns):
        return adjusted_cross_entropy(
            main, {name: torch.tensor(x) for name, x in (columns | {"labels": labels}).items()}
        )

    assert loss(product_of_experts(bias)).item() == pytest.approx(-(math.log(48 / 56) + math.log(8 / 56)) / 2)
    assert loss(debiased_focal_loss(bias, labels)).item() == pytest.approx(
        -(0.04 * math.log(0.6) + 0.64 * math.log(0.4)) / 2
    )


def test_the_perturbation_ratio_and_penalty():
    assert least_squares_ratio(torch.tensor([[1.0, 0], [0, 2]]), torch.tensor([[1.0, 5], [7, 1]])) == pytest.approx(
        3 / 5
    )
    # Centred, the rows differ from half the originals by ±0.5 and ±2.
    penalty = ratio_penalty(torch.tensor([[0.0, 4], [0, 4]]), torch.tensor([[7.0, 10], [1, -1]]), 0.5)
    assert penalty.item() == pytest.approx((0.5 * 0.5**2 + (2 - 0.5)) / 2)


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

    def translator(name, source, target, device):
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
