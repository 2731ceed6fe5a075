"""Working out why a sentence got its label."""

import os
from itertools import accumulate, pairwise

import numpy as np
import torch
from icu4py.breakers import WordBreaker

from ..errors import InputError
from ..inference.checkpoint import Checkpoint
from ..inference.decision import Decision
from ..inference.torch_engine import TorchEngine
from ..model.label_prior import Prior
from ..model.spans import Span, decode_spans, span_results, trimmed
from .explanation import Explanation, Topic, Word

_TOPICS_SHOWN = 3
_WORDS_PER_TOPIC = 8


class Explainer:
    """Shows what a model sees in a sentence. The arguments are those of [`Detector`]; it always runs on torch."""

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        threshold: float | None = None,
        class_prior: Prior | None = None,
        device: str | None = None,
    ) -> None:
        self._checkpoint = Checkpoint.open(model).alone("explained")
        self._decision = Decision.for_model(self._checkpoint.config, threshold, class_prior)
        self._engine = TorchEngine(self._checkpoint.folder, device, attention="eager")
        # The changes from hiding a word can be smaller than half precision's errors.
        self._engine.half_precision = False

    def explain(self, sentence: str) -> Explanation:
        """The result prints as a table, and shows as HTML in a notebook."""
        text = self._checked(sentence)
        words = _word_spans(text)
        mask = self._engine.tokenizer.mask_token or ""
        hidden = [text[:start] + mask + text[end:] for start, end in words]
        scores = self._engine.score([text, *hidden], self._decision)
        label = int(self._decision.labels(scores["logits"])[0])
        names = self._checkpoint.label_names
        shown_class = 1 if len(names) == 2 else label
        probability, *without = self._decision.probabilities(scores["logits"])[:, shown_class].tolist()
        offsets = self._engine.offsets([text])[0]
        has_spans = "span_logits" in scores and label == 1
        return Explanation(
            sentence=text,
            label=names[label],
            probability=probability,
            probability_of=names[shown_class],
            topics=self._topics(scores["topic_proportions"][0]) if "topic_proportions" in scores else [],
            words=[
                Word(text[start:end], start, end, attention, changed - probability)
                for (start, end), attention, changed in zip(words, self._attention(text, words), without, strict=True)
            ],
            **(span_results(text, decode_spans(text, offsets, scores["span_logits"][0].tolist())) if has_spans else {}),
        )

    def _checked(self, sentence: str) -> str:
        if not isinstance(sentence, str) or not sentence.strip():
            raise InputError(f"explain() takes one sentence, not {sentence!r:.40}.")
        text = sentence.encode(errors="replace").decode()
        length = len(self._engine.tokenizer(text, verbose=False)["input_ids"])
        if length > (window := self._engine.model.config.max_input_length):
            raise InputError(f"The text has {length:,} tokens, and the model reads {window}. Explain one sentence.")
        return text

    def _topics(self, proportions: np.ndarray) -> list[Topic]:
        table = self._checkpoint.config.get("topic_word_table") or [[]] * len(proportions)
        leading = np.argsort(-proportions, kind="stable")[:_TOPICS_SHOWN].tolist()
        return [Topic(topic, float(proportions[topic]), table[topic][:_WORDS_PER_TOPIC]) for topic in leading]

    @torch.inference_mode()
    def _attention(self, text: str, words: list[Span]) -> list[float]:
        """From [CLS], averaged over layers and heads, as shares of what goes to words and not to special tokens."""
        input_ids = torch.tensor(self._engine.tokenize([text]), device=self._engine.device)
        layers = self._engine.model(input_ids, output_attentions=True).attentions
        if not layers:
            raise InputError("This model's encoder gives no attention weights, so it cannot be explained.")
        by_token = torch.stack([layer[0, :, 0].mean(0) for layer in layers]).mean(0).cpu().numpy()
        tokens = np.array([trimmed(text, *offset) for offset in self._engine.offsets([text])[0]])
        starts, ends = np.array(words).T[:, :, None]
        overlap = (np.minimum(ends, tokens[:, 1]) - np.maximum(starts, tokens[:, 0])).clip(min=0)
        # A token that covers several words is shared between them.
        by_word = overlap / overlap.sum(axis=0).clip(min=1) @ by_token
        return (by_word / (by_word.sum() or 1)).tolist()


def _word_spans(text: str) -> list[Span]:
    """Words and punctuation marks, by Unicode's rules and ICU's dictionaries."""
    cuts = [0, *accumulate(map(len, WordBreaker(text, "en")))]
    return [(start, end) for start, end in pairwise(cuts) if text[start:end].strip()]
