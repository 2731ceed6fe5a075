"""What result files say about the machine."""

import platform

import torch


def device_name(device: torch.device | str = "cpu") -> str:
    if torch.device(device).type == "cuda":
        return torch.cuda.get_device_name(device)
    if torch.device(device).type != "cpu":
        return torch.device(device).type
    return torch.cpu.get_capabilities().get("cpu_name") or platform.machine()
