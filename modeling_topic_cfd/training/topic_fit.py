"""The topic model's first phase: a vocabulary, a starting point, and some training on its own."""

import logging

import numpy as np
import torch
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from transformers import PreTrainedTokenizerBase

from ..model.frozen_topics import FrozenTopicModel
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from ..model.topic_model import NeuralTopicModel
from .arguments import CausalTrainingArguments
from .frozen_fit import fit_frozen_topics
from .objective import topic_loss
from .topic_corpus import TopicCorpus
from .vocabulary import choose_vocabulary

logger = logging.getLogger(__name__)

_BATCH_SIZE = 64
_LEARNING_RATE = 2e-3
# The share of a starting topic that is the corpus's own word distribution, so that no word is ruled out.
_SMOOTHING = 0.1
_MOST_EMPTY_BAGS = 0.5


def fit_topics(
    model: TopicCausalForSequenceClassification,
    corpus: TopicCorpus,
    tokenizer: PreTrainedTokenizerBase,
    args: CausalTrainingArguments,
) -> None:
    """Give an untrained model its topics. A trained one keeps them, unless `args.refit_topics` is set."""
    topic_model = model.topic_model
    assert topic_model is not None
    if topic_model.vocabulary_size and not args.refit_topics:
        empty = (corpus.bags(topic_model).getnnz(axis=1) == 0).mean()
        if empty > _MOST_EMPTY_BAGS:
            logger.warning(
                f"{empty:.0%} of the training sentences have no word of this model's topic vocabulary. "
                "Set refit_topics to learn topics from them."
            )
        return

    vocabulary = choose_vocabulary(corpus.token_ids, corpus.words, tokenizer, model.config.topic_vocab_size)
    topic_model.set_vocabulary(list(vocabulary), list(vocabulary.values()))
    model.config.topic_word_table = None
    if len(vocabulary) < 2 * model.config.num_topics:
        logger.warning(f"Only {len(vocabulary)} content words recur in the training data: the topics will say little.")
    bags = corpus.bags(topic_model)
    bags = bags[bags.getnnz(axis=1) > 0]
    if vocabulary and isinstance(topic_model, FrozenTopicModel):
        fit_frozen_topics(topic_model, bags[:, : len(vocabulary)], args.seed)
    if not (vocabulary and args.topic_pretrain_steps and isinstance(topic_model, NeuralTopicModel)):
        return
    embeddings = model.get_input_embeddings().weight[list(vocabulary)].detach().float().cpu().numpy()
    learn_topics(topic_model, bags, embeddings, args.topic_pretrain_steps, args.kl_weight, args.seed)


def learn_topics(
    topic_model: NeuralTopicModel,
    bags: sparse.csr_matrix,
    embeddings: np.ndarray,
    steps: int,
    kl_weight: float,
    seed: int,
) -> None:
    """Fit a topic model that has its vocabulary, on bags that aren't empty. `embeddings` has a row for each word."""
    _start_from_clusters(topic_model, bags[:, : len(embeddings)], embeddings, seed)
    _train_alone(topic_model, bags, steps, kl_weight, seed)


@torch.no_grad()
def _start_from_clusters(
    topic_model: NeuralTopicModel, bags: sparse.csr_matrix, embeddings: np.ndarray, seed: int
) -> None:
    """Start each topic as the words of a cluster of sentences that the encoder's word embeddings find alike.

    A sentence has about four content words, too few for co-occurrence alone to find readable topics.
    """
    vectors = normalize(bags @ normalize(embeddings - embeddings.mean(axis=0)))
    count = min(topic_model.decoder.in_features, len(np.unique(vectors.round(3), axis=0)))
    clusters = KMeans(count, n_init=3, random_state=seed).fit_predict(vectors)
    in_cluster = normalize(bags.T @ np.eye(count)[clusters], norm="l1", axis=0)
    overall = np.asarray(bags.sum(axis=0)).T / bags.sum()
    lift = np.log((1 - _SMOOTHING) * in_cluster / overall + _SMOOTHING)
    topic_model.decoder.weight[: len(embeddings), :count] = torch.from_numpy(lift).to(topic_model.decoder.weight)


def _train_alone(
    topic_model: NeuralTopicModel, bags: sparse.csr_matrix, steps: int, kl_weight: float, seed: int
) -> None:
    optimizer = torch.optim.Adam(topic_model.parameters(), lr=_LEARNING_RATE, fused=True)
    rows = np.random.default_rng(seed).integers(bags.shape[0], size=(steps, _BATCH_SIZE))
    topic_model.train()
    for batch in rows:
        _, elbo_terms = topic_model(torch.from_numpy(bags[batch].toarray()).to(topic_model.log_frequency), True)
        topic_loss(elbo_terms, kl_weight, gamma=0).backward()
        optimizer.step()
        optimizer.zero_grad()
