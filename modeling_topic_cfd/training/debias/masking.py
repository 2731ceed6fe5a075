"""`mask`: the model trains without seeing the clue phrases (O'Neill et al. 2021)."""

import random

import datasets
from transformers import PreTrainedTokenizerBase

from ...data.clues import Clues
from ...errors import InputError
from ...model.spans import trimmed
from ..tokenization import with_columns


def with_clues_masked(
    dataset: datasets.Dataset,
    clues: Clues,
    tokenizer: PreTrainedTokenizerBase,
    max_length: int,
    share: float = 1.0,
    seed: int = 0,
) -> datasets.Dataset:
    """Each token of a chosen clue phrase becomes the mask token, so the positions of spans still hold."""
    if tokenizer.mask_token_id is None:
        raise InputError("debias mask needs a tokenizer with a mask token, and this one has none.")
    if "text" not in getattr(dataset, "column_names", ()):
        raise InputError("Masking needs the data as a datasets.Dataset with a `text` column.")
    if "text_pair" in dataset.column_names:
        raise InputError("debias mask is for single sentences: pairs have no clue phrases.")
    texts = dataset["text"][:]
    encoded = tokenizer(texts, truncation=True, max_length=max_length, return_offsets_mapping=True)
    masked, draw = [], random.Random(seed)
    for text, ids, offsets in zip(texts, encoded["input_ids"], encoded["offset_mapping"], strict=True):
        hidden = {index for start, end in clues.spans(text) if draw.random() < share for index in range(start, end)}
        in_clue = [not hidden.isdisjoint(range(*trimmed(text, *offset))) for offset in offsets]
        masked.append([tokenizer.mask_token_id if hide else token for token, hide in zip(ids, in_clue, strict=True)])
    return with_columns(dataset, {"input_ids": masked})
