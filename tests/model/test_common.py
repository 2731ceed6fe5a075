"""What Transformers' `ModelTesterMixin` asks of its own models. docs/compatibility.md lists what doesn't apply."""

import copy
import inspect
import io
import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file
from support.tiny import SENTENCES, new_model, save_encoder
from torch.testing import assert_close
from transformers import AutoModel

from modeling_topic_cfd import TopicCausalConfig
from modeling_topic_cfd import TopicCausalForSequenceClassification as Model

VARIANTS = [{"span_head": True}, {"topic_model": "lda", "pooling": "lstm_gru"}, {"topic_model": "none"}]
LABELS = torch.tensor([1, 0, 0, 1])


@pytest.fixture
def batch(tokenizer):
    return dict(tokenizer(SENTENCES, padding=True, return_tensors="pt"))


@pytest.fixture
def model(span_checkpoint):
    return Model.from_pretrained(span_checkpoint)


def embedded(model, batch):
    return {
        "inputs_embeds": model.get_input_embeddings()(batch["input_ids"]),
        "attention_mask": batch["attention_mask"],
    }


# Saving and loading


def test_it_survives_shards_a_state_dict_a_copy_and_a_pickle(model, batch, tmp_path):
    model.save_pretrained(tmp_path, max_shard_size="40KB")
    sharded, loading = Model.from_pretrained(tmp_path, output_loading_info=True)
    assert len(list(tmp_path.glob("model-*.safetensors"))) > 1
    assert not any(loading.values())
    torch.save(model, pickled := io.BytesIO())
    for other in (
        sharded,
        Model.from_pretrained(None, config=model.config, state_dict=model.state_dict()),
        copy.deepcopy(model),
        torch.load(io.BytesIO(pickled.getvalue()), weights_only=False),
    ):
        assert_close(other.state_dict(), model.state_dict(), atol=0, rtol=0)
        # On some processors the rounding depends on how a file aligns the weights, and copies are aligned alike.
        found, expected = (copy.deepcopy(one)(**batch).to_tuple() for one in (other, model))
        assert_close(found, expected, atol=0, rtol=0)


@pytest.mark.parametrize("options", VARIANTS)
def test_every_missing_weight_and_buffer_is_initialised(encoder, options):
    config = new_model(encoder, **options).config
    fresh, loading = Model.from_pretrained(None, config=config, state_dict={}, output_loading_info=True)
    assert loading["missing_keys"] == fresh.state_dict().keys()
    for name, tensor in fresh.state_dict().items():
        assert tensor.abs().max() <= (1e4 if name.endswith("log_frequency") else 2), name
    assert_close(dict(fresh.named_buffers()), dict(new_model(encoder, **options).named_buffers()))


def test_a_missing_weight_leaves_its_neighbours_alone(model, span_checkpoint, tmp_path):
    shutil.copytree(span_checkpoint, tmp_path, dirs_exist_ok=True)
    kept = load_file(span_checkpoint / "model.safetensors")
    del kept["topic_model.log_frequency"], kept["fusion.bias"]
    save_file(kept, tmp_path / "model.safetensors")
    state = Model.from_pretrained(tmp_path).state_dict()
    assert_close({name: state[name] for name in kept}, kept, atol=0, rtol=0)


def test_other_shapes_load_only_when_asked(span_checkpoint, batch):
    with pytest.raises(RuntimeError, match="ignore_mismatched_sizes"):
        Model.from_pretrained(span_checkpoint, num_labels=3)
    model = AutoModel.from_pretrained(span_checkpoint, num_labels=3, ignore_mismatched_sizes=True)
    assert model(**batch).logits.exp().sum(-1).tolist() == pytest.approx([1] * 4)
    assert model.intervention.prototypes.shape == (3, 32)
    assert model.config.label2id == {name: index for index, name in model.config.id2label.items()}
    # The old classes' shares would otherwise be applied to the new ones.
    assert model.config.train_prior is None


@pytest.mark.parametrize("options", VARIANTS)
def test_it_builds_on_the_meta_device_and_hides_no_tensor(encoder, options):
    config = new_model(encoder, **options).config
    with torch.device("meta"):
        model = Model(config)
    assert all(tensor.is_meta for tensor in model.state_dict().values())
    assert not [name for part in model.modules() for name, value in vars(part).items() if torch.is_tensor(value)]
    heads = {name for name, part in model.named_children() if part.state_dict()} - {"backbone"}
    assert heads <= model._keep_in_fp32_modules_strict


@pytest.mark.parametrize("offloaded", ["backbone", "topic_model", "fusion", "intervention"])
def test_a_part_can_be_offloaded_to_disk(model, span_checkpoint, batch, tmp_path, offloaded):
    places = {name: "disk" if name == offloaded else "cpu" for name, _ in model.named_children()}
    split = Model.from_pretrained(span_checkpoint, device_map=places, offload_folder=tmp_path)
    assert next(getattr(split, offloaded).parameters()).is_meta
    assert_close(split(**batch).to_tuple(), model(**batch).to_tuple())


# The configuration


def test_the_configuration_round_trips_and_has_the_encoders_sizes(model):
    config = TopicCausalConfig.from_dict(json.loads(model.config.to_json_string()))
    assert config.to_diff_dict() == model.config.to_diff_dict()
    assert (config.hidden_size, config.num_hidden_layers, config.num_attention_heads) == (32, 2, 2)
    assert config.vocab_size == len(model.get_input_embeddings().weight)
    assert model.config.encoder_config is model.base_model.config
    assert next(iter(inspect.signature(model.forward).parameters)) == model.main_input_name


@pytest.mark.parametrize("problem_type", ["regression", "multi_label_classification"])
def test_other_problem_types_are_refused(span_checkpoint, problem_type):
    with pytest.raises(ValueError, match="one class"):
        Model.from_pretrained(span_checkpoint, problem_type=problem_type)


def test_the_attention_can_be_changed_and_changes_nothing(model, batch):
    assert model.backbone.config._attn_implementation == "sdpa"
    expected = model(**batch).logits
    model.set_attn_implementation("eager")
    output = model(**batch, output_attentions=True)
    assert len(output.attentions) == 2
    assert_close(output.logits, expected, atol=1e-5, rtol=0)


def test_the_configuration_sets_the_outputs_and_a_call_overrides_it(span_checkpoint, batch):
    options = {"output_hidden_states": True, "output_attentions": True, "return_dict": False}
    model = Model.from_pretrained(span_checkpoint, **options)
    as_tuple, output = model(**batch), model(**batch, return_dict=True)
    assert isinstance(as_tuple, tuple)
    assert_close(as_tuple, output[:])
    assert_close(as_tuple[-2:], (output.hidden_states, output.attentions))
    assert torch.equal(output.last_hidden_state, output.hidden_states[-1])
    plain = model(**batch, **dict.fromkeys(options, False) | {"return_dict": True})
    assert list(plain) == ["logits", "span_logits", "topic_proportions", "sentence_embedding", "last_hidden_state"]


# Inputs


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "distilbert", "modernbert", "deberta-v2", "mpnet"])
def test_inputs_embeds_give_what_their_ids_give(kind, batch, tmp_path):
    model = new_model(save_encoder(tmp_path, kind))
    assert_close(model(**embedded(model, batch)).logits, model(**batch).logits)
    model.topic_model.set_vocabulary(range(5, 40), [1] * 35)
    by_vectors, by_ids = model(**embedded(model, batch)), model(**batch)
    assert by_ids.topic_proportions.std(0).min() > 0
    assert_close(by_vectors.topic_proportions, by_ids.topic_proportions, atol=0, rtol=0)
    assert_close(by_vectors.logits, by_ids.logits)


def test_ids_beside_inputs_embeds_go_to_the_topic_model(model, batch):
    halved = model.get_input_embeddings()(batch["input_ids"]) / 2
    both, plain = model(**batch, inputs_embeds=halved), model(**batch)
    assert torch.equal(both.topic_proportions, plain.topic_proportions)
    assert not torch.allclose(both.sentence_embedding, plain.sentence_embedding, atol=1e-3)
    assert model(inputs_embeds=halved).topic_proportions.std(0).max() < 1e-6
    with pytest.raises(ValueError, match="input_ids or inputs_embeds"):
        model()


def test_position_ids_reach_the_encoder_and_move_with_left_padding(model, batch, tokenizer):
    positions, expected = torch.arange(batch["input_ids"].shape[1])[None], model(**batch).sentence_embedding
    assert_close(model(**batch, position_ids=positions).sentence_embedding, expected)
    assert not torch.allclose(model(**batch, position_ids=positions + 3).sentence_embedding, expected, atol=1e-3)
    left = tokenizer(SENTENCES, padding=True, padding_side="left", return_tensors="pt")
    from_mask = (left["attention_mask"].cumsum(1) - 1).clamp(min=0)
    assert_close(model(**left, position_ids=from_mask).sentence_embedding, expected)


def test_what_else_a_tokenizer_returns_is_taken_and_a_misspelling_is_not(model, batch, tokenizer):
    extras = dict.fromkeys(("return_special_tokens_mask", "return_offsets_mapping", "return_length"), True)
    assert model(**tokenizer(SENTENCES, padding=True, return_tensors="pt", **extras)).logits.equal(
        model(**batch).logits
    )
    with pytest.raises(TypeError, match="'label'"):
        model(**batch, label=LABELS)


def test_the_loss_is_the_mean_over_the_labels_that_are_not_ignored(model, batch):
    output = model(**batch, labels=torch.tensor([0.0, -100, -100, 1]))
    assert_close(output.loss, -(output.logits[0, 0] + output.logits[3, 1]) / 2)
    assert model(**batch, labels=torch.full((4,), -100)).loss == 0


@pytest.mark.parametrize(
    ("labels", "message"),
    [([1, 0, 0.5, 1], "cannot be 0.5"), ([1, 0, torch.nan, 1], "nan"), ([[0, 1]] * 4, "one class")],
)
def test_labels_that_are_no_class_numbers_are_refused(model, batch, labels, message):
    with pytest.raises(ValueError, match=message):
        model(**batch, labels=torch.tensor(labels))


@pytest.mark.filterwarnings("ignore:.*deprecated")
@pytest.mark.parametrize("options", [*VARIANTS, {"ask_head": True, "backdoor": True, "pooling": "last3_pooler"}])
def test_dynamic_quantisation_gives_nearly_the_same_answers(encoder, batch, options):
    model = new_model(encoder, **options)
    quantised = torch.ao.quantization.quantize_dynamic(model)
    assert not list(quantised.fusion.parameters())
    assert_close(quantised(**batch).logits, model(**batch).logits, atol=0.05, rtol=0)


@pytest.mark.parametrize("change", [10, -10])
def test_the_embeddings_can_be_resized(model, tmp_path, change):
    size, ids = model.config.vocab_size + change, torch.tensor([[0, 5, 9, 2]])
    expected = model(ids).logits
    model.resize_token_embeddings(size)
    model.save_pretrained(tmp_path)
    model = Model.from_pretrained(tmp_path)
    assert (model.config.vocab_size, model.config.has_new_tokens) == (size, change > 0)
    assert_close(model(ids).logits, expected)
    assert model(torch.tensor([[0, size - 1, 2]])).logits.isfinite().all()


def test_the_positions_cannot_be_resized(model):
    with pytest.raises(NotImplementedError, match="resize_position_embeddings"):
        model.resize_position_embeddings(128)


# Gradients


@pytest.mark.parametrize("reentrant", [None, False, True])
def test_every_weight_gets_a_gradient(model, batch, reentrant):
    if reentrant is not None:
        model.activation_checkpointing_enable({"use_reentrant": reentrant})
    output = model.train()(**batch, labels=LABELS, output_elbo=True)
    (output.loss + output.elbo_terms.sum() + output.span_logits[:, 0].sum()).backward()
    assert [name for name, parameter in model.named_parameters() if parameter.grad is None] == []
    assert model.backbone.encoder.layer[0].gradient_checkpointing == (reentrant is not None)


def test_gradients_reach_hidden_states_attentions_and_frozen_inputs(span_checkpoint, batch):
    model = Model.from_pretrained(span_checkpoint, attn_implementation="eager").requires_grad_(False)
    model.enable_input_require_grads()
    output = model(**batch, output_hidden_states=True, output_attentions=True)
    gradients = torch.autograd.grad(output.logits[:, 1].sum(), [output.hidden_states[0], output.attentions[0]])
    assert all(gradient.any() for gradient in gradients)


def test_it_compiles_as_one_graph(model, batch):
    compiled = torch.compile(model, backend="eager", fullgraph=True)
    with torch.no_grad():
        assert_close(compiled(**batch).logits, model(**batch).logits)
