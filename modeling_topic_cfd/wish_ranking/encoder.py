"""The phrase encoder. The only part of a ranking that needs torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError
from transformers import AutoModel, AutoTokenizer

from ..devices import usable_accelerator
from ..errors import InputError, first_line
from ..inference.engines.base import length_sorted_batches, padded_inputs, tokenizable
from ..model import modeling_topic_causal  # noqa: F401  (it registers the class of the ready encoder)
from ..model.quiet import bars_only_on_terminals

NAME_LABELS = ("no-name", "name")
_MOST_TOKENS = 48
_TOKENS_AT_ONCE = 2048


class Encoder:
    def __init__(self, name: str) -> None:
        try:
            # What is in the cache is used as it is, so that a silent network cannot hang a run.
            is_here = Path(name).is_dir() or isinstance(try_to_load_from_cache(name, "config.json"), str)
            options = {"trust_remote_code": False, "local_files_only": is_here}
            self._tokenizer = AutoTokenizer.from_pretrained(name, **options)
            with bars_only_on_terminals():
                self._model = AutoModel.from_pretrained(name, dtype=torch.float32, **options)
        except (OSError, ValueError, SafetensorError) as error:
            raise InputError(
                f"The sentence encoder {name} cannot be loaded: {first_line(error)}. "
                "Go online once to download it, or name its folder with --encoder."
            ) from error
        self._model.to(usable_accelerator() or "cpu")

    @torch.inference_mode()
    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        return encoded(self._model, self._tokenizer, texts).cpu().numpy()


def encoded(model: Any, tokenizer: Any, texts: Sequence[str]) -> torch.Tensor:
    """The mean of each text's token vectors, scaled to length 1, and last the log-odds that it would do as a name.

    A plain sentence encoder gives no such log-odds, and gets 0.
    """
    token_ids = tokenizer(list(map(tokenizable, texts)), truncation=True, max_length=_MOST_TOKENS)["input_ids"]
    batches, rows = list(length_sorted_batches(list(map(len, token_ids)), _TOKENS_AT_ONCE)), []
    names_wishes = NAME_LABELS[1] in (model.config.label2id or ())
    for batch in batches:
        padded = padded_inputs([token_ids[index] for index in batch], tokenizer.pad_token_id or 0)
        inputs = {name: torch.from_numpy(array).to(model.device) for name, array in padded.items()}
        output = model.classify(**inputs) if names_wishes else model(**inputs)
        sums = (output.last_hidden_state.float() * inputs["attention_mask"][..., None]).sum(dim=1)
        log_odds = output.logits.diff() if names_wishes else sums.new_zeros(len(batch), 1)
        rows.append(torch.cat([torch.nn.functional.normalize(sums), log_odds], dim=1))
    return torch.cat(rows)[np.argsort(np.concatenate(batches))]
