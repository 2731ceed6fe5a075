"""Converted checkpoints, made once and kept beside Hugging Face's other caches."""

import json
import logging
import os
import shutil
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

import xxhash
from filelock import FileLock
from huggingface_hub import constants

from .. import __version__
from ..errors import InputError
from .checkpoint import Checkpoint
from .fidelity import Verdict

logger = logging.getLogger(__name__)

# Raise it when the same checkpoint would convert differently.
_CONVERSION_VERSION = 1
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Conversion:
    folder: Path
    verdicts: dict[str, Verdict]


def cached_conversion(checkpoint: Checkpoint) -> Conversion:
    """The cache has a folder for each checkpoint location, and in it one for the current contents."""
    fingerprint = checkpoint.fingerprint()
    home = Path(constants.HF_ASSETS_CACHE) / "topic-cfd" / "engines" / xxhash.xxh64_hexdigest(os.fsencode(checkpoint.folder))
    versions = f"{_CONVERSION_VERSION} {__version__} {version('onnxruntime')}"
    folder = home / xxhash.xxh3_128_hexdigest(f"{fingerprint} {versions}".encode())
    if found := _read(folder):
        return found
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home.with_suffix(".lock")):
        if found := _read(folder):
            return found
        from .conversion import convert

        logger.warning("Converting the model for ONNX Runtime. This happens once, and may take a few minutes.")
        # All that is here is outdated, damaged, or what a killed process left.
        shutil.rmtree(home, ignore_errors=True)
        unfinished = home / "unfinished"
        unfinished.mkdir(parents=True, exist_ok=True)
        try:
            verdicts = convert(checkpoint, unfinished)
            if checkpoint.fingerprint() != fingerprint:
                raise InputError(f"{checkpoint.folder} changed while it was being read. Try again when it is written.")
            manifest = {"verdicts": {name: asdict(v) for name, v in verdicts.items()}, "sizes": _sizes(unfinished)}
            (unfinished / _MANIFEST).write_text(json.dumps(manifest, indent=2))
            unfinished.rename(folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
        return Conversion(folder, verdicts)


def _read(folder: Path) -> Conversion | None:
    try:
        manifest = json.loads((folder / _MANIFEST).read_text())
        whole = manifest["sizes"] == _sizes(folder)
        verdicts = {name: Verdict(**fields) for name, fields in manifest["verdicts"].items()}
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Conversion(folder, verdicts) if whole else None


def _sizes(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.iterdir() if file.name != _MANIFEST}
