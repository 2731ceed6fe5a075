"""Opening the engine that was asked for, or the fastest one that can be trusted."""

import logging
import os
from dataclasses import asdict, dataclass
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import xxhash

from ... import __version__
from ...errors import InputError
from ..cache import built_once
from ..checkpoint import Checkpoint
from .base import Engine, EnsembleEngine
from .fidelity import Verdict

logger = logging.getLogger(__name__)

# Raise it when the same checkpoint would convert differently.
_CONVERSION_VERSION = 2

ENGINES = ("auto", "torch", "onnx", "int8")


@dataclass(frozen=True)
class Conversion:
    folder: Path
    verdicts: dict[str, Verdict]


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


def cached_conversion(checkpoint: Checkpoint) -> Conversion:
    fingerprint = checkpoint.fingerprint()

    def build(folder: Path) -> dict[str, Any]:
        from .conversion import convert

        logger.warning("Converting the model for ONNX Runtime. This happens once, and may take a few minutes.")
        verdicts = convert(checkpoint, folder)
        if checkpoint.fingerprint() != fingerprint:
            raise InputError(f"{checkpoint.folder} changed while it was being read. Try again when it is written.")
        return {name: asdict(verdict) for name, verdict in verdicts.items()}

    location = xxhash.xxh64_hexdigest(os.fsencode(checkpoint.folder))
    contents = f"{fingerprint} {_CONVERSION_VERSION} {__version__} {version('onnxruntime')}"
    folder, verdicts = built_once("engines", location, xxhash.xxh3_128_hexdigest(contents.encode()), build)
    return Conversion(folder, {name: Verdict(**fields) for name, fields in verdicts.items()})


def _fastest(checkpoint: Checkpoint, device: str | None) -> tuple[Engine, str]:
    if _has_accelerator() if device is None else device != "cpu":
        return _torch_engine(checkpoint, device), "on the GPU, in half precision"
    try:
        return _converted_engine(checkpoint, "auto")
    except (InputError, OSError) as error:
        return _torch_engine(checkpoint, "cpu"), str(error).rstrip(".")


def _converted_engine(checkpoint: Checkpoint, name: str) -> tuple[Engine, str]:
    require_onnx()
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
    from ...devices import usable_accelerator

    return usable_accelerator() is not None
