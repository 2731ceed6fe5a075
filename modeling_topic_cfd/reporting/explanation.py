"""An explanation, and how it looks in a terminal, a browser and a notebook."""

import unicodedata
from dataclasses import dataclass
from importlib import resources
from typing import Any, NamedTuple

import jinja2

from ..model.spans import SPAN_NAMES

_BAR_WIDTH = 12
# Smaller changes than this are not drawn at full strength, even if they are the sentence's largest.
_LEAST_FULL_CHANGE = 0.1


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
    sentence: str
    label: str
    probability: float
    probability_of: str  # class 1 out of two, otherwise the label
    topics: list[Topic]
    words: list[Word]
    antecedent: dict[str, Any] | None = None
    consequent: dict[str, Any] | None = None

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
        # A control character in the text could move the cursor or recolour the terminal.
        return "\n".join("".join(" " if unicodedata.category(c) == "Cc" else c for c in line) for line in lines)

    @property
    def _spans(self) -> dict[str, dict[str, Any]]:
        return {name: span for name in SPAN_NAMES if (span := getattr(self, name))}

    @property
    def _scaled_words(self) -> list[tuple[Word, float, float]]:
        """Each word with its attention and its change, as shares of the largest."""
        attention = max(word.attention for word in self.words) or 1
        change = max(_LEAST_FULL_CHANGE, *(abs(word.change_if_hidden) for word in self.words))
        return [(word, word.attention / attention, word.change_if_hidden / change) for word in self.words]

    def _render(self, whole_page: bool) -> str:
        source = resources.files(__package__).joinpath("explanation.html.jinja").read_text("utf-8")
        template = jinja2.Template(source, autoescape=True, trim_blocks=True, undefined=jinja2.StrictUndefined)
        return template.render(it=self, spans=self._spans, words=self._scaled_words, whole_page=whole_page)
