"""The tokens that the topic model counts, and sentences as bags of them and as the words that people read."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache, cached_property

import numpy as np
import torch
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from transformers import PreTrainedTokenizerBase

from ..data.clues import Clues
from ..model.topic_model import TopicModel
from ..text.words import CLUE_WORDS, content_words, split_words
from .quality import topic_quality

WORDS_KEPT_PER_TOPIC = 25
WORDS_SCORED_PER_TOPIC = 10
_SENTENCES_AT_ONCE = 1024

LEAST_SENTENCES = 3
_SMALL_CORPUS = 1000


class TopicCorpus:
    """With `clues`, clue words and the words of those phrases count as content words."""

    def __init__(self, token_ids: Sequence[Sequence[int]], texts: Sequence[str], clues: Clues | None = None) -> None:
        self.token_ids = token_ids
        self.texts = texts
        self.clues = clues

    @cached_property
    def words(self) -> list[set[str]]:
        found = content_words(self.texts)
        if self.clues is not None:
            for words, text in zip(found, self.texts, strict=True):
                words.update(CLUE_WORDS.intersection(split_words(text)))
                words.update(*(split_words(text[start:end]) for start, end in self.clues.spans(text)))
        return found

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

    def leading_topics(self, topic_model: TopicModel) -> list[int | None]:
        """None for a sentence with no word of the vocabulary."""
        leading = self.proportions(topic_model).argmax(axis=1).tolist()
        known_words = self.bags(topic_model).getnnz(axis=1)
        return [topic if known else None for topic, known in zip(leading, known_words, strict=True)]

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


def least_sentences(corpus_size: int) -> int:
    """In how many sentences a word must occur to say anything about topics."""
    return LEAST_SENTENCES if corpus_size >= _SMALL_CORPUS else 2


def choose_vocabulary(
    token_ids: Sequence[Sequence[int]], words: Sequence[Collection[str]], tokenizer: PreTrainedTokenizerBase, size: int
) -> dict[int, int]:
    """Up to `size` tokens, the most frequent first, each with the number of sentences that it occurs in.

    A content word is stood for by its longest token. A token is chosen if that is its role at least half the time,
    which leaves out stop words, endings and punctuation whatever the tokenizer.
    """
    special = set(tokenizer.all_special_ids)
    occurrences = Counter(token for row in token_ids for token in set(row) - special)
    spelling = {token: _folded(tokenizer.decode([token]).strip().removeprefix("##")) for token in occurrences}
    fold_word = cache(_folded)
    stands_for_word: Counter[int] = Counter()
    for row, row_words in zip(token_ids, words, strict=True):
        longest_first = sorted(set(row) - special, key=lambda token: (-len(spelling[token]), token))
        pieces = [(token, spelling[token]) for token in longest_first if spelling[token]]
        found = (next((token for token, piece in pieces if piece in fold_word(word)), None) for word in row_words)
        stands_for_word.update({token for token in found if token is not None})
    least = least_sentences(len(token_ids))
    chosen = [token for token, count in stands_for_word.items() if count >= max(least, occurrences[token] / 2)]
    return {token: occurrences[token] for token in sorted(chosen, key=lambda t: (-occurrences[t], t))[:size]}


def _folded(text: str) -> str:
    """Without case and accents, which some tokenizers remove."""
    return "".join(char for char in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(char))
