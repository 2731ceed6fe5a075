"""The models that ship in this package, each as an adapter over a public encoder."""

import logging
import os
import shutil
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import xxhash

from ... import __version__
from ...cache import built_once
from ...errors import InputError
from ...hub import CARD_FILE, SCREEN_FILE, cache_home, files_in
from ...screen.stored import StoredScreen
from ..fingerprint import fingerprint
from .files import SETTINGS_FILE
from .files import WEIGHTS_FILE as WEIGHTS_FILE

logger = logging.getLogger(__name__)

_PREFIX = "ready:"
DEFAULT, LARGE, PHRASE_ENCODER = "ready:open", "ready:large", "ready:phrases"
STUDENT = "student"  # a folder in its detector's
HOME = Path(__file__).parent
FOLDERS = {_PREFIX + settings.parent.name: settings.parent for settings in sorted(HOME.glob(f"*/{SETTINGS_FILE}"))}
# Its terms are not those of this package, so it is one of its own.
if (_large := find_spec("topic_cfd_large")) and _large.origin:
    FOLDERS[LARGE] = Path(_large.origin).parent
_CACHED_AS = "detectors"


def resolve(model: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """The folder of a ready model. Any other model's name comes back as it is."""
    return unpacked(str(model)) if str(model).startswith(_PREFIX) else model


def identity(folder: Path) -> str | None:
    """Of a ready model, by its packed files, since merged weights differ in their last bits between machines."""
    return folder.parent.name if folder.resolve().is_relative_to(cache_home(_CACHED_AS).resolve()) else None


def unpacked(name: str) -> Path:
    """An ordinary, complete checkpoint. Only the first call on a machine needs the network."""
    if name == LARGE and name not in FOLDERS:
        raise InputError(
            f"{LARGE} is for non-commercial use only, and so is a package of its own. "
            "In a clone of topic-cfd, install it with: pip install ./ready-large"
        )
    if name not in FOLDERS:
        raise InputError(f"There is no ready detector {name!r}. Choose {DEFAULT} or {LARGE}.")
    return _unpacked(FOLDERS[name], name)


def has_student(name: str) -> bool:
    return name in FOLDERS and (FOLDERS[name] / STUDENT).is_dir()


def unpacked_student(name: str) -> Path:
    return _unpacked(FOLDERS[name] / STUDENT, f"the student of {name}")


def _unpacked(packed: Path, name: str) -> Path:
    def build(folder: Path) -> None:
        from .adapter import unpack

        logger.warning(f"Setting up {name}, which happens once and downloads its encoder.")
        unpack(packed, folder)
        for card in files_in(packed, [CARD_FILE]):
            shutil.copyfile(card, folder / CARD_FILE)
        if (packed / SCREEN_FILE).exists():
            # An exported copy is known by its contents.
            screen = replace(StoredScreen.read(packed / SCREEN_FILE), model=fingerprint(folder))
            (folder / SCREEN_FILE).write_bytes(screen.as_bytes())

    # The settings hold the hash of the weights.
    files = files_in(packed, (SETTINGS_FILE, CARD_FILE, SCREEN_FILE, f"{STUDENT}/{SETTINGS_FILE}"))
    detector = xxhash.xxh64_hexdigest(b"".join(file.read_bytes() for file in files))
    return built_once(_CACHED_AS, f"{detector}-{__version__}", "checkpoint", build)[0]
