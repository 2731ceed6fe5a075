"""Backdoor adjustment over the labels, through one prototype per label."""

import torch
from torch import nn
from torch.nn import functional

from .versions import initialization

# Per optimizer step, so a prototype forgets what the encoder was like some fifty steps ago.
PROTOTYPE_DECAY = 0.98


class PrototypeIntervention(nn.Module):
    """h'_l = GELU(Linear([h, Linear(c_l)])) for each label l, where c_l is that label's mean sentence vector."""

    prototypes: torch.Tensor
    prototype_weights: torch.Tensor

    def __init__(self, hidden_size: int, num_labels: int) -> None:
        super().__init__()
        self.project = nn.Linear(hidden_size, hidden_size)
        self.combine = nn.Linear(2 * hidden_size, hidden_size)
        self.register_buffer("prototypes", torch.empty(num_labels, hidden_size))
        self.register_buffer("prototype_weights", torch.empty(num_labels))

    def init_buffers(self) -> None:
        initialization.zeros_(self.prototypes)
        initialization.zeros_(self.prototype_weights)

    def forward(self, sentence: torch.Tensor) -> torch.Tensor:
        """(batch, hidden) -> (batch, labels, hidden)."""
        sentence, prototypes = torch.broadcast_tensors(sentence[:, None], self.project(self.prototypes)[None])
        return functional.gelu(self.combine(torch.cat([sentence, prototypes], dim=-1)))

    @torch.no_grad()
    def update_prototypes(self, sums: torch.Tensor, counts: torch.Tensor) -> None:
        """Fold one optimizer step's sentence vectors, summed per label, into the running means."""
        self.prototype_weights.mul_(PROTOTYPE_DECAY).add_(counts)
        # A weight below 1 belongs to a label with no sentence in this step, whose surplus is 0.
        surplus = sums - counts[:, None] * self.prototypes
        self.prototypes.add_(surplus / self.prototype_weights.clamp(min=1)[:, None])
