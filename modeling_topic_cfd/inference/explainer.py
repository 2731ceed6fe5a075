"""Why a sentence got its label, and how that looks in a terminal, a browser and a notebook."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from itertools import accumulate, compress, pairwise
from typing import Any, NamedTuple

import jinja2
import numpy as np
import torch
from icu4py.breakers import WordBreaker

from ..errors import InputError, printable
from ..model.label_prior import Prior
from ..model.spans import SPAN_NAMES, Span, decode_spans, span_results, trimmed
from ..text.markup import CleanText
from .checkpoint import Checkpoint
from .decision import Decision
from .engines.base import TopicCheck, tokenizable
from .engines.torch_engine import TorchEngine

_BAR_WIDTH = 12
# Smaller changes than this are not drawn at full strength, even if they are the sentence's largest.
_LEAST_FULL_CHANGE = 0.1
_LEAST_SHOWN_CHANGE = 0.02
_DRAWS = 48  # of words to hide, each of which is also tried the other way round

_TOPICS_SHOWN = 3
_WORDS_PER_TOPIC = 8


class Word(NamedTuple):
    text: str
    start: int
    end: int
    attention: float  # its share of the attention from [CLS]
    change_if_hidden: float  # of the probability


class Topic(NamedTuple):
    topic: int
    share: float
    words: list[str]


@dataclass(frozen=True)
class Explanation:
    """What `Explainer.explain` found. A span is `{"text", "start", "end"}`, or None."""

    sentence: str
    label: str
    probability: float
    probability_of: str  # class 1 out of two, otherwise the label
    topics: list[Topic]
    words: list[Word]
    antecedent: dict[str, Any] | None = None
    consequent: dict[str, Any] | None = None
    # Only where no word matters alone: each one's mean change when about half of the others are hidden too.
    mean_changes: Sequence[float] = ()

    def to_html(self) -> str:
        """A whole page that needs no other file."""
        return self._render(whole_page=True)

    def _repr_html_(self) -> str:
        return self._render(whole_page=False)

    def __str__(self) -> str:
        lines = [self.sentence, "", f"{self.label} (probability of {self.probability_of}: {self.probability:.3f})"]
        lines += [f"{name}: {span['text']}" for name, span in self._spans.items()]
        lines += [f"topic {topic} ({share:.0%}): {', '.join(words)}" for topic, share, words in self.topics]
        lines += ["", f"{'attention':<{_BAR_WIDTH + 8}}{'change if hidden':<{_BAR_WIDTH + 9}}word"]
        for word, attention, change in self._scaled_words:
            bars = [("█" * round(abs(share) * _BAR_WIDTH)).ljust(_BAR_WIDTH) for share in (attention, change)]
            lines.append(f"{word.attention:5.1%} {bars[0]}  {word.change_if_hidden:+.3f} {bars[1]}  {word.text}")
        return "\n".join(map(printable, [*lines, *(["", self._why_no_change] if self._why_no_change else [])]))

    @property
    def _why_no_change(self) -> str:
        if not self.mean_changes:
            return ""
        return (
            "No single word decides: with any one hidden, the rest give nearly the same probability. "
            "So each word's change is its mean when about half of the others are hidden too."
        )

    @property
    def _spans(self) -> dict[str, dict[str, Any]]:
        return {name: span for name in SPAN_NAMES if (span := getattr(self, name))}

    @property
    def _scaled_words(self) -> list[tuple[Word, float, float]]:
        """Each word with the change that is shown, and then its attention and that change as shares of the largest."""
        attention = max(word.attention for word in self.words) or 1
        changes = self.mean_changes or [word.change_if_hidden for word in self.words]
        largest = max(_LEAST_FULL_CHANGE, *map(abs, changes))
        return [
            (word._replace(change_if_hidden=own), word.attention / attention, own / largest)
            for word, own in zip(self.words, changes, strict=True)
        ]

    def _render(self, whole_page: bool) -> str:
        source = resources.files(__package__).joinpath("explanation.html.jinja").read_text("utf-8")
        template = jinja2.Template(source, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
        return template.render(
            it=self,
            spans=self._spans,
            words=self._scaled_words,
            why_no_change=self._why_no_change,
            whole_page=whole_page,
        )


class Explainer:
    """Shows what a model sees in a sentence. It always runs on torch.

    Args:
        model: A ready detector, a checkpoint's folder, or its name on the Hub. The default is `"ready:open"`.
        threshold: With two classes, give label 1 from this probability on. By default the most probable label wins.
        class_prior: The class shares to predict for: one per label, `"uniform"`, or the share of class 1.
        device: Such as `"cpu"` or `"cuda:1"`. By default a GPU, if there is one.

    Raises:
        InputError: If the model cannot be loaded, or is an ensemble.
    """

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
        self._topic_check = TopicCheck(self._engine)

    def explain(self, sentence: str) -> Explanation:
        """Classify one sentence, and again with each of its words hidden.

        Args:
            sentence: A text that fits the model's window.

        Returns:
            The label, the leading topics, the spans, and each word's attention and effect. It prints as a table,
                and shows as HTML in a notebook.

        Raises:
            InputError: If the sentence is blank or too long.
        """
        source = self._checked(sentence)
        clean = CleanText(source)
        text = clean.text
        words = _word_spans(text)
        hidden = [self._hiding(text, [word]) for word in words]
        scores = self._engine.score([text, *hidden], self._decision)
        label = int(self._decision.labels(scores["logits"])[0])
        names = self._checkpoint.label_names
        shown_class = 1 if len(names) == 2 else label
        probability, *without = self._decision.probabilities(scores["logits"])[:, shown_class].tolist()
        is_spread = max(abs(changed - probability) for changed in without) < _LEAST_SHOWN_CHANGE
        offsets = self._engine.offsets([text])[0]
        has_spans = "span_logits" in scores and label == 1
        spans = decode_spans(text, offsets, scores["span_logits"][0].tolist()) if has_spans else {}
        places = map(clean.in_source, words)
        return Explanation(
            sentence=source,
            label=names[label],
            probability=probability,
            probability_of=names[shown_class],
            topics=self._topics(scores["topic_proportions"][0]) if "topic_proportions" in scores else [],
            mean_changes=self._mean_changes(text, words, shown_class) if is_spread else (),
            words=[
                Word(source[start:end], start, end, attention, changed - probability)
                for (start, end), attention, changed in zip(places, self._attention(text, words), without, strict=True)
            ],
            **span_results(source, {name: span and clean.in_source(span) for name, span in spans.items()}),
        )

    def _mean_changes(self, text: str, words: list[Span], shown_class: int) -> list[float]:
        """Banzhaf values, by least squares. They show cues that stand in for one another, as "if" and "would" do."""
        drawn = np.random.default_rng(0).random((_DRAWS, len(words))) < 0.5
        hidden = np.concatenate([drawn, ~drawn])
        texts = [self._hiding(text, list(compress(words, own))) for own in hidden]
        chances = self._decision.probabilities(self._engine.score(texts, self._decision)["logits"])[:, shown_class]
        return np.linalg.lstsq(hidden - 0.5, chances - chances.mean())[0].tolist()

    def _hiding(self, text: str, words: list[Span]) -> str:
        for start, end in reversed(words):
            text = text[:start] + (self._engine.tokenizer.mask_token or "") + text[end:]
        return text

    def _checked(self, sentence: str) -> str:
        if not isinstance(sentence, str) or not sentence.strip():
            raise InputError(f"explain() takes one sentence, not {sentence!r:.40}.")
        text = tokenizable(sentence)
        length = len(self._engine.tokenizer(text, verbose=False)["input_ids"])
        if length > (window := self._engine.model.config.max_input_length):
            raise InputError(f"The text has {length:,} tokens, and the model reads {window}. Explain one sentence.")
        return text

    def _topics(self, proportions: np.ndarray) -> list[Topic]:
        if not self._topic_check.has_topic(proportions):
            return []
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
