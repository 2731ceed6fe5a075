import json
import shutil
from unittest import mock

import pytest
import torch
from support.tiny import SENTENCES, corpus, new_model, new_trainer, probabilities, save_encoder
from transformers import AutoModel, AutoTokenizer, GPT2Config, pipeline

from modeling_topic_cfd import TopicCausalConfig, TopicCausalForSequenceClassification

ENCODERS = ["bert", "xlm-roberta", "roberta", "distilbert", "modernbert", "electra", "deberta-v2", "mpnet"]
AWKWARD = ["", "the and of it", "kettle " * 5000]


@pytest.mark.parametrize("kind", ENCODERS)
@pytest.mark.parametrize("lora_rank", [0, 2])
def test_every_encoder_trains_reloads_and_ignores_padding(kind, lora_rank, tmp_path, tokenizer):
    trainer = new_trainer(save_encoder(tmp_path / "encoder", kind), tmp_path / "out", max_steps=3, lora_rank=lora_rank)
    trainer.train()
    trainer.save_model()
    shutil.rmtree(tmp_path / "encoder")
    together = probabilities(trainer.model, tokenizer)
    for model in (trainer.model, AutoModel.from_pretrained(tmp_path / "out")):
        alone = torch.cat([probabilities(model, tokenizer, [text]) for text in SENTENCES])
        torch.testing.assert_close(alone, together, atol=1e-6, rtol=0)
    scores = [result["score"] for result in pipeline("text-classification", str(tmp_path / "out"))(AWKWARD)]
    assert all(0.5 <= score <= 1 for score in scores)


def test_the_encoder_keeps_its_pretrained_weights(encoder, tokenizer):
    batch = tokenizer(SENTENCES, padding=True, return_tensors="pt")
    expected = AutoModel.from_pretrained(encoder)(**batch).last_hidden_state[:, 0]
    torch.testing.assert_close(new_model(encoder)(**batch).sentence_embedding, expected)


def test_a_prediction_depends_on_neither_repetition_labels_nor_padding_side(trained, tokenizer):
    batch = tokenizer(SENTENCES, padding=True, return_tensors="pt")
    expected = trained(**batch).logits
    assert torch.equal(trained(**batch, labels=torch.ones(4, dtype=torch.long)).logits, expected)
    assert torch.equal(trained(**batch).logits, expected)
    left = tokenizer(SENTENCES, padding="max_length", max_length=100, padding_side="left", return_tensors="pt")
    # In float32, another batch width rounds differently by an amount that depends on the processor.
    trained.double()
    torch.testing.assert_close(trained(**left).logits, trained(**batch).logits, atol=1e-10, rtol=0)


def test_a_long_text_is_cut_as_the_tokenizer_would_cut_it(trained, tokenizer):
    texts = [" ".join(SENTENCES * 9), SENTENCES[0]]
    cut = tokenizer(texts, padding=True, truncation=True, max_length=64, return_tensors="pt")
    assert torch.equal(trained(**tokenizer(texts, padding=True, return_tensors="pt")).logits, trained(**cut).logits)


def test_prototypes_and_topics_change_the_output(trained, tokenizer):
    def log_odds():
        return probabilities(trained, tokenizer)[:, 1].logit()

    before = log_odds()
    trained.intervention.prototypes.mul_(-3)
    after_prototypes = log_odds()
    # Not by one constant, which is all that an affine head could do.
    assert (after_prototypes - before).std() > 1e-2
    trained.topic_model.mean.bias.data[0] += 20
    assert (log_odds() - after_prototypes).abs().max() > 1e-3


@pytest.mark.parametrize(("topics", "intervention"), [("none", True), ("neural", False), ("none", False)])
def test_each_part_can_be_switched_off(encoder, tokenizer, tmp_path, topics, intervention):
    trainer = new_trainer(encoder, tmp_path, new_model(encoder, topic_model=topics, intervention=intervention))
    trainer.train()
    trainer.save_model()
    model = AutoModel.from_pretrained(tmp_path)
    parts = {name.partition(".")[0] for name in model.state_dict()}
    assert ("topic_model" in parts, "intervention" in parts) == (topics == "neural", intervention)
    torch.testing.assert_close(probabilities(model, tokenizer), probabilities(trainer.model, tokenizer))
    assert len(pipeline("text-classification", str(tmp_path))(SENTENCES, batch_size=3)) == 4


def test_half_precision_leaves_the_heads_in_float32(checkpoint, trained, tokenizer):
    half = AutoModel.from_pretrained(checkpoint, dtype=torch.bfloat16)
    assert (half.backbone.dtype, half.intervention.prototypes.dtype) == (torch.bfloat16, torch.float32)
    seen = corpus()["text"][:]
    expected = probabilities(trained, tokenizer, seen)
    torch.testing.assert_close(probabilities(half, tokenizer, seen), expected, atol=0.01, rtol=0)
    found = probabilities(half, tokenizer)
    # Near the boundary, what rounding costs depends on the trained weights, which differ between processors.
    trained.backbone.bfloat16().float()
    torch.testing.assert_close(found, probabilities(trained, tokenizer), atol=0.03, rtol=0)
    trained.backbone = half.backbone
    torch.testing.assert_close(found, probabilities(trained, tokenizer), atol=0, rtol=0)


def test_attentions_and_hidden_states_come_out(checkpoint, tokenizer):
    model = AutoModel.from_pretrained(checkpoint, attn_implementation="eager")
    output = model(**tokenizer("tulip", return_tensors="pt"), output_attentions=True, output_hidden_states=True)
    assert [layer.shape for layer in output.attentions] == [(1, 2, 3, 3)] * 2
    assert len(output.hidden_states) == 3


def test_added_tokens_survive_saving(trained, checkpoint, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    tokenizer.add_tokens(["zither"])
    trained.resize_token_embeddings(len(tokenizer))
    trained.save_pretrained(tmp_path)
    expected = probabilities(trained, tokenizer, ["a zither"])
    torch.testing.assert_close(probabilities(AutoModel.from_pretrained(tmp_path), tokenizer, ["a zither"]), expected)


def test_a_newer_format_is_refused(checkpoint):
    settings = json.loads((checkpoint / "config.json").read_text())
    with pytest.raises(ValueError, match=r"format version 99.*Upgrade"):
        TopicCausalConfig.from_dict(settings | {"format_version": 99})


def test_mistakes_name_the_right_call(encoder, checkpoint, tmp_path):
    model_class = TopicCausalForSequenceClassification
    with pytest.raises(ValueError, match="from_backbone"):
        model_class.from_pretrained(encoder)
    with pytest.raises(ValueError, match="from_pretrained"):
        model_class.from_backbone(checkpoint)
    with pytest.raises(TypeError, match="num_topic'"):
        model_class.from_backbone(encoder, num_topic=3)
    with pytest.raises(ValueError, match="topic_model must be one of"):
        model_class.from_backbone(encoder, topic_model="magic")
    with pytest.raises(ValueError, match="CausalTrainer"):
        model_class.from_backbone(encoder).topic_words()
    GPT2Config().save_pretrained(tmp_path)
    with pytest.raises(ValueError, match="not a bidirectional text encoder"):
        model_class.from_backbone(tmp_path)


def test_from_backbone_passes_options_to_the_encoder(encoder, tmp_path):
    new = new_model(encoder, attention_probs_dropout_prob=0.0, num_hidden_layers=1, classifier_dropout=0.3)
    new.save_pretrained(tmp_path)
    for model in (new, AutoModel.from_pretrained(tmp_path)):
        (layer,) = model.backbone.encoder.layer
        assert (layer.attention.self.dropout.p, layer.output.dropout.p, model.dropout.p) == (0, 0.1, 0.3)
    changed = AutoModel.from_pretrained(tmp_path, encoder_config={"hidden_dropout_prob": 0.2})
    assert changed.backbone.encoder.layer[0].output.dropout.p == 0.2


def test_loading_and_saving_are_silent_unless_weights_are_missing(encoder, checkpoint, tmp_path, capsys, library_log):
    with mock.patch("transformers.utils.logging._tqdm_active", True):
        new_model(encoder).save_pretrained(tmp_path)
        AutoModel.from_pretrained(checkpoint)
        assert (capsys.readouterr().err, library_log.text) == ("", "")
        AutoModel.from_pretrained(encoder)
        assert "Loading weights" in capsys.readouterr().err
    new_model(encoder, num_hidden_layers=3)
    assert "MISSING" in library_log.text
