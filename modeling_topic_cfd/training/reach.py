"""What a model says of its own training sentences, and so how sure it can get."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from transformers import PreTrainedTokenizerBase

Inputs = dict[str, Any]  # of one tokenized sentence

_BATCH_SIZE = 16


@contextmanager
def without_class_prior(config: Any) -> Iterator[None]:
    class_prior, config.class_prior = config.class_prior, None
    try:
        yield
    finally:
        config.class_prior = class_prior


@torch.no_grad()
def own_logits(model: Any, rows: Sequence[Inputs], tokenizer: PreTrainedTokenizerBase) -> Iterator[torch.Tensor]:
    """A batch at a time, without the class prior. It leaves the model in evaluation mode."""
    for start in range(0, len(rows), _BATCH_SIZE):
        batch = tokenizer.pad(rows[start : start + _BATCH_SIZE], return_tensors="pt").to(model.device)
        with without_class_prior(model.config):
            logits = model.eval()(**batch, return_dict=True).logits
        yield logits


def top_log_odds(model: Any, positives: list[Inputs], tokenizer: PreTrainedTokenizerBase) -> float | None:
    """The highest log-odds of class 1 among these sentences, without temperature and class prior.

    A class prior or threshold that is beyond it can then be warned of.
    """
    if model.config.num_labels != 2:
        return None
    rows = sorted(positives, key=lambda row: len(row["input_ids"]))
    highest = max(float(logits.diff().max()) for logits in own_logits(model, rows, tokenizer))
    return round(highest * model.config.temperature, 2)
