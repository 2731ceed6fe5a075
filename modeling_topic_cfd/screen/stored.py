"""A screen as it is kept beside a checkpoint's weights."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ..errors import InputError, first_line
from . import network

FORMAT_VERSION = 1
FAMILIAR = "familiar."
_LEAST_FAMILIAR = 0.5


@dataclass(frozen=True)
class StoredScreen:
    """`tensors` has the network's weights, and as `familiar.LANGUAGE` a bit for each token: was it taught?."""

    tensors: dict[str, np.ndarray]
    cutoffs: dict[str, float]  # for each language that it was measured in, the probability below which it rules out
    model: str | None = None  # the fingerprint of the checkpoint that taught it

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with safe_open(path, "numpy") as file:
                settings = json.loads(file.metadata()["settings"])
                if (version := settings["format_version"]) <= FORMAT_VERSION:
                    tensors = {name: file.get_tensor(name) for name in list(file.keys())}
                    return cls(tensors, settings["cutoffs"], settings["model"])
        except (SafetensorError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{path} is damaged ({first_line(error)}). Delete it, or add --no-screen.") from error
        raise InputError(f"{path} has format version {version}. Upgrade topic-cfd, or add --no-screen.")

    def as_bytes(self) -> bytes:
        settings = {"format_version": FORMAT_VERSION, "cutoffs": self.cutoffs, "model": self.model}
        return save(self.tensors, {"settings": json.dumps(settings)})

    @property
    def languages(self) -> list[str]:
        """Those that it was taught."""
        return [name.removeprefix(FAMILIAR) for name in self.tensors if name.startswith(FAMILIAR)]

    def log_odds(self, token_ids: Sequence[Sequence[int]]) -> np.ndarray:
        return network.log_odds(self._weights, token_ids)

    def probabilities(self, token_ids: Sequence[Sequence[int]], language: str, window: int) -> np.ndarray:
        """Of class 1. It is 1 for a sentence that may be cut, or whose tokens are hardly known in this language."""
        is_familiar = np.unpackbits(self.tensors[FAMILIAR + language]).tobytes()
        readable = [
            index
            for index, ids in enumerate(token_ids)
            if len(ids) < window and sum(map(is_familiar.__getitem__, ids)) > _LEAST_FAMILIAR * len(ids)
        ]
        probabilities = np.ones(len(token_ids))
        probabilities[readable] = np.exp(-np.logaddexp(0, -self.log_odds([token_ids[index] for index in readable])))
        return probabilities

    @cached_property
    def _weights(self) -> network.Weights:
        """NumPy is slow in float16."""
        return {name: one.astype(np.float32) if one.dtype == np.float16 else one for name, one in self.tensors.items()}
