from itertools import pairwise

import numpy as np
import pytest
from support.tiny import SENTENCES, corpus, new_model, probabilities
from transformers import AutoModel

from modeling_topic_cfd import Detector
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.inference.decision import Decision
from modeling_topic_cfd.inference.engines.base import length_sorted_batches
from modeling_topic_cfd.inference.windows import reading_windows
from modeling_topic_cfd.tables.documents import CHUNK_CHARACTERS, CHUNK_SIZE, Document, chunked

TEXTS = [*SENTENCES, *corpus(200, seed=3)["text"], "kettle " * 61 + "wish"]  # the last just fills the window


def column(results, name):
    return [result[name] for result in results]


@pytest.mark.parametrize("engine", ["torch", "onnx"])
def test_exact_engines_match_the_model_in_input_order(checkpoint, trained, tokenizer, engine):
    results = Detector(checkpoint, engine=engine).detect(TEXTS)
    output = trained(**tokenizer(TEXTS, padding=True, return_tensors="pt"))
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


def test_long_documents_make_smaller_chunks():
    documents = [Document(row, "x" * (CHUNK_CHARACTERS // 2)) for row in range(5)]
    assert [len(chunk) for chunk in chunked(documents)] == [2, 2, 1]


def test_documents_are_split_unless_told_otherwise(checkpoint):
    detector = Detector(checkpoint, engine="torch")
    texts = ["<br>", f" 😀 {SENTENCES[0]}<br>{SENTENCES[1]}\n"]
    results = detector.detect(texts)
    assert [texts[r["row"]][r["start"] : r["end"]] for r in results] == [f"😀 {SENTENCES[0]}", SENTENCES[1]]
    assert column(results, "label") == ["counterfactual", "not-counterfactual"]
    assert column(detector.detect(texts, split=False), "sentence") == [texts[1].strip()]


@pytest.mark.parametrize("engine", ["torch", "onnx"])
@pytest.mark.parametrize("text", ["kettle " * 62 + "wish", "a,b;" * 400, "kettle" + " " * 2000 + "harp, " * 90 + "a"])
def test_windows_overlap_cover_the_sentence_and_are_not_cut(checkpoint, tokenizer, engine, text):
    (windows,) = reading_windows([text], Detector(checkpoint, engine=engine)._engine, 64)
    assert (windows[0][0], windows[-1][1], len(windows) > 1) == (0, len(text), True)
    assert all(first[0] < second[0] < first[1] for first, second in pairwise(windows))
    assert max(len(tokenizer(text[start:end]).input_ids) for start, end in windows) == 64


def test_a_long_sentence_gets_its_likeliest_window_and_that_windows_spans(encoder, tokenizer, tmp_path):
    new_model(encoder, span_head=True).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    detector = Detector(tmp_path, engine="torch", threshold=0)
    sentence = " ".join(corpus(60)["text"])
    (windows,) = reading_windows([sentence], detector._engine, 64)
    alone = detector.detect([sentence[start:end] for start, end in windows])
    best = max(alone, key=lambda result: result["probability"])
    assert best["row"] > 0
    text = f"Tulip!\n\n{sentence}"
    result = detector.detect(text)[1]
    assert (result["sentence"], result["probability"]) == (sentence, pytest.approx(best["probability"], abs=1e-5))
    span = result["antecedent"]
    assert span["start"] == 8 + windows[best["row"]][0] + best["antecedent"]["start"]
    assert text[span["start"] : span["end"]] == span["text"] == best["antecedent"]["text"]


def test_duplicates_are_computed_once(checkpoint):
    detector, sizes = Detector(checkpoint, engine="torch"), []
    detector._engine.model.backbone.register_forward_hook(lambda *call: sizes.append(len(call[2].last_hidden_state)))
    results = detector.detect(SENTENCES * 50)
    assert (sum(sizes), len(results)) == (4 + 1, 200)  # and the empty text, whose topics stand for none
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
