"""The topic model's first phase: a vocabulary, a starting point, and some training on its own."""

import logging
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.preprocessing import normalize
from transformers import PreTrainedTokenizerBase

from ..model.frozen_topics import FrozenTopicModel
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from ..model.topic_model import NeuralTopicModel
from .quality import topic_shares
from .vocabulary import WORDS_KEPT_PER_TOPIC, TopicCorpus, choose_vocabulary

logger = logging.getLogger(__name__)

_NMF_ITERATIONS = 400

PRETRAIN_STEPS = 500
KL_WEIGHT = 0.1

_BATCH_SIZE = 64
# Each copy to a GPU waits for it.
_BATCHES_AT_ONCE = 25
_LEARNING_RATE = 2e-3
# The share of a starting topic that is the corpus's own word distribution, so that no word is ruled out.
_SMOOTHING = 0.1
_MOST_EMPTY_BAGS = 0.5


def fit_topics(
    model: TopicCausalForSequenceClassification,
    corpus: TopicCorpus,
    tokenizer: PreTrainedTokenizerBase,
    *,
    seed: int,
    steps: int = PRETRAIN_STEPS,
    kl_weight: float = KL_WEIGHT,
    refit: bool = False,
) -> None:
    """Give an untrained model its topics. A trained one keeps them, unless `refit` is set."""
    # Its kind is taken from the config, because PEFT may have wrapped it.
    topic_model: Any = model.topic_model
    is_neural = model.config.topic_model == "neural"
    if topic_model.vocabulary_size and not refit:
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
    if vocabulary and not is_neural:
        fit_frozen_topics(topic_model, bags[:, : len(vocabulary)], seed)
    if not (vocabulary and steps and is_neural):
        return
    embeddings = model.get_input_embeddings().weight[list(vocabulary)].detach().float().cpu().numpy()
    learn_topics(topic_model, bags, embeddings, steps, kl_weight, seed)


def describe_topics(
    model: TopicCausalForSequenceClassification, corpus: TopicCorpus, earlier_words: list[list[str]] | None
) -> dict[str, float]:
    """Bring the topics' words and shares in the configuration up to date, and measure the topics on the corpus."""
    if model.topic_model is None:
        return {}
    proportions = corpus.proportions(model.topic_model)
    table = corpus.typical_words(proportions)
    if earlier_words:
        # Further training on a few sentences must not empty the table.
        pairs = zip(table, earlier_words, strict=True)
        table = [list(dict.fromkeys(new + old))[:WORDS_KEPT_PER_TOPIC] for new, old in pairs]
    model.config.topic_word_table = table
    model.config.topic_shares = topic_shares(proportions).round(4).tolist()
    return corpus.quality(table, proportions)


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


def topic_loss(elbo_terms: torch.Tensor, kl_weight: float, gamma: float) -> torch.Tensor:
    """The deconfounded negative ELBO (Nguyen and Nguyen 2024), averaged over the sentences.

    L_topic = kl_weight · KL + reconstruction − γ · D
    """
    kl, reconstruction, deconfounding = elbo_terms.mean(0)
    return kl_weight * kl + reconstruction - gamma * deconfounding


def fit_frozen_topics(topic_model: FrozenTopicModel, bags: sparse.csr_matrix, seed: int) -> None:
    """NMF with the KL loss is the maximum-likelihood form of Poisson factor analysis."""
    count, bags = len(topic_model.word_weights), bags.astype(float)
    if topic_model.is_lda:
        weights = LatentDirichletAllocation(count, random_state=seed).fit(bags).exp_dirichlet_component_
    else:
        factors = NMF(count, beta_loss="kullback-leibler", solver="mu", max_iter=_NMF_ITERATIONS, random_state=seed)
        weights = normalize(factors.fit(bags).components_, norm="l1")
    topic_model.word_weights.zero_()[:, : weights.shape[1]] = torch.from_numpy(np.asarray(weights, np.float32))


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
    for start in range(0, steps, _BATCHES_AT_ONCE):
        dense = torch.from_numpy(bags[rows[start : start + _BATCHES_AT_ONCE].ravel()].toarray())
        for batch in dense.to(topic_model.log_frequency).split(_BATCH_SIZE):
            _, elbo_terms = topic_model(batch, True)
            topic_loss(elbo_terms, kl_weight, gamma=0).backward()
            optimizer.step()
            optimizer.zero_grad()
