import numpy as np
import pytest
from support.tiny import SENTENCES, corpus, probabilities
from transformers import AutoModel

from modeling_topic_cfd import Detector
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.inference.batching import length_sorted_batches
from modeling_topic_cfd.inference.decision import Decision
from modeling_topic_cfd.inference.detector import CHUNK_SIZE

TEXTS = [*SENTENCES, *corpus(200, seed=3)["text"], "kettle " * 5000 + "wish"]


def column(results, name):
    return [result[name] for result in results]


@pytest.mark.parametrize("engine", ["torch", "onnx"])
def test_exact_engines_match_the_model_in_input_order(checkpoint, trained, tokenizer, engine):
    results = Detector(checkpoint, engine=engine).detect(TEXTS)
    output = trained(**tokenizer(TEXTS, padding=True, truncation=True, max_length=64, return_tensors="pt"))
    assert (column(results, "row"), column(results, "sentence")) == (list(range(len(TEXTS))), TEXTS)
    assert column(results, "probability") == pytest.approx(output.logits.softmax(-1)[:, 1].tolist(), abs=1e-5)
    assert column(results, "topic") == output.topic_proportions.argmax(1).tolist()


@pytest.mark.parametrize("threshold", [None, 0.1, 0.9])
def test_int8_keeps_the_labels_and_is_exact_near_the_threshold(checkpoint, threshold):
    exact, int8 = (Detector(checkpoint, engine=name, threshold=threshold).detect(TEXTS) for name in ("onnx", "int8"))
    assert column(int8, "label") == column(exact, "label")
    assert column(int8, "topic") == column(exact, "topic")
    assert column(int8, "probability") != pytest.approx(column(exact, "probability"), abs=1e-6)
    boundary = exact[0]["probability"]
    close = Detector(checkpoint, engine="int8", threshold=boundary).detect(TEXTS)
    assert close[0]["probability"] == pytest.approx(boundary, abs=1e-6)


def test_int8_results_depend_only_on_their_own_chunk(checkpoint):
    detector = Detector(checkpoint, engine="int8")
    first_chunk = (TEXTS * 11)[:CHUNK_SIZE]
    later = list(corpus(40, seed=9)["text"])
    together = column(detector.detect(first_chunk + later), "probability")
    assert together == column(detector.detect(first_chunk) + detector.detect(later), "probability")


def test_duplicates_are_computed_once(checkpoint):
    detector, sizes = Detector(checkpoint, engine="torch"), []
    detector._engine.model.backbone.register_forward_hook(lambda *call: sizes.append(len(call[2].last_hidden_state)))
    results = detector.detect(SENTENCES * 50)
    assert (sum(sizes), len(results)) == (4, 200)
    assert results[197] == results[1] | {"row": 197}


def test_offsets_blanks_and_broken_characters(checkpoint):
    texts = ["  tulip \n", " ", "kettle \ud83d", ""]
    results = Detector(checkpoint, engine="onnx").detect(iter(texts))
    assert [(r["row"], r["start"], r["end"]) for r in results] == [(0, 2, 7), (2, 0, 8)]
    assert all(texts[r["row"]][r["start"] : r["end"]] == r["sentence"] for r in results)


def test_one_text_no_text_and_no_text_at_all(checkpoint):
    detector = Detector(checkpoint, engine="torch")
    assert (len(detector.detect("the kettle")), detector.detect([])) == (1, [])
    with pytest.raises(InputError, match="Row 1 is nan"):
        detector.detect(["a", float("nan")])
    with pytest.raises(InputError, match="not a dict"):
        detector.detect({"text": "a"})


def test_a_prior_replaces_the_checkpoints_own(checkpoint, tokenizer, tmp_path):
    AutoModel.from_pretrained(checkpoint, class_prior="uniform").save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    expected = probabilities(AutoModel.from_pretrained(checkpoint, class_prior=0.02), tokenizer)[:, 1].tolist()
    for folder in (checkpoint, tmp_path):
        results = Detector(folder, engine="torch", class_prior=0.02).detect(SENTENCES)
        assert column(results, "probability") == pytest.approx(expected, abs=1e-5)


def test_thresholds_of_0_and_1(checkpoint):
    labels = [column(Detector(checkpoint, engine="int8", threshold=p).detect(SENTENCES), "label") for p in (0, 1)]
    assert labels == [["counterfactual"] * 4, ["not-counterfactual"] * 4]


def test_half_precision_falls_back_when_it_overflows(checkpoint):
    detector = Detector(checkpoint, engine="torch")
    exact = column(detector.detect(SENTENCES), "probability")
    detector._engine.half_precision = True
    half = column(detector.detect(SENTENCES), "probability")
    assert half != exact
    assert half == pytest.approx(exact, abs=0.01)
    detector._engine.model.backbone.encoder.layer[0].output.dense.weight.data *= 1e6
    assert np.isfinite(column(detector.detect(SENTENCES), "probability")).all()


def test_margins_are_distances_in_log_odds():
    assert Decision().margins(np.log([[0.1, 0.6, 0.3]])) == pytest.approx([np.log(2)])
    assert Decision(threshold=0.2).margins(np.log([[0.5, 0.5]])) == pytest.approx([np.log(4)])


def test_batches_keep_the_budget_and_pad_little():
    lengths = np.array([*np.random.default_rng(0).integers(3, 90, size=2000), 700])
    batches = list(length_sorted_batches(lengths.tolist(), token_budget=512))
    assert sorted(index for batch in batches for index in batch) == list(range(2001))
    padded = [len(batch) * lengths[batch].max() for batch in batches]
    assert (max(padded[:-1]) <= 512, padded[-1]) == (True, 700)
    assert sum(padded) < 1.02 * lengths.sum()
