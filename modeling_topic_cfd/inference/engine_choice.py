"""Opening the engine that was asked for, or the fastest one that can be trusted."""

import logging
from importlib.metadata import version
from importlib.util import find_spec

from ..errors import InputError
from .checkpoint import Checkpoint
from .engine import Engine
from .ensemble_engine import EnsembleEngine

logger = logging.getLogger(__name__)

ENGINES = ("auto", "torch", "onnx", "int8")


def open_engine(checkpoint: Checkpoint, name: str, device: str | None) -> Engine:
    if name not in ENGINES:
        raise InputError(f"There is no engine {name!r}. Choose from {', '.join(ENGINES)}.")
    if checkpoint.groups:
        return EnsembleEngine([[open_engine(member, name, device) for member in group] for group in checkpoint.groups])
    if name == "torch":
        return _torch_engine(checkpoint, device)
    if name == "auto":
        engine, reason = _fastest(checkpoint, device)
        logger.info(f"Engine: {engine.name} ({reason}).")
        return engine
    if device not in (None, "cpu"):
        raise InputError(f"The {name} engine runs on the CPU only. Use the torch engine for {device}.")
    return _converted_engine(checkpoint, name)[0]


def require_onnx() -> None:
    if missing := [package for package in ("onnxruntime", "onnx", "onnxscript") if find_spec(package) is None]:
        raise InputError(f"ONNX is not fully installed. Add it with: pip install {' '.join(missing)}")


def _fastest(checkpoint: Checkpoint, device: str | None) -> tuple[Engine, str]:
    if _has_accelerator() if device is None else device != "cpu":
        return _torch_engine(checkpoint, device), "on the GPU, in half precision"
    try:
        return _converted_engine(checkpoint, "auto")
    except (InputError, OSError) as error:
        return _torch_engine(checkpoint, "cpu"), str(error).rstrip(".")


def _converted_engine(checkpoint: Checkpoint, name: str) -> tuple[Engine, str]:
    require_onnx()
    from .conversion_cache import cached_conversion
    from .onnx_engine import Int8Engine, OnnxEngine

    conversion = cached_conversion(checkpoint)
    int8 = conversion.verdicts["int8"]
    reason = "the fastest that is faithful to this model"
    if name == "auto":
        objection = int8.problem or int8.drawback
        name, reason = ("onnx", f"not int8, because {objection}") if objection else ("int8", reason)
    if problem := conversion.verdicts[name].problem:
        raise InputError(f"The {name} engine is not faithful to this model: {problem}. The torch engine is.")
    return Int8Engine(conversion.folder, int8.margin) if name == "int8" else OnnxEngine(conversion.folder), reason


def _torch_engine(checkpoint: Checkpoint, device: str | None) -> Engine:
    from .torch_engine import TorchEngine

    return TorchEngine(checkpoint.folder, device)


def _has_accelerator() -> bool:
    # Importing torch takes seconds, and a CPU build has nothing to find.
    if version("torch").endswith("+cpu"):
        return False
    import torch

    return torch.accelerator.is_available()
