"""A model that runs without torch and without this package."""

import os
import tempfile
from pathlib import Path

from ..errors import InputError
from .checkpoint import Checkpoint
from .engine_choice import require_onnx


def export_standalone(model: str | os.PathLike[str], output: Path) -> None:
    """`output` appears only once the graph has been checked against the checkpoint."""
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise InputError(f"{output} exists and is not an empty folder. Name a new one.")
    checkpoint = Checkpoint.open(model)
    require_onnx()
    from .conversion import convert

    output = output.resolve()
    output.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output.parent, prefix=f".{output.name}-") as scratch:
        if problem := convert(checkpoint, Path(scratch), with_int8=False)["onnx"].problem:
            raise InputError(f"{model} has no faithful ONNX form: {problem}.")
        output.mkdir(exist_ok=True)
        for file in Path(scratch).iterdir():
            file.rename(output / file.name)
