"""The decisions of one process among several. tests/cli/test_detect_resuming.py launches two real ones."""

import pytest
import torch

from modeling_topic_cfd import Detector
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.inference import processes


@pytest.fixture
def group():
    group = processes.Processes()
    group.count = 2
    return group


def test_each_process_takes_a_gpu_of_its_own(group, monkeypatch):
    monkeypatch.setattr("modeling_topic_cfd.devices.usable_accelerator", lambda: torch.device("cuda"))
    monkeypatch.setattr(torch.accelerator, "device_count", lambda: 4)
    group._local_index = 5
    assert [group.device(asked, "auto") for asked in (None, "cuda", "cpu")] == ["cuda:1", "cuda:1", "cpu"]
    assert group.device(None, "int8") is None


def test_a_process_with_another_model_or_none_is_refused(group, checkpoint, monkeypatch):
    detector = Detector(checkpoint, engine="torch")
    answers = [detector.identity() | {"model": "other"}, InputError("no such folder")]
    monkeypatch.setattr(processes, "_send", lambda message, process: None)
    monkeypatch.setattr(processes, "_receive", lambda process: answers.pop(0))
    for message in ("Process 1 has a different model from", "Process 1: no such folder"):
        with pytest.raises(InputError, match=message):
            group.check_models(detector)
