import pytest
from support.tiny import SENTENCES, probabilities
from transformers import AutoModel, pipeline


@pytest.fixture(scope="module")
def detect(checkpoint):
    return pipeline("counterfactual-detection", model=str(checkpoint), trust_remote_code=True)


def test_it_gives_labels_probabilities_and_topics(detect, trained, tokenizer):
    results = detect(SENTENCES, batch_size=3)
    assert [result["probability"] for result in results] == pytest.approx(
        probabilities(trained, tokenizer)[:, 1].tolist(), abs=1e-5
    )
    assert [result["label"] for result in results[:2]] == ["counterfactual", "not-counterfactual"]
    theta = trained(**tokenizer(SENTENCES[1], return_tensors="pt")).topic_proportions[0]
    leading = results[1]["topics"][0]
    assert (leading["topic"], leading["words"]) == (theta.argmax(), trained.topic_words(5)[theta.argmax()])


def test_a_list_is_batched_by_length_and_keeps_its_order(span_checkpoint):
    detect = pipeline("counterfactual-detection", model=str(span_checkpoint), trust_remote_code=True)
    texts, shapes = [*SENTENCES, " ".join(SENTENCES * 3), {"text": "tulip", "text_pair": "fern"}] * 20, []
    alone = list(map(detect, texts[:6])) * 20
    detect.model.register_forward_hook(lambda model, inputs, output: shapes.append(output.span_logits.shape[:2]))
    for found, expected in zip(detect(texts), alone, strict=True):
        assert found["probability"] == pytest.approx(expected["probability"], abs=1e-5)
        assert (found["antecedent"], found["consequent"]) == (expected["antecedent"], expected["consequent"])
    assert shapes == [(16, 64), (4, 64), (40, 21), (40, 10), (20, 3)]
    shapes.clear()
    detect(texts[:3], batch_size=1)
    assert ([rows for rows, _ in shapes], detect([])) == ([1, 1, 1], [])


def test_a_threshold_decides_the_label(detect):
    assert detect(SENTENCES[1], threshold=0)["label"] == "counterfactual"
    with pytest.raises(ValueError, match="between 0 and 1"):
        detect(SENTENCES[1], threshold=50)


def test_a_prior_at_call_replaces_the_stored_one(checkpoint, tokenizer):
    expected = probabilities(AutoModel.from_pretrained(checkpoint, class_prior=0.02), tokenizer)[0, 1].item()
    options = {"trust_remote_code": True, "model_kwargs": {"class_prior": "uniform"}}
    detect = pipeline("counterfactual-detection", model=str(checkpoint), **options)
    assert detect.model.config.class_prior == "uniform"
    assert detect(SENTENCES[0], class_prior=0.02)["probability"] == pytest.approx(expected, abs=1e-5)


def test_top_k_gives_a_result_for_each_label(detect):
    best, (first, second) = detect(SENTENCES[1]), detect(SENTENCES[1], top_k=None)
    assert first == best
    assert (second["label"], second["score"]) == ("counterfactual", pytest.approx(1 - best["score"], abs=1e-6))
    assert detect(SENTENCES[1:2], top_k=1, threshold=0) == [[second]]


def test_it_takes_the_tokenizers_options(span_checkpoint):
    detect = pipeline("counterfactual-detection", model=str(span_checkpoint), trust_remote_code=True, threshold=0)
    long = " ".join(SENTENCES * 9)
    assert detect(long, truncation=True, padding=True, max_length=999) == detect(long, truncation=False) == detect(long)
    assert detect(SENTENCES[0], truncation=True, max_length=6) == detect("i wish the kettle")
    with pytest.raises(TypeError, match="no option 'treshold'"):
        detect(long, treshold=0.5)


def test_it_takes_a_model_object_and_saves_it(detect, trained, tokenizer, tmp_path):
    from_object = pipeline("counterfactual-detection", model=trained, tokenizer=tokenizer)
    from_object.save_pretrained(tmp_path)
    saved = pipeline(model=str(tmp_path), trust_remote_code=True)
    assert from_object(SENTENCES) == saved(SENTENCES) == detect(SENTENCES)


def test_it_has_no_default_model(trained):
    with pytest.raises((KeyError, ValueError), match="default"):
        pipeline("counterfactual-detection")


def test_feature_extraction_with_the_backbone_gives_the_token_vectors(trained, tokenizer):
    extract = pipeline("feature-extraction", model=trained.backbone, tokenizer=tokenizer)
    expected = trained(**tokenizer(SENTENCES[0], return_tensors="pt")).last_hidden_state
    assert extract(SENTENCES[0], return_tensors=True).equal(expected)
