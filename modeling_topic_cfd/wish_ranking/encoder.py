"""The sentence encoder. The only part of a ranking that needs torch."""

from collections.abc import Sequence

import numpy as np
import torch
from safetensors import SafetensorError
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from ..devices import usable_accelerator
from ..errors import InputError, first_line
from ..model.quiet import bars_only_on_terminals

_MOST_TOKENS = 48
_BATCH_SIZE = 128


class Encoder:
    """The mean of a text's token vectors, scaled to length 1."""

    def __init__(self, name: str) -> None:
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            with bars_only_on_terminals():
                self._model = AutoModel.from_pretrained(name, trust_remote_code=False, dtype=torch.float32)
        except (OSError, ValueError, SafetensorError) as error:
            raise InputError(
                f"The sentence encoder {name} cannot be loaded: {first_line(error)}. "
                "Go online once to download it, or name its folder with --encoder."
            ) from error
        self._model.to(usable_accelerator() or "cpu")

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        vectors = np.empty((len(texts), self._model.config.hidden_size), np.float32)
        # Texts of one length need little padding.
        order = np.argsort([len(text.encode()) for text in texts], kind="stable")
        for first in tqdm(range(0, len(texts), _BATCH_SIZE), "Reading wishes", delay=5, leave=False, disable=None):
            batch = order[first : first + _BATCH_SIZE]
            inputs = self._tokenizer(
                [texts[index] for index in batch],
                padding=True,
                truncation=True,
                max_length=_MOST_TOKENS,
                return_tensors="pt",
            ).to(self._model.device)
            sums = (self._model(**inputs).last_hidden_state * inputs["attention_mask"][..., None]).sum(dim=1)
            vectors[batch] = torch.nn.functional.normalize(sums).cpu().numpy()
        return vectors
