"""The leading topic of a sentence that the encoder never reads, by the checkpoint's topic model in NumPy."""

import numpy as np
from safetensors import safe_open

from .needs import Checkpoint
from .network import Packed

_PREFIX = "topic_model."
# As in `model/frozen_topics.py`, which needs torch.
_ITERATIONS, _TINY, _TRACE_OF_PRIOR = 30, 1e-20, 1e-6


class LeadingTopics:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._kind = checkpoint.config.get("topic_model")
        self._weights: dict[str, np.ndarray] = {}
        for path in checkpoint.folder.glob("model*.safetensors"):
            with safe_open(path, "numpy") as file:
                names = [name for name in list(file.keys()) if name.startswith(_PREFIX)]
                self._weights |= {name.removeprefix(_PREFIX): file.get_tensor(name) for name in names}

    def of(self, sentences: Packed) -> list[int | None]:
        """None for a sentence with no word that the topic model knows."""
        topics = np.full(len(sentences.lengths), None)
        if self._weights:
            slots = self._weights["slot_of_token"][sentences.tokens]
            counts = sentences.sums(slots >= 0)
            words = Packed(slots[slots >= 0], counts[counts > 0])
            topics[counts > 0] = (self._neural(words) if self._kind == "neural" else self._frozen(words)).argmax(axis=1)
        return topics.tolist()

    def _neural(self, words: Packed) -> np.ndarray:
        weights = self._weights
        hidden = np.logaddexp(0, words.sums(weights["hidden.weight"].T[words.tokens]) + weights["hidden.bias"])
        return hidden @ weights["mean.weight"].T + weights["mean.bias"]

    def _frozen(self, words: Packed) -> np.ndarray:
        from scipy.special import digamma

        is_lda, of_words = self._kind == "lda", self._weights["word_weights"].T[words.tokens]
        count = of_words.shape[1]
        weights = np.ones((len(words.lengths), count))
        for _ in range(_ITERATIONS):
            shares = of_words * np.repeat(np.exp(digamma(weights)) if is_lda else weights, words.lengths, axis=0)
            shares /= shares.sum(axis=1, keepdims=True).clip(min=_TINY)
            weights = words.sums(shares) + (1 / count if is_lda else _TRACE_OF_PRIOR)
        return weights
