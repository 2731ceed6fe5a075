"""Folders that are built once and kept beside Hugging Face's other caches, and what a checkpoint is known by there."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import xxhash
from filelock import FileLock

from ..hub import cache_home

_MANIFEST = "_manifest.json"
# Training leaves results and logs in the same folder. They change no prediction.
_DECIDING = ("config.json", "model*.safetensors*", "*token*", "vocab*", "merges.txt", "*.model")


def fingerprint(checkpoint: Path, members: str = "") -> str:
    """Of the contents, since a size and a time stamp can outlast a change."""
    digest = xxhash.xxh3_128(members.encode())
    for path in sorted({path for pattern in _DECIDING for path in checkpoint.glob(pattern) if path.is_file()}):
        digest.update(path.name.encode())
        with path.open("rb") as file:
            while block := file.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def built_once(kind: str, owner: str, version: str, build: Callable[[Path], Any]) -> tuple[Path, Any]:
    """The folder that `build` filled, and the JSON data that it returned.

    An owner keeps only its latest version. Of processes that start together one builds and the others wait, and a
    folder gets its name only when it is whole.
    """
    home = cache_home(kind) / owner
    folder = home / version
    if manifest := _read_manifest(folder):
        return folder, manifest["result"]
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home.with_name(f"{owner}.lock")):
        if manifest := _read_manifest(folder):
            return folder, manifest["result"]
        # All that is here is outdated, damaged, or what a killed process left.
        shutil.rmtree(home, ignore_errors=True)
        unfinished = home / "unfinished"
        unfinished.mkdir(parents=True, exist_ok=True)
        try:
            result = build(unfinished)
            (unfinished / _MANIFEST).write_text(json.dumps({"result": result, "sizes": _sizes(unfinished)}, indent=2))
            unfinished.rename(folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
    return folder, result


def _read_manifest(folder: Path) -> dict[str, Any] | None:
    try:
        manifest = json.loads((folder / _MANIFEST).read_text())
        return manifest if "result" in manifest and manifest["sizes"].items() <= _sizes(folder).items() else None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _sizes(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.iterdir() if file.name != _MANIFEST}
