"""The screen's network in torch, and the tensors that NumPy runs it from."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from transformers import AutoTokenizer

from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from .network import DILATIONS, Packed

_EMBEDDING_SIZE, _WIDTH = 64, 128
_SPELLING_SLOTS = 1 << 14
_INPUT_DROPOUT, _POOLED_DROPOUT = 0.2, 0.1
_TOKENS_AT_ONCE = 2048
# From here on, one character says about as much as a few letters do.
_FIRST_EAST_ASIAN = "\u3000"


class Vocabulary:
    """What is known of each token before training: the encoder's vector for it, and its spelling."""

    def __init__(self, vectors: torch.Tensor, spellings: Sequence[str | None], unknown: int | None = None) -> None:
        self.unknown = unknown  # the token that stands for whatever the tokenizer cannot spell
        self.vectors = functional.normalize(vectors - vectors.mean(0)) * vectors.shape[1] ** 0.5
        self.spelling_slots = cache(lambda token: _spelling_slots(spellings[token] or ""))

    @classmethod
    def of(cls, folder: Path) -> Self:
        model = TopicCausalForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
        vectors = model.get_input_embeddings().weight.detach()
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        return cls(vectors, tokenizer.convert_ids_to_tokens(list(range(len(vectors)))), tokenizer.unk_token_id)


class Student(nn.Module):
    """A token's embedding is made from the vocabulary's facts, so what is learned of one carries over to its like."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.of_vector = nn.Linear(vocabulary.vectors.shape[1], _EMBEDDING_SIZE)
        self.of_spelling = nn.EmbeddingBag(_SPELLING_SLOTS, _EMBEDDING_SIZE, mode="sum")
        nn.init.zeros_(self.of_spelling.weight)
        sizes = [_EMBEDDING_SIZE] + [_WIDTH] * (len(DILATIONS) - 1)
        self.convolutions = nn.ModuleList(nn.Linear(3 * size, _WIDTH) for size in sizes)
        self.hidden, self.output = nn.Linear(_WIDTH, _WIDTH), nn.Linear(_WIDTH, 1)

    def forward(self, batch: Packed) -> torch.Tensor:
        """The log-odds of class 1."""
        distinct, places = np.unique(batch.tokens, return_inverse=True)
        states = functional.embedding(torch.from_numpy(places), self._embeddings(distinct))
        for number, (reach, convolution) in enumerate(zip(DILATIONS, self.convolutions, strict=True)):
            left, right = (
                states.roll(-step, 0) * torch.from_numpy(batch.has_neighbour(step)) for step in (-reach, reach)
            )
            features = convolution(torch.cat([left, states, right], 1)).relu()
            states = states + features if number else features
        pooled = torch.segment_reduce(states, "max", lengths=torch.from_numpy(batch.lengths))
        return self.output(self.hidden(functional.dropout(pooled, _POOLED_DROPOUT, self.training)).relu())[:, 0]

    @torch.no_grad()
    def tensors(self, own_rows: np.ndarray, tokens: np.ndarray) -> dict[str, np.ndarray]:
        """To keep the file small, only the tokens in `own_rows` get a row. Each other of `tokens` takes the nearest."""
        self.eval()
        table = self._embeddings(own_rows)
        row_of_token = np.zeros(len(self.vocabulary.vectors), np.min_scalar_type(len(own_rows)))
        others = np.setdiff1d(tokens, own_rows)
        for start in range(0, len(others), _TOKENS_AT_ONCE):
            part = others[start : start + _TOKENS_AT_ONCE]
            row_of_token[part] = (
                torch.addmm(table.square().sum(1), self._embeddings(part), table.T, alpha=-2).numpy().argmin(1)
            )
        row_of_token[own_rows] = np.arange(len(own_rows))
        layers = {name: one.numpy() for name, one in self.state_dict().items() if not name.startswith("of_")}
        return layers | {"embeddings": table.half().numpy(), "row_of_token": row_of_token}

    def _embeddings(self, tokens: np.ndarray) -> torch.Tensor:
        slots = Packed.of([self.vocabulary.spelling_slots(token) for token in tokens.tolist()])
        vectors = functional.dropout(self.vocabulary.vectors[torch.from_numpy(tokens)], _INPUT_DROPOUT, self.training)
        return self.of_vector(vectors) + self.of_spelling(
            torch.from_numpy(slots.tokens), torch.from_numpy(slots.starts)
        )


def _spelling_slots(token: str) -> list[int]:
    """A Japanese ending is cut into tokens in many ways, and a typing mistake makes rare ones."""
    token = token.lower()
    pieces = [f"^{token[:2]}", f"{token[-2:]}$", f"={token.strip('▁#Ġ')}"]
    for start, character in enumerate(token):
        sizes = (1, 2, 3) if character >= _FIRST_EAST_ASIAN else (3,)
        pieces += [token[start : start + size] for size in sizes if start + size <= len(token)]
    return [zlib.crc32(piece.encode()) % _SPELLING_SLOTS for piece in pieces]
