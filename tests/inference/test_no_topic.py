"""A sentence with no word of the topic vocabulary has no topic, by every route."""

import json

import pytest
from transformers import pipeline

from modeling_topic_cfd import Detector, Explainer, run_cfd

KNOWN, UNKNOWN = "i wish the kettle had a spoon", "i wish the zeppelin had it"


@pytest.mark.parametrize("engine", ["torch", "onnx"])
def test_in_detection(checkpoint, engine):
    known, unknown = Detector(checkpoint, engine=engine).detect([KNOWN, UNKNOWN])
    assert type(known["topic"]) is int
    assert unknown["topic"] is None


def test_in_an_explanation(checkpoint):
    explainer = Explainer(checkpoint)
    assert [len(explainer.explain(text).topics) for text in (KNOWN, UNKNOWN)] == [3, 0]


@pytest.mark.parametrize("batch_size", [1, 2])
def test_in_the_pipeline(checkpoint, batch_size):
    detect = pipeline("counterfactual-detection", model=str(checkpoint), trust_remote_code=True)
    assert [len(row["topics"]) for row in detect([KNOWN, UNKNOWN], batch_size=batch_size)] == [3, 0]


def test_in_predictions(checkpoint, write, tmp_path):
    texts = write("texts.txt", f"{KNOWN}\n{UNKNOWN}\n")
    run_cfd(model_name_or_path=checkpoint, test_file=texts, do_predict=True, output_dir=tmp_path / "out")
    rows = map(json.loads, (tmp_path / "out" / "predictions.jsonl").read_text().splitlines())
    assert [row["topic"] is None for row in rows] == [False, True]
