"""Teaching the ask head: from marked wanted things to token positions, and their loss."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch.nn import functional

from ..data.labels import NO_LABEL
from ..errors import InputError
from ..model.asks import ASKING, END, FAULT, FIRST_TAG, INSIDE, START, TAGS
from ..model.spans import Span, trimmed

NO_ASK = [NO_LABEL] * 3
# A marking's log-likelihood is summed over the tokens, so it is several times a sentence's cross-entropy.
_MARKING_WEIGHT = 0.25
_SIDE_WEIGHT = 0.5


def ask_positions(text: str, offsets: Sequence[Span], asks: Sequence[Mapping[str, Any]]) -> list[list[int]]:
    """The first token, last token and tag of each ask within the window. One without a kind and form has no tag."""
    tokens = [(index, *trimmed(text, *offset)) for index, offset in enumerate(offsets)]
    positions: list[list[int]] = []
    for ask in sorted(asks, key=lambda ask: ask["start"]):
        tag = (ask.get("kind"), ask.get("form"))
        if not 0 <= ask["start"] < ask["end"] <= len(text) or (all(tag) and tag not in TAGS):
            raise InputError(
                f"An ask has a start and an end within its text, and one of these kinds and forms: {TAGS}. "
                f"{text!r:.60} has {ask!r:.100}."
            )
        taken = positions[-1][1] if positions else -1
        inside = [index for index, start, end in tokens if max(start, ask["start"]) < min(end, ask["end"])]
        if inside := [index for index in inside if index > taken]:
            positions.append([inside[0], inside[-1], TAGS.index(tag) if all(tag) else NO_LABEL])
    return positions


def ask_loss(scores: torch.Tensor, batch: Mapping[str, torch.Tensor]) -> torch.Tensor:
    """The negative log-likelihood of each marking, and cross-entropies for asking at all, the tags and faults."""
    first, last, tags = batch["ask_positions"].unbind(-1)
    place = torch.arange(scores.shape[1], device=scores.device)
    is_inside = (place >= first[..., None]) & (place <= last[..., None])
    roles = {START: place == first[..., None], END: place == last[..., None], INSIDE: is_inside}
    marked = sum((scores[..., column] * holds.sum(1)).sum(1) for column, holds in roles.items())
    loss = _MARKING_WEIGHT * (_log_total(scores) - marked)

    tag_scores = is_inside.to(scores.dtype) @ scores[..., FIRST_TAG:] / is_inside.sum(-1, keepdim=True).clamp(min=1)
    loss = loss + _SIDE_WEIGHT * functional.cross_entropy(tag_scores.mT, tags, reduction="none").sum(1)
    loss = loss + _misses(scores[:, 0, ASKING], batch["asking"])
    if "fault" in batch:
        loss = loss + _SIDE_WEIGHT * _misses(scores[:, 0, FAULT], batch["fault"])
    is_labelled = batch["asking"] != NO_LABEL
    return (loss * is_labelled).sum() / is_labelled.sum().clamp(min=1)


def _misses(log_odds: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    misses = functional.binary_cross_entropy_with_logits(log_odds, labels.float(), reduction="none")
    return misses * (labels != NO_LABEL)


def _log_total(scores: torch.Tensor) -> torch.Tensor:
    """The forward algorithm, over a batch. Padding scores so low that it adds nothing."""
    closed, unfinished = scores.new_zeros(len(scores)), scores.new_full((len(scores),), -1e9)
    for start, end, inside in zip(*(scores[..., column].unbind(1) for column in (START, END, INSIDE)), strict=True):
        unfinished = torch.logaddexp(unfinished, closed + start) + inside
        closed = torch.logaddexp(closed, unfinished + end)
    return closed
