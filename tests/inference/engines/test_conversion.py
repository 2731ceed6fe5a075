import importlib.metadata
import json
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import onnxruntime
import pytest
from huggingface_hub import constants
from support.processes import python_without, run
from support.tiny import SENTENCES, new_model, probabilities, save_encoder

from modeling_topic_cfd import Detector
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.inference.checkpoint import Checkpoint
from modeling_topic_cfd.inference.engines import conversion, timing
from modeling_topic_cfd.inference.engines.choice import cached_conversion
from modeling_topic_cfd.inference.engines.fidelity import Verdict, judge_exact, judge_int8
from modeling_topic_cfd.inference.engines.onnx_engine import OnnxEngine
from modeling_topic_cfd.model.ensemble_file import write_ensemble


@pytest.fixture
def copy(checkpoint, tmp_path):
    return shutil.copytree(checkpoint, tmp_path / "copy")


@pytest.fixture
def pretend(checkpoint, monkeypatch):
    """Conversions then take the shared checkpoint's graphs, and give the verdicts in `pretend.verdicts`."""
    real = cached_conversion(Checkpoint.open(checkpoint)).folder

    def convert(source, folder):
        convert.calls += 1
        shutil.copytree(real, folder, dirs_exist_ok=True)
        return convert.verdicts

    convert.calls, convert.verdicts = 0, {"onnx": Verdict(), "int8": Verdict(margin=1)}
    monkeypatch.setattr(conversion, "convert", convert)
    speeds = {"int8": 3, "onnx": 2, "torch": 1}
    monkeypatch.setattr(timing, "processor", lambda: "one on which int8 is fastest")
    monkeypatch.setattr(timing, "measure_speeds", lambda engines: {name: speeds[name] for name in engines})
    return convert


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("xlm-roberta", {"num_labels": 3}),
        ("distilbert", {"topic_model": "none", "intervention": False}),
        ("modernbert", {}),
    ],
)
def test_other_encoders_and_heads_convert_exactly(kind, options, tokenizer, tmp_path):
    model = new_model(save_encoder(tmp_path / "encoder", kind), **options)
    model.classifier.weight.data *= 30
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "model")
    expected = probabilities(model, tokenizer)
    expected = expected[:, 1] if expected.shape[1] == 2 else expected.max(1).values
    found = [result["probability"] for result in Detector(tmp_path / "model", engine="onnx").detect(SENTENCES)]
    assert found == pytest.approx(expected.tolist(), abs=1e-5)


def test_the_last_layer_is_computed_for_the_first_token_only(checkpoint):
    folder = cached_conversion(Checkpoint.open(checkpoint)).folder
    model = onnx.load(folder / "model.onnx")
    model.graph.output.extend(onnx.ValueInfoProto(name=n.output[0]) for n in model.graph.node if n.op_type == "Gelu")
    session = onnxruntime.InferenceSession(model.SerializeToString())
    outputs = session.run(None, {wanted.name: np.ones((3, 7), np.int64) for wanted in session.get_inputs()})
    assert [output.shape for output in outputs[2:4]] == [(3, 7, 64), (3, 1, 64)]


def test_two_processes_starting_together_convert_once(copy, tmp_path):
    command = [sys.executable, "-m", "modeling_topic_cfd", "detect", "--model", copy, "--text", SENTENCES[0]]
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda _: run(command, HF_ASSETS_CACHE=str(tmp_path / "cache")), range(2))
    assert (first.stderr + second.stderr).count("Converting") == 1
    assert json.loads(first.stdout) == json.loads(second.stdout)


def test_a_changed_checkpoint_or_damaged_cache_is_converted_again(copy, pretend):
    first = cached_conversion(Checkpoint.open(copy))
    (copy / "predict_results.json").write_text("{}")
    assert (cached_conversion(Checkpoint.open(copy)), pretend.calls) == (first, 1)
    weights = bytearray((copy / "model.safetensors").read_bytes())
    weights[-8] ^= 1
    (copy / "model.safetensors").write_bytes(weights)
    second = cached_conversion(Checkpoint.open(copy))
    assert (pretend.calls, first.folder.exists()) == (2, False)
    (second.folder / "model.onnx").write_bytes(b"")
    assert (Detector(copy).engine, pretend.calls) == ("int8", 3)


def test_a_graph_that_cannot_be_opened_is_named(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"damaged")
    (tmp_path / "settings.json").write_text('{"pad_id": 1}')
    with pytest.raises(InputError, match=r"model\.onnx cannot be opened"):
        OnnxEngine(tmp_path).score_tokens([[0, 2]])


def test_a_checkpoint_that_changes_during_conversion_is_not_cached(copy, pretend, monkeypatch):
    def convert_and_change(source, folder):
        (copy / "config.json").write_text((copy / "config.json").read_text() + " ")
        return pretend(source, folder)

    monkeypatch.setattr(conversion, "convert", convert_and_change)
    with pytest.raises(InputError, match="changed while"):
        Detector(copy, engine="onnx")


@pytest.mark.parametrize(
    ("verdicts", "chosen", "reason"),
    [
        ({}, "int8", "timed"),
        ({"int8": Verdict("it errs")}, "onnx", "it errs"),
        ({"int8": Verdict(drawback="it is slow")}, "onnx", "it is slow"),
        ({"onnx": Verdict("it is off"), "int8": Verdict("it is off")}, "torch", "it is off"),
    ],
)
def test_auto_takes_the_fastest_faithful_engine_and_says_so(copy, pretend, caplog, verdicts, chosen, reason):
    pretend.verdicts |= verdicts
    caplog.set_level("INFO", "modeling_topic_cfd")
    assert Detector(copy, device="cpu").engine == chosen
    assert f"Engine: {chosen}" in caplog.text
    assert reason in caplog.text


def test_each_member_of_an_ensemble_gets_an_engine_that_suits_it(checkpoint, tmp_path, pretend):
    for name, verdict in (("a", Verdict(margin=1)), ("b", Verdict("it errs"))):
        pretend.verdicts["int8"] = verdict
        cached_conversion(Checkpoint.open(shutil.copytree(checkpoint, tmp_path / name)))
    write_ensemble(tmp_path, [["a", "b"]])
    detector = Detector(tmp_path, device="cpu")
    assert detector.engine == pickle.loads(pickle.dumps(detector)).engine == "int8+onnx"


def test_an_unfaithful_engine_is_refused_by_name(copy, pretend):
    pretend.verdicts["int8"] = Verdict("it errs")
    with pytest.raises(InputError, match="int8 engine is not faithful"):
        Detector(copy, engine="int8")


def test_an_encoder_that_cannot_be_exported_falls_back_to_torch(copy, monkeypatch):
    monkeypatch.setattr(conversion, "export_onnx", lambda *arguments: 1 / 0)
    assert Detector(copy).engine == "torch"


def test_without_onnx_or_a_writable_cache_auto_takes_torch(copy, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(copy / "config.json"))
    assert Detector(copy).engine == "torch"
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert Detector(copy).engine == "torch"
    with pytest.raises(InputError, match="pip install onnxruntime"):
        Detector(copy, engine="onnx")


def test_onnx_runtime_may_come_from_another_distribution(checkpoint, monkeypatch):
    def from_name(name, installed=importlib.metadata.Distribution.from_name):
        return installed("absent-distribution" if name == "onnxruntime" else name)

    monkeypatch.setattr(importlib.metadata.Distribution, "from_name", from_name)
    assert Detector(checkpoint, engine="onnx").engine == "onnx"


def test_verdicts_follow_the_tolerances():
    def logits(log_odds):
        return np.stack([np.zeros(len(log_odds)), log_odds], axis=1)

    assert judge_exact(logits([0.0]), logits([3e-4])).problem is None
    assert judge_exact(logits([0.0]), logits([5e-4])).problem
    exact = np.array([6.0] * 50 + [-6.0] * 148 + [0.1, -0.1])
    assert judge_int8(logits(exact), logits(exact - 0.2)) == Verdict(margin=0.5)
    assert "1.0%" in judge_int8(logits(exact), logits([-6, -6, *exact[2:]])).problem
    assert "twice" in judge_int8(logits(exact / 20), logits(exact / 20)).drawback


def test_onnx_runtime_is_imported_with_its_telemetry_off():
    code = """
        import os
        del os.environ["ORT_DISABLE_TELEMETRY"]
        try:
            import modeling_topic_cfd.inference.engines.onnx_engine
        except ImportError as error:
            print(error.name, os.environ["ORT_DISABLE_TELEMETRY"])
    """
    assert python_without(["onnxruntime"], code) == "onnxruntime 1"
