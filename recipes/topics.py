"""Topics that are the subjects of reviews, in every language alike.

Left alone, a topic model of mixed text finds the languages, because their words never occur together. Here each
topic is tied to one subject of the written sentences, and each word draws on the encoder's multilingual embedding.
"""

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils import parametrize
from transformers import PreTrainedTokenizerBase

from modeling_topic_cfd import TopicCausalForSequenceClassification
from modeling_topic_cfd.model.topic_model import NeuralTopicModel
from modeling_topic_cfd.topics.fitting import KL_WEIGHT, topic_loss
from modeling_topic_cfd.topics.vocabulary import TopicCorpus, choose_vocabulary

from .review_labels import Sentence

SUBJECTS = (
    *("clothing", "electronics", "audio", "home", "beauty", "toys", "books", "film"),
    *("music", "food", "hotel", "apps", "delivery", "service", "price", "news"),
)
# Reports name a topic by its first three words.
_WORDS_BY_LANGUAGE = {"en": 4, "de": 2, "ja": 2, "fr": 1, "zh": 1}
_START_DEVIATION = 0.02
_STEPS = 800
_BATCH_SIZE = 128
_LEARNING_RATE = 4e-3
# The ELBO is some twenty times the subjects' cross-entropy, and on its own it would find the languages again.
_ELBO_WEIGHT = 0.02


class _PlusEmbeddings(nn.Module):
    """Adds to each word's own weights a projection of its embedding."""

    def __init__(self, embeddings: torch.Tensor, width: int) -> None:
        super().__init__()
        self.embeddings = embeddings
        self.projection = nn.Parameter(torch.zeros(width, embeddings.shape[1]))

    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        return weight / 10 + self.projection @ self.embeddings.T


def fit_subject_topics(
    model: TopicCausalForSequenceClassification, tokenizer: PreTrainedTokenizerBase, sentences: list[Sentence]
) -> None:
    topic_model = model.topic_model
    assert isinstance(topic_model, NeuralTopicModel)
    sentences = [row for row in sentences if row["subject"] in SUBJECTS]
    texts = [row["text"] for row in sentences]
    corpus = TopicCorpus(tokenizer(texts)["input_ids"], texts)
    vocabulary = choose_vocabulary(corpus.token_ids, corpus.words, tokenizer, model.config.topic_vocab_size)
    topic_model.set_vocabulary(list(vocabulary), list(vocabulary.values()))

    for parameter in topic_model.parameters():
        nn.init.normal_(parameter, std=_START_DEVIATION)
    embeddings = model.get_input_embeddings().weight[list(vocabulary)].detach()
    embeddings = functional.normalize(embeddings - embeddings.mean(0))
    embeddings = functional.pad(embeddings, (0, 0, 0, model.config.topic_vocab_size - len(vocabulary)))
    hidden = topic_model.hidden
    parametrize.register_parametrization(hidden, "weight", _PlusEmbeddings(embeddings, hidden.out_features))
    _train(topic_model, corpus, torch.tensor([SUBJECTS.index(row["subject"]) for row in sentences]))
    parametrize.remove_parametrizations(hidden, "weight")
    model.config.topic_word_table = _topic_words(corpus, corpus.proportions(topic_model), sentences)


def _topic_words(corpus: TopicCorpus, proportions: np.ndarray, sentences: list[Sentence]) -> list[list[str]]:
    """Each language's own most typical words. Ranked together, the languages with the most sentences would lead."""
    table: list[list[str]] = [[] for _ in SUBJECTS]
    for language, count in _WORDS_BY_LANGUAGE.items():
        rows = [index for index, row in enumerate(sentences) if row["language"] == language]
        part = TopicCorpus([], [corpus.texts[index] for index in rows])
        for words, typical in zip(table, part.typical_words(proportions[rows]), strict=True):
            words += [word for word in typical if word not in words][:count]
    return table


def _train(topic_model: NeuralTopicModel, corpus: TopicCorpus, subjects: torch.Tensor) -> None:
    bags = corpus.bags(topic_model)
    # Every subject is equally likely beforehand, however many sentences were written on it.
    balance = 1 / subjects.bincount(minlength=len(SUBJECTS)).clamp(min=1)
    optimizer = torch.optim.Adam(topic_model.parameters(), lr=_LEARNING_RATE)
    topic_model.train()
    for batch in np.random.default_rng(0).choice(np.flatnonzero(bags.getnnz(axis=1)), (_STEPS, _BATCH_SIZE)):
        proportions, elbo_terms = topic_model(torch.from_numpy(bags[batch].toarray()), with_elbo=True)
        subject_loss = functional.nll_loss(proportions.clamp(min=1e-9).log(), subjects[batch], balance)
        (subject_loss + _ELBO_WEIGHT * topic_loss(elbo_terms, KL_WEIGHT, gamma=0)).backward()
        optimizer.step()
        optimizer.zero_grad()
    topic_model.eval()
