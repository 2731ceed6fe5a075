"""Which engine `auto` takes. Every timing here is made up."""

import os
from pathlib import Path

import pytest
import torch
from support.bulk import detect, summary_of, write_reviews
from threadpoolctl import ThreadpoolController

from modeling_topic_cfd import Detector
from modeling_topic_cfd.commands import detect as job
from modeling_topic_cfd.inference import processes
from modeling_topic_cfd.inference.engines import machine, timing
from modeling_topic_cfd.options import DetectOptions
from modeling_topic_cfd.tables import documents


@pytest.fixture
def timed(monkeypatch, tmp_path):
    """A new machine, on which the engines run at `timed.speeds`."""

    def measure(engines):
        measure.calls += 1
        return {name: measure.speeds[name] for name in engines}

    def move(**speeds):
        measure.speeds |= speeds
        monkeypatch.setattr(timing, "processor", lambda: f"{tmp_path} {speeds}")

    measure.calls, measure.speeds, measure.move = 0, {"onnx": 26.0, "int8": 9.0, "torch": 12.0}, move
    monkeypatch.setattr(timing, "measure_speeds", measure)
    monkeypatch.chdir(tmp_path)
    move()
    return measure


@pytest.mark.parametrize(
    ("speeds", "chosen"), [({}, "onnx"), ({"int8": 40}, "int8"), ({"torch": 40}, "torch"), ({"int8": 26.5}, "onnx")]
)
def test_auto_takes_the_engine_that_is_clearly_fastest(checkpoint, timed, caplog, speeds, chosen):
    timed.move(**speeds)
    caplog.set_level("INFO", "modeling_topic_cfd")
    assert Detector(checkpoint, device="cpu").engine == chosen
    assert f"Engine: {chosen} (timed at onnx 26.0, " in caplog.text


def test_engines_are_timed_once_for_each_machine_and_number_of_threads(checkpoint, timed, monkeypatch):
    def opened(**options):
        return Detector(checkpoint, device="cpu", **options).engine, timed.calls

    assert [opened(engine="int8"), opened(), opened()] == [("int8", 0), ("onnx", 1), ("onnx", 1)]
    with monkeypatch.context() as patch:
        patch.setattr(timing, "usable_threads", lambda: 64)
        timed.speeds["int8"] = 99
        assert opened() == ("int8", 2)
    assert opened() == ("onnx", 2)
    timed.move(torch=500)
    assert opened() == ("torch", 3)


def test_a_cache_that_cannot_keep_a_timing_gives_onnx(checkpoint, timed, monkeypatch):
    def read_only(*arguments):
        raise PermissionError("Read-only file system")

    monkeypatch.setattr(timing, "built_once", read_only)
    assert Detector(checkpoint, device="cpu").engine == "onnx"


def test_a_slow_first_round_and_a_passing_load_do_not_count(monkeypatch):
    clock = [0.0]

    class Scripted:
        def __init__(self, *seconds):
            self.seconds = iter(seconds)

        def tokenize(self, texts):
            return texts

        def score(self, texts, decision):
            clock[0] += next(self.seconds) * len(texts)

    monkeypatch.setattr(timing, "perf_counter", lambda: clock[0])
    assert timing.measure_speeds({"a": Scripted(9, 0.25, 9), "b": Scripted(1, 1, 1)}) == {"a": 4, "b": 1}


def test_a_resumed_run_keeps_its_engine_where_another_is_faster(checkpoint, timed, monkeypatch):
    monkeypatch.setattr(documents, "CHUNK_SIZE", 8)
    write_reviews(20)
    command, original = "reviews.csv --engine auto --device cpu --output", Detector.detect_documents

    def interrupted(self, chunk, *settings):
        if chunk[0].row:
            raise KeyboardInterrupt
        return original(self, chunk, *settings)

    assert detect(checkpoint, f"{command} unbroken.csv") == 0
    with monkeypatch.context() as patch:
        patch.setattr(Detector, "detect_documents", interrupted)
        assert [detect(checkpoint, f"{command} {name}") for name in ("found.csv", "restarted.csv")] == [130, 130]
    timed.move(int8=99)
    assert [detect(checkpoint, f"{command} {rest}") for rest in ("found.csv", "restarted.csv --restart")] == [0, 0]
    assert [summary_of(name)["engine"] for name in ("found.csv", "restarted.csv")] == ["onnx", "int8"]
    assert Path("found.csv").read_bytes() == Path("unbroken.csv").read_bytes()


def test_saved_scores_keep_their_engine_until_another_is_named(checkpoint, timed):
    def engine_of_run(engine):
        asked = {"model": checkpoint, "engine": engine, "device": "cpu", "keep_open": False}
        options = DetectOptions([], text=["kettle"], output="found.jsonl", **asked)
        return job.detect(options, scores=Path("scores.sqlite")).summary.engine

    assert engine_of_run("auto") == "onnx"
    timed.move(torch=99)
    assert list(map(engine_of_run, ["auto", "int8", "auto"])) == ["onnx", "int8", "int8"]


def test_another_process_takes_the_first_ones_engine(checkpoint, timed, monkeypatch):
    requests, answers = iter([("int8", False), processes._STOP]), []
    monkeypatch.setattr(processes, "_receive", lambda process: next(requests))
    monkeypatch.setattr(processes, "_send", lambda message, process: answers.append(message))
    monkeypatch.setattr(processes.Processes, "__init__", lambda self: vars(self).update(count=1, index=1))
    assert job.detect(DetectOptions("-", model=checkpoint, keep_open=False)) is None
    assert ([answer["engine"] for answer in answers], timed.calls) == (["int8"], 0)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_threads_follow_the_variable_or_else_the_affinity(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {5})
    for asked, threads in (("3", 3), ("0", 1), ("", 1)):
        monkeypatch.setenv("OMP_NUM_THREADS", asked)
        assert machine.usable_threads() == threads


def test_both_runtimes_keep_to_a_containers_limit(checkpoint, monkeypatch):
    limited = []
    monkeypatch.delenv("OMP_NUM_THREADS")
    monkeypatch.setattr("joblib.cpu_count", lambda only_physical_cores: 3)
    assert Detector(checkpoint, engine="onnx")._engine.session.get_session_options().intra_op_num_threads == 3
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    monkeypatch.setattr(torch, "set_num_threads", limited.append)
    Detector(checkpoint, engine="torch", device="cpu")
    assert limited == [3]


@pytest.mark.parametrize(("before", "after"), [(1, 1), (4, 2)])
def test_blas_and_the_tokenizer_keep_to_a_containers_limit(checkpoint, monkeypatch, before, after):
    blas = ThreadpoolController().select(user_api="blas")
    if not blas.info():
        pytest.skip("this BLAS has no setting for threads")
    monkeypatch.setattr(machine, "usable_threads", lambda: 2)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.delenv("RAYON_NUM_THREADS", raising=False)
    with blas.limit(limits=before):
        Detector(checkpoint, engine="torch", device="cpu")
        assert {library["num_threads"] for library in blas.info()} == {after}
    assert os.environ.pop("RAYON_NUM_THREADS") == "2"
