"""How sure a trained model can get, so that a class prior or threshold beyond that can be warned of."""

from typing import Any

import torch
from transformers import PreTrainedTokenizerBase

from ..model.label_prior import prior_shift

_BATCH_SIZE = 16


@torch.no_grad()
def top_log_odds(model: Any, positives: list[dict[str, Any]], tokenizer: PreTrainedTokenizerBase) -> float | None:
    """The highest log-odds of class 1 among these tokenized sentences, without temperature and class prior."""
    config = model.config
    if config.num_labels != 2:
        return None
    rows = sorted(positives, key=lambda row: len(row["input_ids"]))
    batches = (rows[start : start + _BATCH_SIZE] for start in range(0, len(rows), _BATCH_SIZE))
    padded = (tokenizer.pad(batch, return_tensors="pt").to(model.device) for batch in batches)
    highest = max(float(model.eval()(**batch, return_dict=True).logits.diff().max()) for batch in padded)
    shift = [0.0, 0.0] if config.class_prior is None else prior_shift(config.class_prior, config.train_prior)
    return round((highest - shift[1] + shift[0]) * config.temperature, 2)
