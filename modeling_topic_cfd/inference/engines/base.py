"""What all engines share: texts go in, in batches of similar length, and a row of scores for each comes out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ...evaluation.voting import vote
from ...model.spans import Span
from ..decision import Decision

# `logits`, and from a model that has them `topic_proportions`, `span_logits` and `ask_logits`.
Scores = dict[str, np.ndarray]
OUTPUT_NAMES = ("logits", "topic_proportions", "span_logits", "ask_logits")
_TOKEN_OUTPUTS = {"span_logits", "ask_logits"}
_ROUNDING = 1e-6

# Padding beyond this share of the budget costs more than starting another batch.
_MOST_PADDING = 1 / 32


class Engine(ABC):
    name: str
    pad_id: int
    token_budget = 1024

    @abstractmethod
    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        """Cut to the model's window, and not padded."""

    @abstractmethod
    def offsets(self, texts: Sequence[str]) -> list[list[Span]]:
        """Where each of those tokens is in its text."""

    @abstractmethod
    def run(self, inputs: dict[str, np.ndarray]) -> Scores:
        """One padded batch."""

    def score(self, texts: Sequence[str], decision: Decision) -> Scores:
        """In the order of `texts`. An approximate engine takes most care where `decision` is close."""
        return self.score_tokens(self.tokenize(texts))

    def score_tokens(self, token_ids: Sequence[Sequence[int]]) -> Scores:
        batches = list(length_sorted_batches([len(row) for row in token_ids], self.token_budget))
        parts = [self.run(padded_inputs([token_ids[index] for index in batch], self.pad_id)) for batch in batches]
        for part in parts:
            for name in _TOKEN_OUTPUTS & part.keys():
                # One array per sentence, since batches differ in length.
                part[name] = np.fromiter(part[name], dtype=object)
        input_order = np.argsort(np.concatenate(batches))
        return {name: np.concatenate([part[name] for part in parts])[input_order] for name in parts[0]}

    def logits(self, texts: Sequence[str]) -> np.ndarray:
        """Under the checkpoint's own prior."""
        return self.score(texts, Decision())["logits"]


class TopicCheck:
    """Tells the sentences with no word that the topic model knows: they get the proportions of no text at all."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @cached_property
    def _of_nothing(self) -> np.ndarray:
        return self._engine.score([""], Decision())["topic_proportions"]

    def has_topic(self, proportions: np.ndarray) -> np.ndarray:
        return np.abs(proportions - self._of_nothing).max(axis=-1) > _ROUNDING


class EnsembleEngine(Engine):
    """The label and its probability are voted on. Topics and spans are the first member's."""

    def __init__(self, groups: list[list[Engine]]) -> None:
        self.groups = groups
        self.first = groups[0][0]
        self.name = "+".join(dict.fromkeys(member.name for group in groups for member in group))

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        return self.first.tokenize(texts)

    def offsets(self, texts: Sequence[str]) -> list[list[Span]]:
        return self.first.offsets(texts)

    def run(self, inputs: dict[str, np.ndarray]) -> Scores:
        return self._voted([[member.run(inputs) for member in group] for group in self.groups], Decision())

    def score(self, texts: Sequence[str], decision: Decision) -> Scores:
        return self._voted([[member.score(texts, decision) for member in group] for group in self.groups], decision)

    def _voted(self, scores: list[list[Scores]], decision: Decision) -> Scores:
        def as_logits(probabilities: np.ndarray) -> np.ndarray:
            """Those that `decision` turns back into these probabilities."""
            return np.log(probabilities.clip(min=1e-300)) - decision.shift

        groups = [[decision.probabilities(member["logits"]) for member in group] for group in scores]
        return scores[0][0] | {"logits": as_logits(vote(groups, lambda voter: decision.labels(as_logits(voter))))}


def tokenizable(text: str) -> str:
    """Half a surrogate pair, as in a cut-off emoji, is more than a tokenizer takes."""
    return text.encode(errors="replace").decode()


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
