"""Converting a checkpoint for ONNX Runtime, and checking the result."""

from pathlib import Path

import numpy as np

from ..errors import InputError, first_line
from .checkpoint import Checkpoint
from .decision import Decision
from .engine import Engine
from .fidelity import Verdict, judge_exact, judge_int8, probe_sentences
from .onnx_engine import INT8_MODEL, OnnxEngine
from .onnx_export import export_onnx
from .quantization import quantize
from .torch_engine import TorchEngine


def convert(checkpoint: Checkpoint, folder: Path, with_int8: bool = True) -> dict[str, Verdict]:
    """Write the graphs into `folder`, and give each engine's verdict."""
    source = TorchEngine(checkpoint.folder, device="cpu", attention="eager")
    reference = _probe(source)
    try:
        export_onnx(source, folder)
        del source
        verdicts = {"onnx": judge_exact(reference, _probe(OnnxEngine(folder)))}
    except Exception as error:
        verdicts = {"onnx": _failure("this encoder cannot be exported", error)}
    if verdicts["onnx"].problem or not with_int8:
        return verdicts | {"int8": verdicts["onnx"]}
    try:
        quantize(folder)
        return verdicts | {"int8": judge_int8(reference, _probe(OnnxEngine(folder, INT8_MODEL)))}
    except Exception as error:
        return verdicts | {"int8": _failure("this encoder cannot be quantised", error)}


def _probe(engine: Engine) -> np.ndarray:
    return engine.score(probe_sentences(), Decision())["logits"]


def _failure(what: str, error: Exception) -> Verdict:
    # A verdict is cached, and these say nothing about the checkpoint.
    if isinstance(error, OSError | MemoryError | InputError):
        raise error
    return Verdict(f"{what} ({type(error).__name__}: {first_line(error)})")
