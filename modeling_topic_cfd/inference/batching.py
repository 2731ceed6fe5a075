"""Batches of similar length under a token budget."""

from collections.abc import Iterator, Sequence

import numpy as np

# Padding beyond this share of the budget costs more than starting another batch.
_MOST_PADDING = 1 / 32


def length_sorted_batches(lengths: Sequence[int], token_budget: int) -> Iterator[list[int]]:
    """Indices into `lengths`. With its padding a batch fits the budget, unless it is one longer sentence."""
    batch: list[int] = []
    tokens = 0
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        padded = (len(batch) + 1) * lengths[index]
        if batch and (padded > token_budget or padded - tokens - lengths[index] > token_budget * _MOST_PADDING):
            yield batch
            batch, tokens = [], 0
        batch.append(index)
        tokens += lengths[index]
    if batch:
        yield batch


def padded_inputs(token_ids: Sequence[Sequence[int]], pad_id: int) -> dict[str, np.ndarray]:
    lengths = np.array([len(row) for row in token_ids])
    mask = np.arange(lengths.max()) < lengths[:, None]
    input_ids = np.full(mask.shape, pad_id, dtype=np.int64)
    input_ids[mask] = np.concatenate(token_ids)
    return {"input_ids": input_ids, "attention_mask": mask.astype(np.int64)}
