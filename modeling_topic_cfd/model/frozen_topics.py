"""θ from topics that were fitted beforehand: LDA, or Poisson factor analysis."""

import torch

from .configuration_topic_causal import TopicCausalConfig
from .topic_model import TopicModel
from .versions import initialization

# A fixed number, so that a sentence's θ doesn't depend on its batch.
_ITERATIONS = 30
_TINY = 1e-20


class FrozenTopicModel(TopicModel):
    """Both infer a sentence's topic weights w by w ← prior + g(w) · Σ_i x_i φ_i / (φ_i · g(w)).

    For LDA that is variational inference, with g = exp ∘ digamma, φ = exp E[log β] and a prior of 1 / K. For Poisson
    factor analysis it is the multiplicative update, with g the identity, φ = p(word | topic) and no prior.
    """

    word_weights: torch.Tensor

    def __init__(self, config: TopicCausalConfig) -> None:
        super().__init__(config)
        self.is_lda = config.topic_model == "lda"
        self.register_buffer("word_weights", torch.empty(config.num_topics, config.topic_vocab_size))

    def init_buffers(self) -> None:
        super().init_buffers()
        initialization.zeros_(self.word_weights)

    def proportions(self, bag: torch.Tensor) -> torch.Tensor:
        count = len(self.word_weights)
        weights = bag.new_ones(bag.shape[0], count)
        for _ in range(_ITERATIONS):
            expected = _exp_digamma(weights) if self.is_lda else weights
            assigned = expected * ((bag / (expected @ self.word_weights).clamp(min=_TINY)) @ self.word_weights.T)
            # A trace of prior also for PFA: an empty bag then gives equal shares.
            weights = assigned + (1 / count if self.is_lda else 1e-6)
        return weights / weights.sum(-1, keepdim=True)

    def forward(self, bag: torch.Tensor, with_elbo: bool = False) -> tuple[torch.Tensor, None]:
        return self.proportions(bag), None


def _exp_digamma(values: torch.Tensor) -> torch.Tensor:
    """By the recurrence and the asymptotic series, because ONNX has no digamma."""
    shifted = values + 4
    series = shifted.log() - 1 / (2 * shifted) - 1 / (12 * shifted**2) + 1 / (120 * shifted**4)
    return (series - 1 / values - 1 / (values + 1) - 1 / (values + 2) - 1 / (values + 3)).exp()
