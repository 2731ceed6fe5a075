"""The detector whose answers a screen learns."""

from collections.abc import Sequence

import numpy as np
from tqdm.auto import tqdm

from ..answers import remembered
from ..errors import InputError
from .needs import Checkpoint, Engine


class Teacher:
    """Its answers take most of the time, so they are cached and an interrupted run does not ask for them again."""

    def __init__(self, checkpoint: Checkpoint, engine: Engine) -> None:
        self.checkpoint, self.engine = checkpoint, engine
        if (classes := len(checkpoint.label_names)) != 2:
            raise InputError(f"A screen needs a model with two classes, and this one has {classes}.")

    def log_odds(self, texts: Sequence[str]) -> np.ndarray:
        """Of class 1, under the checkpoint's own prior."""

        def score(new: list[str]) -> list[bytes]:
            logits = self.engine.logits(new).astype(float)
            return [value.tobytes() for value in logits[:, 1] - logits[:, 0]]

        answers = remembered(f"log-odds-{self.checkpoint.fingerprint}", texts, score)
        return np.frombuffer(b"".join(tqdm(answers, "Scoring", len(texts), delay=5, leave=False, disable=None)))
