"""Whether topics are distinct, coherent and in use."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

Topics = Sequence[Sequence[Hashable]]


def topic_diversity(topics: Topics) -> float:
    """The share of the listed words that are distinct."""
    words = [word for topic in topics for word in topic]
    return len(set(words)) / len(words) if words else 0.0


def topic_npmi(topics: Topics, sentences: Sequence[Collection[Hashable]]) -> float:
    """Mean normalised pointwise mutual information of each topic's word pairs: −1 if two never share a sentence."""
    listed = {word for topic in topics for word in topic}
    rows_of: dict[Hashable, set[int]] = defaultdict(set)
    for row, words in enumerate(sentences):
        for word in listed.intersection(words):
            rows_of[word].add(row)

    def npmi(first: set[int], second: set[int]) -> float:
        joint = len(first & second) / len(sentences)
        if joint in (0, 1):
            return 1.0 if joint else -1.0
        return math.log(joint * len(sentences) ** 2 / (len(first) * len(second))) / -math.log(joint)

    pairs = (combinations(topic, 2) for topic in topics if len(topic) > 1)
    means = [fmean(npmi(rows_of[first], rows_of[second]) for first, second in of_topic) for of_topic in pairs]
    return fmean(means) if means else 0.0


def topic_shares(proportions: np.ndarray) -> np.ndarray:
    """For each topic, the share of sentences that it leads."""
    return np.bincount(proportions.argmax(axis=1), minlength=proportions.shape[1]) / len(proportions)


def topic_quality(
    topics: Topics, sentences: Sequence[Collection[Hashable]], proportions: np.ndarray
) -> dict[str, float]:
    return {
        "topic_deviation": float(proportions.std(axis=0).mean()),
        "topic_largest_share": float(topic_shares(proportions).max()),
        "topic_diversity": topic_diversity(topics),
        "topic_npmi": topic_npmi(topics, sentences),
    }
