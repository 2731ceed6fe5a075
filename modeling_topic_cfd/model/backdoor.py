"""Backdoor adjustment over the topics: p(y | do(x)) = the mean of p(y | x, θ) over the corpus's θ."""

import torch
from torch import nn

from .versions import initialization

MIXTURES = 32


class TopicBackdoor(nn.Module):
    """The topic mixtures to average over, and what a mixture adds to each label's logit. Training fits both."""

    mixtures: torch.Tensor
    effects: torch.Tensor

    def __init__(self, num_topics: int, num_labels: int) -> None:
        super().__init__()
        self.register_buffer("mixtures", torch.empty(MIXTURES, num_topics))
        self.register_buffer("effects", torch.empty(num_topics, num_labels))

    def init_buffers(self) -> None:
        initialization.constant_(self.mixtures, 1 / self.mixtures.shape[1])
        initialization.zeros_(self.effects)

    def forward(self, proportions: torch.Tensor) -> torch.Tensor:
        return proportions @ self.effects
