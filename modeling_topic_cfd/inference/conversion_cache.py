"""A checkpoint's ONNX graphs, converted once for each state of its contents."""

import logging
import os
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import xxhash

from .. import __version__
from ..errors import InputError
from .cache import built_once
from .checkpoint import Checkpoint
from .fidelity import Verdict

logger = logging.getLogger(__name__)

# Raise it when the same checkpoint would convert differently.
_CONVERSION_VERSION = 2


@dataclass(frozen=True)
class Conversion:
    folder: Path
    verdicts: dict[str, Verdict]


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
