"""The detectors that ship in this package, each as an adapter over a public encoder."""

import logging
import os
import shutil
from dataclasses import replace
from pathlib import Path

import xxhash

from ... import __version__
from ...errors import InputError
from ...hub import CARD_FILE, SCREEN_FILE, files_in
from ...screen.stored import StoredScreen
from ..cache import built_once, fingerprint
from .files import SETTINGS_FILE
from .files import WEIGHTS_FILE as WEIGHTS_FILE

logger = logging.getLogger(__name__)

_PREFIX = "ready:"
DEFAULT = "ready:open"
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
            # Only now is there a fingerprint to tie it to: merged weights differ in their last bits between machines.
            screen = replace(StoredScreen.read(packed / SCREEN_FILE), model=fingerprint(folder))
            (folder / SCREEN_FILE).write_bytes(screen.as_bytes())

    # The settings hold the hash of the weights.
    files = files_in(packed, (SETTINGS_FILE, CARD_FILE, SCREEN_FILE))
    detector = xxhash.xxh64_hexdigest(b"".join(file.read_bytes() for file in files))
    return built_once("detectors", f"{detector}-{__version__}", "checkpoint", build)[0]
