"""Sentences as the topic model sees them and as people read them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from ..evaluation.topic_quality import topic_quality
from ..model.topic_model import TopicModel
from .vocabulary import least_sentences
from .words import content_words

WORDS_KEPT_PER_TOPIC = 25
WORDS_SCORED_PER_TOPIC = 10
_SENTENCES_AT_ONCE = 1024


class TopicCorpus:
    def __init__(self, token_ids: Sequence[Sequence[int]], texts: Sequence[str]) -> None:
        self.token_ids = token_ids
        self.texts = texts

    @cached_property
    def words(self) -> list[set[str]]:
        return content_words(self.texts)

    def bags(self, topic_model: TopicModel) -> sparse.csr_matrix:
        """Sentences × vocabulary slots."""
        slots = topic_model.slot_of_token.cpu().numpy()[np.concatenate(self.token_ids).astype(int)]
        rows = np.repeat(np.arange(len(self.token_ids)), [len(row) for row in self.token_ids])
        known = slots >= 0
        shape = (len(self.token_ids), len(topic_model.log_frequency))
        return sparse.csr_matrix((np.ones(known.sum(), np.float32), (rows[known], slots[known])), shape=shape)

    @torch.no_grad()
    def proportions(self, topic_model: TopicModel) -> np.ndarray:
        """θ of every sentence, without sampling."""
        bags = self.bags(topic_model)
        parts = []
        for start in range(0, bags.shape[0], _SENTENCES_AT_ONCE):
            bag = torch.from_numpy(bags[start : start + _SENTENCES_AT_ONCE].toarray()).to(topic_model.log_frequency)
            parts.append(topic_model.proportions(bag).float().cpu().numpy())
        return np.concatenate(parts)

    def typical_words(self, proportions: np.ndarray) -> list[list[str]]:
        """Each topic's words by p(w|k) · log(p(w|k) / p(w)): frequent in its sentences, and more so than elsewhere."""
        if not any(self.words):
            return [[] for _ in proportions.T]
        vectorizer = CountVectorizer(analyzer=list)
        occurrences = vectorizer.fit_transform(self.words)
        overall = np.asarray(occurrences.sum(axis=0)).ravel()
        in_topic = (occurrences.T @ proportions.astype(float)).T + 1e-12
        in_topic /= in_topic.sum(axis=1, keepdims=True)
        scores = in_topic * np.log(in_topic * overall.sum() / overall)
        scores[:, overall < least_sentences(len(self.words))] = 0
        names = vectorizer.get_feature_names_out()
        best = np.argsort(-scores, axis=1, kind="stable")[:, :WORDS_KEPT_PER_TOPIC]
        return [[str(names[i]) for i in ranked if row[i] > 0] for row, ranked in zip(scores, best, strict=True)]

    def quality(self, topic_words: Sequence[Sequence[str]], proportions: np.ndarray) -> dict[str, float]:
        return topic_quality([words[:WORDS_SCORED_PER_TOPIC] for words in topic_words], self.words, proportions)
