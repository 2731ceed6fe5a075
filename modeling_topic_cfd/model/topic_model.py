"""The bag of tokens, and the neural topic model over it."""

from collections.abc import Sequence

import torch
from torch import nn
from torch.nn import functional

from .configuration_topic_causal import TopicCausalConfig
from .versions import initialization

# The log frequency of a vocabulary slot that no token fills: it gets no probability.
UNUSED_SLOT = -1e4


class TopicModel(nn.Module):
    """Counts a sentence's tokens, and infers topic proportions θ from the counts.

    The vocabulary has a fixed number of slots, so filling it changes no shape and no optimizer goes stale.
    """

    slot_of_token: torch.Tensor
    log_frequency: torch.Tensor

    def __init__(self, config: TopicCausalConfig) -> None:
        super().__init__()
        self.register_buffer("slot_of_token", torch.empty(config.encoder_config.vocab_size, dtype=torch.int32))
        self.register_buffer("log_frequency", torch.empty(config.topic_vocab_size))

    def init_buffers(self) -> None:
        initialization.constant_(self.slot_of_token, -1)
        initialization.constant_(self.log_frequency, UNUSED_SLOT)

    @property
    def vocabulary_size(self) -> int:
        """How many slots hold a token."""
        return int((self.slot_of_token >= 0).sum())

    @torch.no_grad()
    def set_vocabulary(self, token_ids: Sequence[int], counts: Sequence[int]) -> None:
        """Put these tokens, seen so often in the corpus, in the first slots."""
        self.slot_of_token.fill_(-1)
        self.slot_of_token[list(token_ids)] = torch.arange(len(token_ids)).to(self.slot_of_token)
        frequency = torch.tensor(counts).to(self.log_frequency)
        self.log_frequency.fill_(UNUSED_SLOT)
        self.log_frequency[: len(counts)] = (frequency / frequency.sum()).log()

    def bag_of_words(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        slots = self.slot_of_token[input_ids].long()
        counted = ((slots >= 0) & (attention_mask != 0)).to(self.log_frequency.dtype)
        empty = counted.new_zeros(input_ids.shape[0], self.log_frequency.shape[0])
        return empty.scatter_add(1, slots.clamp(min=0), counted)

    @torch.no_grad()
    def bag_of_vectors(self, vectors: torch.Tensor, attention_mask: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
        """The bag for `inputs_embeds`: a vector counts if it is a known token's row of the embedding table."""
        # One token outside the vocabulary too, so that an empty vocabulary still has a nearest token.
        tokens = torch.cat([(self.slot_of_token >= 0).nonzero()[:, 0], self.slot_of_token.argmin()[None]])
        nearest = tokens[torch.cdist(vectors.float(), table[tokens].float()[None]).argmin(-1)]
        is_token = torch.isclose(vectors, table[nearest].to(vectors.dtype), atol=1e-6).all(-1)
        return self.bag_of_words(nearest, attention_mask * is_token)

    def proportions(self, bag: torch.Tensor) -> torch.Tensor:
        """θ, without sampling."""
        raise NotImplementedError


class NeuralTopicModel(TopicModel):
    """A variational autoencoder (Nguyen and Nguyen 2024, arXiv 2409.16668)."""

    def __init__(self, config: TopicCausalConfig) -> None:
        super().__init__(config)
        self.relu_decoder = config.topic_decoder == "relu"
        self.hidden = nn.Linear(config.topic_vocab_size, config.topic_hidden_size)
        self.mean = nn.Linear(config.topic_hidden_size, config.num_topics)
        self.log_deviation = nn.Linear(config.topic_hidden_size, config.num_topics)
        # Its weight is Φ, with one row per word.
        self.decoder = nn.Linear(config.num_topics, config.topic_vocab_size, bias=self.relu_decoder)

    def proportions(self, bag: torch.Tensor) -> torch.Tensor:
        return self.posterior(bag)[0].softmax(-1)

    def posterior(self, bag: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """μ and log σ of q(z | x)."""
        hidden = functional.softplus(self.hidden(bag))
        # Bounded because a text that repeats a word hundreds of times would overflow exp().
        return self.mean(hidden), self.log_deviation(hidden).clamp(-8, 4)

    def word_log_probabilities(self, proportions: torch.Tensor) -> torch.Tensor:
        """log p(word | θ)."""
        logits = self.decoder(proportions)
        if self.relu_decoder:
            return logits.relu().masked_fill(self.log_frequency == UNUSED_SLOT, UNUSED_SLOT).log_softmax(-1)
        return (logits + self.log_frequency).log_softmax(-1)

    def forward(self, bag: torch.Tensor, with_elbo: bool = False) -> tuple[torch.Tensor, torch.Tensor | None]:
        """θ, and if asked one row per sentence of (KL, reconstruction, D).

        KL = KL(q(z|x) ‖ N(0, I)), reconstruction = −Σ x_i log p(i | θ), and D = Σ x_i log((1 + cos(φ_i, θ)) / 2).
        """
        mean, log_deviation = self.posterior(bag)
        latent = mean + log_deviation.exp() * torch.randn_like(mean) if self.training else mean
        proportions = latent.softmax(-1)
        if not with_elbo:
            return proportions, None
        kl = 0.5 * (mean**2 + (2 * log_deviation).exp() - 1 - 2 * log_deviation).sum(-1)
        reconstruction = -(bag * self.word_log_probabilities(proportions)).sum(-1)
        cosine = functional.normalize(proportions, dim=-1) @ functional.normalize(self.decoder.weight, dim=-1).T
        deconfounding = (bag * ((1 + cosine) / 2).clamp(min=1e-6).log()).sum(-1)
        return proportions, torch.stack([kl, reconstruction, deconfounding], dim=-1)
