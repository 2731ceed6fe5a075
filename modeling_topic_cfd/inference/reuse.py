"""The model that the last call from Python opened, kept for the next. Opening one takes seconds."""

from pathlib import Path
from typing import Any

from .detector import Detector

_kept: dict[str, Detector] = {}


def kept_open(model: str | None, **settings: Any) -> Detector:
    """Opens the model again if its settings or its files have changed. Only one is kept."""
    folder = Path(model or "ready:").expanduser()
    # Unlike the time of a file's last write, that of its last change cannot be set back.
    changes = [(path.resolve(), path.stat().st_ctime_ns) for path in folder.glob("**/*") if path.is_file()]
    if (key := repr((model, settings, changes))) not in _kept:
        _kept.clear()
        _kept[key] = Detector(model, **settings)
    return _kept[key]
