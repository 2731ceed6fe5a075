import numpy as np
import pytest
import torch
from support.tiny import corpus, new_model, new_trainer, probabilities
from torch import nn

from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.training.cpu_speedups import fast_dropout_in, gains_from_bfloat16
from modeling_topic_cfd.training.sampler import SimilarLengthSampler


def changed_by_training(encoder, folder, **options):
    before = new_model(encoder).state_dict()
    trainer = new_trainer(encoder, folder, max_steps=4, **options)
    trainer.train()
    after = trainer.model.state_dict()
    assert after.keys() == before.keys()
    assert all(parameter.requires_grad for parameter in trainer.model.parameters())
    return {name: after[name] - before[name] for name in before if not torch.equal(after[name], before[name])}


@pytest.mark.parametrize("lora_rank", [0, 2])
@pytest.mark.parametrize("train_embeddings", [False, True])
def test_word_embeddings_train_only_when_asked(encoder, tmp_path, train_embeddings, lora_rank):
    changed = changed_by_training(encoder, tmp_path, train_embeddings=train_embeddings, lora_rank=lora_rank)
    assert ("backbone.embeddings.word_embeddings.weight" in changed) == train_embeddings


def test_lora_changes_the_encoder_by_low_rank_and_trains_the_heads(encoder, tmp_path):
    changed = changed_by_training(encoder, tmp_path, lora_rank=2)
    ranks = [torch.linalg.matrix_rank(step, atol=1e-6) for name, step in changed.items() if name.startswith("backbone")]
    assert ranks == [2] * 12
    assert "classifier.weight" in changed


@pytest.mark.parametrize(("first", "second"), [(2, 0), (0, 2), (2, 4)])
def test_resuming_with_another_rank_is_refused(encoder, tmp_path, first, second):
    new_trainer(encoder, tmp_path, max_steps=1, save_strategy="steps", lora_rank=first).train()
    with pytest.raises(InputError, match="lora_rank"):
        new_trainer(encoder, tmp_path, max_steps=2, lora_rank=second).train(resume_from_checkpoint=True)


def test_fast_dropout_drops_the_right_share_and_keeps_the_mean():
    torch.manual_seed(0)
    layer, values = nn.Dropout(0.1), torch.ones(100_001, 4, requires_grad=True)
    with fast_dropout_in(layer):
        dropped = layer(values)
        assert not torch.equal(layer(values), dropped)
        assert torch.equal(layer.eval()(values), values)
    # By column, because the four come from different bits of one random number.
    assert (dropped == 0).float().mean(0).tolist() == pytest.approx([0.1] * 4, abs=0.004)
    assert dropped.max().item() == pytest.approx(1 / 0.9, rel=1e-4)
    dropped.sum().backward()
    assert torch.equal(values.grad, dropped)
    assert "forward" not in vars(layer)


def test_the_sampler_gives_every_sentence_once_with_little_padding():
    lengths = np.random.default_rng(0).integers(5, 80, size=4005)
    sampler = SimilarLengthSampler(lengths, sentences_per_step=16, seed=1)
    order = list(sampler)
    assert sorted(order) == list(range(4005))
    longest = lengths[order[:4000]].reshape(-1, 16).max(axis=1)
    assert 16 * longest.sum() < 1.02 * lengths.sum()
    assert abs(np.corrcoef(longest[:-1], longest[1:])[0, 1]) < 0.2
    assert list(sampler) == order
    sampler.set_epoch(1)
    assert list(sampler) != order


@pytest.mark.parametrize("length_gives_label_away", [False, True])
def test_batches_are_grouped_unless_that_would_sort_them_by_class(encoder, tmp_path, length_gives_label_away):
    data = corpus().map(lambda row: {"text": row["text"] + " so" * 20 * row["label"] * length_gives_label_away})
    trainer = new_trainer(encoder, tmp_path, data=data, max_steps=1)
    trainer.train()
    batches = list(trainer.get_train_dataloader())
    assert all(0 < batch["labels"].sum() < 16 for batch in batches)
    assert (sum(not batch["attention_mask"].all() for batch in batches) <= 1) != length_gives_label_away


@pytest.mark.parametrize("lora_rank", [0, 2])
def test_bfloat16_lasts_for_the_run_and_learns_the_same(encoder, tokenizer, tmp_path, monkeypatch, lora_rank):
    monkeypatch.setattr("modeling_topic_cfd.training.trainer.gains_from_bfloat16", lambda width: True)
    found, types = {}, {False: [], True: []}
    for fast in (False, True):
        trainer = new_trainer(encoder, tmp_path, max_steps=4, fast_bf16=fast, lora_rank=lora_rank)
        activation = trainer.model.backbone.encoder.layer[0].intermediate
        activation.register_forward_hook(lambda module, inputs, output, seen=types[fast]: seen.append(output.dtype))
        trainer.train()
        found[fast] = probabilities(trainer.model, tokenizer)
        assert not any("forward" in vars(module) for module in trainer.model.modules())
    # Each run has four steps. Then come the checks of the finished model, and the prediction.
    assert types[True][:4] == [torch.bfloat16] * 4
    assert set(types[False]) == set(types[True][4:]) == {torch.float32}
    torch.testing.assert_close(found[True], found[False], atol=0.02, rtol=0)


@pytest.mark.parametrize(("has_it", "width", "expected"), [(True, 384, True), (False, 384, False), (True, 32, False)])
def test_bfloat16_needs_the_instructions_and_a_wide_encoder(monkeypatch, has_it, width, expected):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": has_it})
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    assert gains_from_bfloat16(width) == expected


def test_lora_from_a_layer_leaves_the_layers_below_it_as_they_were(encoder, tmp_path):
    changed = changed_by_training(encoder, tmp_path, lora_rank=2, lora_from_layer=1)
    assert {name.split(".")[3] for name in changed if name.startswith("backbone.")} == {"1"}
    with pytest.raises(InputError, match="layers go from 0 to 1"):
        new_trainer(encoder, tmp_path, lora_rank=2, lora_from_layer=2).train()
