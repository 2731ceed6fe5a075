"""From texts and character offsets to token ids and token positions."""

import uuid
from collections.abc import Sequence
from typing import Any

import datasets
from transformers import PreTrainedTokenizerBase

from ..data.labels import NO_LABEL
from ..errors import InputError
from ..model.spans import SPAN_NAMES, Span, trimmed
from .ask_marks import NO_ASK, ask_positions


def tokenized(dataset: Any, tokenizer: PreTrainedTokenizerBase, max_length: int) -> Any:
    """Add token ids to a `datasets.Dataset` that has only `text`, or `text` and `text_pair`.

    With `antecedent` and `consequent` offsets it also gets `span_positions`. With `asks` it gets `ask_positions` and
    `asking`.
    """
    if not isinstance(dataset, datasets.Dataset) or not len(dataset):
        return dataset
    with_spans = "antecedent" in dataset.column_names
    with_asks = "asks" in dataset.column_names
    needed = {"span_positions": with_spans, "ask_positions": with_asks}
    if "input_ids" in dataset[0] and all(name in dataset.column_names for name in needed if needed[name]):
        return dataset
    if "text" not in dataset.column_names:
        raise InputError(f"The data set needs a `text` or an `input_ids` column, and has {dataset.column_names}.")
    # Rows of one size can be stacked by any collator.
    most_asks = max(1, *(len(asks or ()) for asks in dataset["asks"])) if with_asks else 0

    def encode(rows: dict[str, list[Any]]) -> Any:
        encoded = tokenizer(
            rows["text"],
            rows.get("text_pair"),
            truncation=True,
            max_length=max_length,
            return_offsets_mapping=with_spans or with_asks,
        )
        offsets = encoded.pop("offset_mapping", None)
        if with_spans:
            spans = [rows.get(name, [None] * len(rows["text"])) for name in SPAN_NAMES]
            encoded["span_positions"] = list(map(span_positions, rows["text"], offsets, *spans))
        if with_asks:
            marked = map(ask_positions, rows["text"], offsets, (asks or () for asks in rows["asks"]))
            encoded["ask_positions"] = [asks + [NO_ASK] * (most_asks - len(asks)) for asks in marked]
            encoded["asking"] = [NO_LABEL if asks is None else int(bool(asks)) for asks in rows["asks"]]
        return encoded

    # A given fingerprint saves hashing the tokenizer, which takes longer than tokenizing.
    return dataset.map(encode, batched=True, keep_in_memory=True, new_fingerprint=uuid.uuid4().hex, desc="Tokenizing")


def with_columns(dataset: datasets.Dataset, columns: dict[str, list[Any]]) -> datasets.Dataset:
    """Add these columns, or replace them."""

    def part(rows: Any, indices: list[int]) -> dict[str, list[Any]]:
        return {name: [values[index] for index in indices] for name, values in columns.items()}

    return dataset.map(part, batched=True, with_indices=True, keep_in_memory=True, new_fingerprint=uuid.uuid4().hex)


def span_positions(text: str, offsets: Sequence[Span], antecedent: Span | None, consequent: Span | None) -> list[int]:
    """The first and last token of each span: 0 for "no consequent", and `NO_LABEL` for what cannot be learned."""
    if antecedent is None:
        return [NO_LABEL] * 4
    tokens = [(index, *trimmed(text, *offset)) for index, offset in enumerate(offsets)]

    def ends(span: Span) -> list[int]:
        if not isinstance(span, list | tuple) or len(span) != 2 or not 0 <= span[0] < span[1] <= len(text):
            raise InputError(f"A span is [start, end] within its text, or None. {text!r:.60} has {span!r:.60}.")
        inside = [index for index, start, end in tokens if start < end and start < span[1] and end > span[0]]
        is_cut_off = trimmed(text, *span)[1] > max(end for _, _, end in tokens)
        return [inside[0], NO_LABEL if is_cut_off else inside[-1]] if inside else [NO_LABEL] * 2

    return ends(antecedent) + ([0, 0] if consequent is None else ends(consequent))
