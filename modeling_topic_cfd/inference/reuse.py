"""The model that the last call from Python opened, kept for the next. Opening one takes seconds."""

import os
import threading
from pathlib import Path
from typing import Any

from .detector import Detector

# Threads cannot share a tokenizer, and a forked process cannot use its parent's engine.
_of_thread = threading.local()


def kept_open(model: str | None, **settings: Any) -> Detector:
    """Opens the model again if its settings or its files have changed. Only one is kept."""
    kept: dict[str, Detector] = vars(_of_thread).setdefault(str(os.getpid()), {})
    files = Path(model).expanduser().glob("**/*") if model else ()
    # Unlike the time of a file's last write, that of its last change cannot be set back.
    changes = [(file.resolve(), file.stat().st_ctime_ns) for file in files if file.is_file()]
    if (key := repr((model, settings, changes))) not in kept:
        kept.clear()
        kept[key] = Detector(model, **settings)
    return kept[key]
