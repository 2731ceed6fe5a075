"""The detector that ships in this package, as an adapter over a public encoder."""

import logging
import shutil
from pathlib import Path

import xxhash

from ... import __version__
from ..cache import built_once

logger = logging.getLogger(__name__)

FOLDER = Path(__file__).parent
SETTINGS_FILE = "detector.json"
WEIGHTS_FILE = "detector.safetensors"
CARD_FILE = "README.md"
TERMS = (
    "The ready detector was trained on the Amazon Multilingual Counterfactual Dataset, so its weights are for "
    "non-commercial use only (CC BY-NC 4.0). For other use, train on your own data with `topic-cfd train`, and name "
    "that model with --model."
)


def ready_checkpoint() -> Path:
    """An ordinary, complete checkpoint. Only the first call on a machine needs the network."""

    def build(folder: Path) -> None:
        from .adapter import unpack

        logger.warning(f"{TERMS}\nSetting it up, which happens once and downloads its encoder.")
        unpack(FOLDER, folder)
        shutil.copyfile(FOLDER / CARD_FILE, folder / CARD_FILE)

    # The settings hold the hash of the weights.
    detector = xxhash.xxh64_hexdigest((FOLDER / SETTINGS_FILE).read_bytes())
    return built_once("detectors", f"{detector}-{__version__}", "checkpoint", build)[0]
