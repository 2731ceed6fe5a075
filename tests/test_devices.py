"""With stand-ins for GPUs."""

import pytest
import torch
from transformers import TrainingArguments

from modeling_topic_cfd import CausalTrainingArguments, Detector, devices
from modeling_topic_cfd.inference.engines import choice


def pretend(monkeypatch, kind, works):
    def try_out(device):
        if not works:
            raise RuntimeError("CUDA error: no kernel image is available for execution on the device")

    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda check_available=False: torch.device(kind))
    monkeypatch.setattr(torch.accelerator, "device_count", lambda: 1)
    monkeypatch.setattr(devices, "try_out", try_out)
    monkeypatch.setattr(TrainingArguments, "__post_init__", lambda arguments: None)


def test_a_device_that_allocates_but_cannot_compute_fails_the_trial():
    devices.try_out(torch.device("cpu"))
    with pytest.raises(RuntimeError):
        devices.try_out(torch.device("meta"))


def test_a_gpu_without_kernels_is_passed_over(checkpoint, monkeypatch, caplog):
    pretend(monkeypatch, "cuda", works=False)
    monkeypatch.setattr(choice, "version", lambda package: "2.13.0+cu130")
    assert not choice._has_accelerator()
    assert CausalTrainingArguments().use_cpu
    assert Detector(checkpoint, engine="torch").identity()["kind of device"] == "cpu"
    assert "cannot use the GPU: CUDA error: no kernel image" in caplog.text


@pytest.mark.parametrize(("kind", "processes", "use_cpu"), [("mps", 1, False), ("mps", 2, True), ("cuda", 2, False)])
def test_several_processes_on_a_mac_train_on_the_cpu(monkeypatch, kind, processes, use_cpu):
    pretend(monkeypatch, kind, works=True)
    monkeypatch.setenv("WORLD_SIZE", str(processes))
    assert CausalTrainingArguments().use_cpu == use_cpu
