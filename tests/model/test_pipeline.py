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
