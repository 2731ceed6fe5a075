"""Opening the engine that was asked for, or the fastest one that can be trusted."""

import logging
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import xxhash

from ... import __version__
from ...cache import built_once
from ...errors import InputError
from ..checkpoint import Checkpoint
from .base import Engine, EnsembleEngine
from .cascade import Cascade
from .fidelity import Verdict
from .machine import limit_thread_pools
from .timing import cached_speeds, fastest

logger = logging.getLogger(__name__)

# Raise it when the same checkpoint would convert differently.
_CONVERSION_VERSION = 4

ENGINES = ("auto", "torch", "onnx", "int8")
_ROUGHEST_FIRST = ("int8", "onnx", "torch")


@dataclass(frozen=True)
class Conversion:
    folder: Path
    verdicts: dict[str, Verdict]


def open_engine(checkpoint: Checkpoint, name: str, device: str | None) -> Engine:
    """An ensemble also takes the name that it gives where its members' engines differ, such as "int8+onnx"."""
    limit_thread_pools()
    names = name.split("+") if checkpoint.groups else [name]
    if name != "auto" and not set(names) <= set(_ROUGHEST_FIRST):
        raise InputError(f"There is no engine {name!r}. Choose from {', '.join(ENGINES)}.")
    if checkpoint.groups:
        return _ensemble_engine(checkpoint, names, device)
    if name == "torch":
        return _torch_engine(checkpoint, device)
    if name == "auto":
        engine, reason = _fastest(checkpoint, device)
        logger.info(f"Engine: {engine.name} ({reason}).")
        return engine
    if device not in (None, "cpu"):
        raise InputError(f"The {name} engine runs on the CPU only. Use the torch engine for {device}.")
    require_onnx()
    return _cpu_engine(checkpoint, cached_conversion(checkpoint), name)


def behind_student(encoder: Engine, checkpoint: Checkpoint, *, for_labels: bool) -> Cascade:
    """The student of `checkpoint` takes the encoder's engine and device."""
    device = str(getattr(encoder, "device", "cpu"))
    student = _suited_engine(checkpoint.student(), _ROUGHEST_FIRST[_ROUGHEST_FIRST.index(encoder.name) :], device)
    return Cascade(student, encoder, for_labels=for_labels, for_asks=not for_labels)


def require_onnx() -> None:
    if missing := [package for package in ("onnxruntime", "onnx", "onnxscript") if find_spec(package) is None]:
        raise InputError(f"ONNX is not fully installed. Add it with: pip install {' '.join(missing)}")


def cached_conversion(checkpoint: Checkpoint) -> Conversion:
    import onnxruntime  # several distributions provide it, such as onnxruntime-gpu, so only it knows its version

    def build(folder: Path) -> dict[str, Any]:
        from .conversion import convert

        logger.warning("Converting the model for ONNX Runtime. This happens once, and may take a few minutes.")
        verdicts = convert(checkpoint, folder)
        if replace(checkpoint).fingerprint != checkpoint.fingerprint:
            raise InputError(f"{checkpoint.folder} changed while it was being read. Try again when it is written.")
        return {name: asdict(verdict) for name, verdict in verdicts.items()}

    location = xxhash.xxh64_hexdigest(os.fsencode(checkpoint.folder))
    contents = f"{checkpoint.fingerprint} {_CONVERSION_VERSION} {__version__} {onnxruntime.__version__}"
    folder, verdicts = built_once("engines", location, xxhash.xxh3_128_hexdigest(contents.encode()), build)
    return Conversion(folder, {name: Verdict(**fields) for name, fields in verdicts.items()})


def _ensemble_engine(checkpoint: Checkpoint, names: Sequence[str], device: str | None) -> Engine:
    """Only the first member is timed. One that its engine doesn't suit takes the next more exact engine."""
    opened = {}
    if names == ["auto"]:
        first = checkpoint.groups[0][0]
        opened[first.folder] = engine = open_engine(first, "auto", device)
        names = _ROUGHEST_FIRST[_ROUGHEST_FIRST.index(engine.name) :]
    return EnsembleEngine(
        [[opened.get(one.folder) or _suited_engine(one, names, device) for one in group] for group in checkpoint.groups]
    )


def _suited_engine(checkpoint: Checkpoint, names: Sequence[str], device: str | None) -> Engine:
    """The roughest of these to which nothing objects."""
    *rougher, last = sorted(names, key=_ROUGHEST_FIRST.index)
    verdicts = cached_conversion(checkpoint).verdicts if rougher else {}
    return open_engine(checkpoint, next((name for name in rougher if not verdicts[name].objection), last), device)


def _fastest(checkpoint: Checkpoint, device: str | None) -> tuple[Engine, str]:
    if _has_accelerator() if device is None else device != "cpu":
        return _torch_engine(checkpoint, device), "on the GPU, in half precision"
    try:
        require_onnx()
        return _fastest_on_cpu(checkpoint, cached_conversion(checkpoint))
    except (InputError, OSError) as error:
        return _torch_engine(checkpoint, "cpu"), str(error).rstrip(".")


def _fastest_on_cpu(checkpoint: Checkpoint, conversion: Conversion) -> tuple[Engine, str]:
    open_named = cache(partial(_cpu_engine, checkpoint, conversion))
    objection = conversion.verdicts["int8"].objection
    # In the order of preference, where they are equally fast.
    names = ["onnx", "torch"] if objection else ["onnx", "int8", "torch"]
    try:
        speeds = cached_speeds(f"{conversion.folder.name} {version('torch')}", names, open_named)
    except OSError as error:  # a cache that is filled and then made read-only, as in a container's image
        return open_named("onnx"), f"not timed, because the result could not be kept: {error}"
    reason = f"timed at {', '.join(f'{name} {speed:,.1f}' for name, speed in speeds.items())} sentences a second"
    return open_named(fastest(speeds)), f"{reason}; not int8, because {objection}" if objection else reason


def _cpu_engine(checkpoint: Checkpoint, conversion: Conversion, name: str) -> Engine:
    from .onnx_engine import Int8Engine, OnnxEngine

    if name == "torch":
        return _torch_engine(checkpoint, "cpu")
    verdict = conversion.verdicts[name]
    if verdict.problem:
        raise InputError(f"The {name} engine is not faithful to this model: {verdict.problem}. The torch engine is.")
    return Int8Engine(conversion.folder, verdict.margin) if name == "int8" else OnnxEngine(conversion.folder)


def _torch_engine(checkpoint: Checkpoint, device: str | None) -> Engine:
    from .torch_engine import TorchEngine

    return TorchEngine(checkpoint.folder, device)


def _has_accelerator() -> bool:
    # Importing torch takes seconds, and a CPU build has nothing to find.
    if version("torch").endswith("+cpu"):
        return False
    from ...devices import usable_accelerator

    return usable_accelerator() is not None
