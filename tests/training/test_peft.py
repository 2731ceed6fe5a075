import pytest
import torch
from peft import IA3Config, LoraConfig, PeftModel, PromptTuningConfig, get_peft_model
from support.tiny import assert_same_weights, corpus, new_model, new_trainer, probabilities
from transformers import AutoModel

from modeling_topic_cfd import InputError

CONFIGS = {
    "lora": lambda: LoraConfig(task_type="SEQ_CLS", target_modules=["query", "value"], lora_dropout=0.1),
    "all-linear": lambda: LoraConfig(target_modules="all-linear", use_dora=True),
    "ia3": lambda: IA3Config(task_type="SEQ_CLS", target_modules=["key", "value"], feedforward_modules=[]),
}


def test_a_forward_pass_is_unchanged(trained, tokenizer):
    expected = probabilities(trained, tokenizer)
    torch.testing.assert_close(probabilities(get_peft_model(trained, CONFIGS["lora"]()), tokenizer), expected)


@pytest.mark.parametrize(("kind", "topics"), [("lora", "neural"), ("all-linear", "neural"), ("ia3", "lda")])
def test_every_head_trains_and_every_way_to_save_gives_the_model(encoder, tokenizer, tmp_path, kind, topics):
    fresh = new_model(encoder, topic_model=topics).state_dict()
    model = get_peft_model(new_model(encoder, topic_model=topics), CONFIGS[kind]())
    trainer = new_trainer(encoder, tmp_path / "whole", model)
    trainer.train()
    trainer.save_model()
    trainer.model.save_pretrained(tmp_path / "adapter")
    expected = probabilities(model, tokenizer)

    whole = AutoModel.from_pretrained(tmp_path / "whole")
    changed = {name for name, tensor in whole.state_dict().items() if not torch.equal(tensor, fresh[name])}
    assert {name for name in fresh if not name.startswith("backbone.")} <= changed
    assert "backbone.encoder.layer.0.attention.self.value.weight" in changed
    assert not any("LayerNorm" in name or "embeddings" in name for name in changed)
    assert all(whole.topic_words())
    adapted = PeftModel.from_pretrained(new_model(encoder, topic_model=topics), tmp_path / "adapter")
    for other in (whole, adapted, model.merge_and_unload()):
        torch.testing.assert_close(probabilities(other, tokenizer), expected, atol=1e-5, rtol=0)


def test_a_run_resumes_and_keeps_its_best_checkpoint(encoder, tokenizer, tmp_path):
    def train(start=None, rank=8):
        scores = iter([0.9, 0.2] if start else [0.1, 0.9, 0.2])
        extras = {"eval_dataset": corpus(12), "compute_metrics": lambda prediction: {"mcc": next(scores)}}
        model = get_peft_model(new_model(encoder), LoraConfig(r=rank, target_modules=["query"]))
        schedule = {"eval_strategy": "epoch", "save_strategy": "epoch", "load_best_model_at_end": True}
        new_trainer(encoder, tmp_path, model, trainer_options=extras, num_train_epochs=3, **schedule).train(start)
        return model

    unbroken = train()
    best = AutoModel.from_pretrained(tmp_path / "checkpoint-12")
    torch.testing.assert_close(probabilities(unbroken, tokenizer), probabilities(best, tokenizer), atol=1e-5, rtol=0)
    assert_same_weights(train(str(tmp_path / "checkpoint-6")).state_dict(), unbroken.state_dict(), tolerance=0)
    with pytest.raises(InputError, match="not trained with this PEFT configuration"):
        train(str(tmp_path / "checkpoint-6"), rank=2)


def test_what_cannot_be_trained_is_refused(encoder, tmp_path):
    with pytest.raises(InputError, match="Leave out lora_rank"):
        new_trainer(encoder, tmp_path, get_peft_model(new_model(encoder), CONFIGS["lora"]()), lora_rank=2)
    wrapped = get_peft_model(new_model(encoder), CONFIGS["lora"]())
    optimizers = (torch.optim.AdamW(wrapped.parameters()), None)
    with pytest.raises(InputError, match="ready-made optimizer"):
        new_trainer(encoder, tmp_path, wrapped, trainer_options={"optimizers": optimizers})
    sizes = {"num_virtual_tokens": 2, "token_dim": 32, "num_layers": 2, "num_attention_heads": 2}
    prompted = get_peft_model(new_model(encoder), PromptTuningConfig(task_type="SEQ_CLS", **sizes))
    with pytest.raises(InputError, match="Prompt learning"):
        new_trainer(encoder, tmp_path, prompted)
    (model := new_model(encoder)).add_adapter(CONFIGS["lora"]())
    with pytest.raises(InputError, match="Use get_peft_model"):
        new_trainer(encoder, tmp_path, model)
