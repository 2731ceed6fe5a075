"""The detector whose answers a screen learns."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import xxhash
from huggingface_hub import constants
from tqdm.auto import tqdm

from ..errors import InputError

if TYPE_CHECKING:
    from ..inference.checkpoint import Checkpoint
    from ..inference.engines.base import Engine

_SAVED_AT_ONCE = 1000


class Teacher:
    """Its answers take most of the time, so they are cached and an interrupted run does not ask for them again."""

    def __init__(self, checkpoint: "Checkpoint", engine: "Engine") -> None:
        self.checkpoint, self.engine = checkpoint, engine
        if (classes := len(checkpoint.label_names)) != 2:
            raise InputError(f"A screen needs a model with two classes, and this one has {classes}.")
        self._cache = Path(constants.HF_ASSETS_CACHE, "topic-cfd", "answers", f"{checkpoint.fingerprint}.sqlite")

    def log_odds(self, texts: Sequence[str]) -> np.ndarray:
        """Of class 1, under the checkpoint's own prior."""
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._cache)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS answers (text BLOB PRIMARY KEY, log_odds REAL)")
            known = dict(database.execute("SELECT text, log_odds FROM answers"))
            new = sorted({text for text in texts if _key(text) not in known}, key=lambda text: (len(text), text))
            with tqdm(total=len(new), desc="Scoring", unit=" sentences", disable=None if new else True) as bar:
                for start in range(0, len(new), _SAVED_AT_ONCE):
                    part = new[start : start + _SAVED_AT_ONCE]
                    logits = self.engine.logits(part)
                    answers = dict(zip(map(_key, part), (logits[:, 1] - logits[:, 0]).tolist(), strict=True))
                    with database:
                        database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", answers.items())
                    known |= answers
                    bar.update(len(part))
        return np.array([known[_key(text)] for text in texts])


def _key(text: str) -> bytes:
    return xxhash.xxh3_128_digest(text.encode())
