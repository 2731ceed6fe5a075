"""The parts of the loss that the trainer adds to the model's cross-entropy."""

import math
from collections.abc import Mapping
from typing import Any

import torch
from torch.nn import functional

ELBO_TERM_NAMES = ("topic_kl", "topic_reconstruction", "topic_deconfounding")
_PRIOR_ITERATIONS = 100


def adjusted_cross_entropy(logits: torch.Tensor, batch: Mapping[str, Any], smoothing: float = 0.0) -> torch.Tensor:
    """The mean of loss_weight · CE(softmax(logits + logit_offsets), label), with whichever the batch has."""
    shifted = logits + batch.get("logit_offsets", 0)
    losses = functional.cross_entropy(shifted, batch["labels"].long(), reduction="none", label_smoothing=smoothing)
    return (losses * batch.get("loss_weight", 1)).sum() / (batch["labels"] >= 0).sum().clamp(min=1)


def implied_prior(batch: Mapping[str, torch.Tensor], num_labels: int) -> list[float]:
    """The class shares that this loss teaches: the one prediction for all sentences that minimises it."""
    labels = batch["labels"]
    weights = ((labels >= 0) * batch.get("loss_weight", 1)).double()
    offsets = batch.get("logit_offsets", torch.zeros(len(labels), num_labels)).double()
    counts = torch.bincount(labels.clamp(min=0), weights, num_labels)
    # Half a sentence for an absent class keeps a later change of prior finite.
    counts = counts.where(counts > 0, weights.mean() / 2)
    logits = counts.log()
    for _ in range(_PRIOR_ITERATIONS):
        logits = logits + (counts / (weights @ (logits + offsets).softmax(-1))).log()
    return logits.softmax(-1).tolist()


def span_loss(span_logits: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
    """Cross-entropy over the tokens, averaged over the four ends and the sentences. A position of -100 adds 0."""
    return functional.cross_entropy(span_logits, positions, reduction="none").mean()


def warmed_up_gamma(gamma: float, warmup: float, step: int, total_steps: int) -> float:
    """γ after `step` optimizer steps. It rises linearly over `warmup` steps, or below 1 that share of the run."""
    warmup_steps = warmup if warmup >= 1 else math.ceil(warmup * total_steps)
    return gamma * min(1.0, step / warmup_steps) if warmup_steps else gamma
