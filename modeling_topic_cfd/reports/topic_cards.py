"""What the sentences found are about."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..detections.detections import NO_TOPIC, Detections
from ..text.words import content_words

_WORDS_SHOWN = 8
_WORDS_IN_NAME = 3
_EXAMPLES = 3
_MOST_READ_PER_TOPIC = 500
_READABLE_LENGTHS = range(15, 200)


@dataclass(frozen=True)
class Topics:
    leading: np.ndarray  # for each sentence found, in document order; NO_TOPIC where it has none
    words: list[list[str]]  # by topic number; empty where they are unknown
    is_refitted: bool = False


@dataclass(frozen=True)
class TopicCard:
    number: int
    name: str
    words: list[str]
    frequent_words: list[str]  # in its sentences here, which shows whether the topic's own words fit
    count: int
    share: float
    examples: list[int]  # sentence indices


def detected_topics(detections: Detections) -> Topics:
    return Topics(detections.topic[detections.found], detections.summary.topic_words if detections.summary else [])


def words_in(detections: Detections, indices: Iterable[int]) -> list[set[str]]:
    return content_words([detections.quote(index) for index in indices])


def topic_cards(detections: Detections, topics: Topics) -> list[TopicCard]:
    """The topics that lead a sentence, the largest first."""
    found, random = np.flatnonzero(detections.found), np.random.default_rng(0)
    numbers = [number for number in np.unique(topics.leading).tolist() if number != NO_TOPIC]
    members = {number: random.permutation(found[topics.leading == number]) for number in numbers}
    read = {number: indices[:_MOST_READ_PER_TOPIC].tolist() for number, indices in members.items()}
    all_read = [index for indices in read.values() for index in indices]
    words_of = dict(zip(all_read, words_in(detections, all_read), strict=True))
    cards = []
    for number, indices in read.items():
        counts = Counter(word for index in indices for word in sorted(words_of[index]))
        frequent = [word for word, count in counts.most_common(_WORDS_SHOWN) if count > 1]
        words = topics.words[number][:_WORDS_SHOWN] if number < len(topics.words) else []
        if topics.is_refitted and words:
            frequent = []  # they would repeat the topic's own
        name = " · ".join((words or frequent)[:_WORDS_IN_NAME]) or f"Topic {number}"
        examples = _examples(detections, indices, words_of, {*words, *frequent})
        size = len(members[number])
        cards.append(TopicCard(number, name, words, frequent, size, size / len(found), examples))
    return sorted(cards, key=lambda card: -card.count)


def _examples(detections: Detections, indices: list[int], words_of: dict[int, set[str]], shown: set[str]) -> list[int]:
    """Distinct sentences that are short enough to read, have the topic's words, and are surely counterfactual."""

    def merit(index: int) -> tuple[bool, int, float]:
        is_readable = len(detections.quote(index)) in _READABLE_LENGTHS
        return is_readable, min(2, len(shown & words_of[index])), detections.probability[index]

    distinct = {detections.quote(index): index for index in indices}
    return sorted(distinct.values(), key=merit, reverse=True)[:_EXAMPLES]
