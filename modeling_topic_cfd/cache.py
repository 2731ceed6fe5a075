"""Folders that are built once and kept beside Hugging Face's other caches."""

import json
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import xxhash
from filelock import FileLock

from .files import file_digest, write_atomically
from .hub import cache_home

_MANIFEST = "_manifest.json"
_SECONDS_BETWEEN_CHECKS = 24 * 60 * 60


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
            _flush(unfinished)
            manifest = _checked(unfinished, {"result": result, "sizes": _sizes(unfinished)})
            (unfinished / _MANIFEST).write_text(json.dumps(manifest, indent=2))
            unfinished.rename(folder)
        finally:
            shutil.rmtree(unfinished, ignore_errors=True)
    return folder, result


def _read_manifest(folder: Path) -> dict[str, Any] | None:
    """None unless the folder is as it was built.

    Reading gigabytes would slow every start. So they are read only if a file was written to since the last check, or
    if that was a day ago, since a failing disk changes no time stamp.
    """
    try:
        manifest = json.loads((folder / _MANIFEST).read_text())
        if "result" not in manifest or not manifest["sizes"].items() <= _sizes(folder).items():
            return None
        is_recent = 0 <= time.time() - (folder / _MANIFEST).stat().st_mtime < _SECONDS_BETWEEN_CHECKS
        if not is_recent or manifest.get("stamp") != _stamp(folder, manifest):
            checked = _checked(folder, manifest)
            if manifest.get("digests", checked["digests"]) != checked["digests"]:
                return None
            with suppress(OSError):  # a read-only cache is checked each time
                write_atomically(folder / _MANIFEST, json.dumps(checked, indent=2).encode())
        return manifest
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _checked(folder: Path, manifest: dict[str, Any]) -> dict[str, Any]:
    stamp = _stamp(folder, manifest)  # first, so that a write during the reading is noticed next time
    digests = {name: file_digest(folder / name) for name in manifest["sizes"]}
    digests[_MANIFEST] = xxhash.xxh3_128_hexdigest(json.dumps(manifest["result"]).encode())
    return manifest | {"stamp": stamp, "digests": digests}


def _stamp(folder: Path, manifest: dict[str, Any]) -> str:
    """Unlike the time of a file's last write, that of its last change cannot be set back."""
    states = ((folder / name).stat() for name in manifest["sizes"])
    times = [(state.st_mtime_ns, state.st_ctime_ns) for state in states]
    return xxhash.xxh3_128_hexdigest(json.dumps([manifest["result"], times]).encode())


def _sizes(folder: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in folder.iterdir() if file.name != _MANIFEST}


def _flush(folder: Path) -> None:
    """After a power cut, a file that was not on the disk yet may have its size and hold zeros."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())
