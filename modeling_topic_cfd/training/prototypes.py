"""Keeping the label prototypes up to date."""

from typing import Any

import torch
from accelerate import Accelerator
from transformers import TrainerCallback

from ..model.intervention import PrototypeIntervention


class PrototypeUpdater(TrainerCallback):
    """Collects one optimizer step's sentence vectors, from all its batches and processes, and then updates."""

    def __init__(self, intervention: PrototypeIntervention, accelerator: Accelerator) -> None:
        self.intervention = intervention
        self.accelerator = accelerator
        self.sums = torch.zeros_like(intervention.prototypes)
        self.counts = torch.zeros_like(intervention.prototype_weights)

    @torch.no_grad()
    def collect(self, sentence_embeddings: torch.Tensor, labels: torch.Tensor) -> None:
        members = (labels.view(-1, 1) == torch.arange(len(self.counts), device=labels.device)).to(self.sums)
        self.sums += (members[:, :, None] * sentence_embeddings[:, None].to(self.sums)).sum(0)
        self.counts += members.sum(0)

    def on_optimizer_step(self, *args: Any, **kwargs: Any) -> None:
        sums, counts = self.accelerator.reduce((self.sums, self.counts), reduction="sum")
        # An overflow in half precision skips the step, and must not stay in the running means either.
        if sums.isfinite().all():
            self.intervention.update_prototypes(sums, counts)
        self.sums.zero_()
        self.counts.zero_()
