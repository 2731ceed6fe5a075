import json
import math

import pytest
import torch
from support.processes import python_without
from support.tiny import corpus, new_model, new_trainer, span_corpus, without_sampling
from transformers import AutoModel

from modeling_topic_cfd import Detector
from modeling_topic_cfd.cli.train import main
from modeling_topic_cfd.training.objective import span_loss
from modeling_topic_cfd.training.tokenization import span_positions

TEXTS = [
    "if only the rake had been a fern or a tulip i would have had it",
    "my drum is on the harp , and so is my tuba and all of it",
    "  i wish the oven had a ladle and a whisk",
]
EXPECTED = [
    [{"text": TEXTS[0][:43], "start": 0, "end": 43}, {"text": "i would have had it", "start": 44, "end": 63}],
    [None, None],
    [{"text": "the oven had a ladle and a whisk", "start": 9, "end": 41}, None],
]


def spans_of(results):
    return [[result["antecedent"], result["consequent"]] for result in results]


def test_the_loss_averages_over_ends_and_sentences_and_skips_the_unlabelled():
    logits = torch.tensor([[1.0, 1, 2], [1, 1, 1]]).log()[:, :, None].expand(2, 3, 4)
    loss = span_loss(logits, torch.tensor([[2, 2, 0, -100], [-100] * 4]))
    assert loss.item() == pytest.approx((2 * math.log(2) + math.log(4)) / 8)


def test_offsets_become_token_positions():
    text, offsets = "if unfit fine too", [(0, 0), (0, 2), (2, 5), (5, 8), (8, 13), (0, 0)]
    assert span_positions(text, offsets, [3, 8], None) == [2, 3, 0, 0]
    assert span_positions(text, offsets, [0, 2], [9, 17]) == [1, 1, 4, -100]
    assert span_positions(text, offsets, [14, 17], [0, 2]) == [-100, -100, 1, 1]
    assert span_positions(text, offsets, None, None) == [-100] * 4


@pytest.mark.parametrize(
    ("label", "positions", "untouched"), [(-100, [1, 2, 0, 0], "classifier"), (1, [-100] * 4, "span_head")]
)
def test_each_head_learns_only_from_its_own_labels(encoder, tokenizer, tmp_path, label, positions, untouched):
    model = without_sampling(new_model(encoder, span_head=True)).train()
    batch = {**tokenizer(TEXTS[:1], return_tensors="pt"), "labels": torch.tensor([label])}
    trainer = new_trainer(encoder, tmp_path, model)
    trainer.compute_loss(model, batch | {"span_positions": torch.tensor([positions])}).backward()
    moved = {name: bool(getattr(model, name).weight.grad.any()) for name in ("classifier", "span_head")}
    assert moved == {name: name != untouched for name in moved}


def test_span_scores_use_the_topics_and_ignore_padding(span_checkpoint, tokenizer):
    model = AutoModel.from_pretrained(span_checkpoint)
    alone = model(**tokenizer(TEXTS[2], return_tensors="pt")).span_logits[0]
    padded = model(**tokenizer(TEXTS, padding=True, padding_side="left", return_tensors="pt")).span_logits[2]
    torch.testing.assert_close(padded[: len(alone)], alone, atol=1e-4, rtol=0)
    assert padded[len(alone) :].max() <= -1e4
    model.topic_model.mean.bias.data[0] += 50
    assert not torch.allclose(model(**tokenizer(TEXTS[2], return_tensors="pt")).span_logits[0], alone, atol=1e-3)


@pytest.mark.parametrize("engine", ["torch", "onnx", "int8"])
def test_every_engine_marks_the_spans_of_counterfactuals(span_checkpoint, engine):
    assert spans_of(Detector(span_checkpoint, engine=engine).detect(TEXTS)) == EXPECTED
    assert Detector(span_checkpoint, engine=engine, threshold=0).detect(TEXTS)[1]["antecedent"]
    assert Detector(span_checkpoint, engine=engine).detect(TEXTS[1])[0]["antecedent"] is None


def test_both_pipelines_work_without_the_package(span_checkpoint):
    code = """
        import json
        from transformers import pipeline

        options, texts = {"model": sys.argv[1], "trust_remote_code": True, "batch_size": 2}, sys.argv[2:]
        tasks = ("counterfactual-detection", "text-classification")
        print(json.dumps([pipeline(task, **options)(texts) for task in tasks]))
    """
    ours, stock = json.loads(python_without(["modeling_topic_cfd"], code, span_checkpoint, *TEXTS))
    assert spans_of(ours) == EXPECTED
    assert [result["label"] for result in stock] == [result["label"] for result in ours]


def test_the_script_scores_and_predicts_spans(span_checkpoint, tmp_path):
    rows = [
        {"text": text, "antecedent": spans[0], "consequent": spans[1]}
        for text, spans in zip(TEXTS, EXPECTED, strict=True)
    ]
    (tmp_path / "test.json").write_text(json.dumps([row | {"label": int(bool(row["antecedent"]))} for row in rows]))
    flags = f"--model_name_or_path {span_checkpoint} --test_file {tmp_path}/test.json --output_dir {tmp_path}"
    assert main([*flags.split(), "--do_predict"]) == 0
    scores = json.loads((tmp_path / "predict_results.json").read_text())
    assert (scores["predict_span_exact_match"], scores["predict_span_f1"], scores["predict_mcc"]) == (1, 1, 1)
    assert spans_of(map(json.loads, (tmp_path / "predictions.jsonl").read_text().splitlines())) == EXPECTED


def test_a_file_with_spans_gives_a_trained_model_a_span_head(checkpoint, tmp_path):
    rows = [
        {"text": row["text"], "label": row["label"], "antecedent": row["text"][7:] if row["label"] else ""}
        for row in corpus(40)
    ]
    (tmp_path / "train.json").write_text(json.dumps(rows))
    flags = f"--model_name_or_path {checkpoint} --train_file {tmp_path}/train.json --do_train --do_eval --max_steps 2"
    assert main([*flags.split(), "--output_dir", str(tmp_path / "out")]) == 0
    assert AutoModel.from_pretrained(tmp_path / "out").span_head.weight.abs().max() < 1
    assert "| validation, span |" in (tmp_path / "out" / "README.md").read_text()


def test_sentences_with_spans_alone_do_not_count_for_the_prior(encoder, tmp_path):
    trainer = new_trainer(encoder, tmp_path, new_model(encoder, span_head=True), span_corpus(), max_steps=1)
    trainer.train()
    assert trainer.model.config.train_prior == pytest.approx([2 / 3, 1 / 3])
