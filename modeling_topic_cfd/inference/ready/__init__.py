"""The detectors that ship in this package, each as an adapter over a public encoder."""

import logging
import os
import shutil
from dataclasses import replace
from pathlib import Path

import xxhash

from ... import __version__
from ...errors import InputError
from ...hub import SCREEN_FILE, files_in
from ..cache import built_once

logger = logging.getLogger(__name__)

_PREFIX = "ready:"
DEFAULT = "ready:open"
SETTINGS_FILE = "detector.json"
WEIGHTS_FILE = "detector.safetensors"
CARD_FILE = "README.md"
HOME = Path(__file__).parent
FOLDERS = {_PREFIX + settings.parent.name: settings.parent for settings in sorted(HOME.glob(f"*/{SETTINGS_FILE}"))}


def resolve(model: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """The folder of a ready detector. Any other model's name comes back as it is."""
    return unpacked(str(model)) if str(model).startswith(_PREFIX) else model


def unpacked(name: str) -> Path:
    """An ordinary, complete checkpoint. Only the first call on a machine needs the network."""
    if name not in FOLDERS:
        raise InputError(f"There is no ready detector {name!r}. Choose {' or '.join(FOLDERS)}.")
    packed = FOLDERS[name]

    def build(folder: Path) -> None:
        from .adapter import unpack

        logger.warning(f"Setting up {name}, which happens once and downloads its encoder.")
        unpack(packed, folder)
        shutil.copyfile(packed / CARD_FILE, folder / CARD_FILE)
        if (packed / SCREEN_FILE).exists():
            _unpack_screen(packed, folder)

    # The settings hold the hash of the weights.
    files = files_in(packed, (SETTINGS_FILE, CARD_FILE, SCREEN_FILE))
    detector = xxhash.xxh64_hexdigest(b"".join(file.read_bytes() for file in files))
    return built_once("detectors", f"{detector}-{__version__}", "checkpoint", build)[0]


def _unpack_screen(packed: Path, folder: Path) -> None:
    """Only now is there a fingerprint to tie it to, since merged weights differ in their last bits between machines."""
    from ..checkpoint import Checkpoint
    from ..screen.stored import StoredScreen

    screen = replace(StoredScreen.read(packed / SCREEN_FILE), model=Checkpoint(folder, {}).fingerprint)
    (folder / SCREEN_FILE).write_bytes(screen.as_bytes())
