"""Fitting LDA or Poisson factor analysis with scikit-learn."""

import numpy as np
import torch
from scipy import sparse
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.preprocessing import normalize

from ..model.frozen_topics import FrozenTopicModel

_NMF_ITERATIONS = 400


def fit_frozen_topics(topic_model: FrozenTopicModel, bags: sparse.csr_matrix, seed: int) -> None:
    """NMF with the KL loss is the maximum-likelihood form of Poisson factor analysis."""
    count, bags = len(topic_model.word_weights), bags.astype(float)
    if topic_model.is_lda:
        weights = LatentDirichletAllocation(count, random_state=seed).fit(bags).exp_dirichlet_component_
    else:
        factors = NMF(count, beta_loss="kullback-leibler", solver="mu", max_iter=_NMF_ITERATIONS, random_state=seed)
        weights = normalize(factors.fit(bags).components_, norm="l1")
    topic_model.word_weights.zero_()[:, : weights.shape[1]] = torch.from_numpy(np.asarray(weights))
