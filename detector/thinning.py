"""Thinning the easy negatives of a source, so that training time goes to the hard sentences."""

import datasets
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

_EASY_SHARE = 0.8
_EASY_TURNS = 8


def passes_over(source: datasets.Dataset, passes: int) -> datasets.Dataset:
    """Every pass has all the positives and hard negatives, and another eighth of the easy negatives."""
    easy = np.random.default_rng(0).permutation(_easy_negatives(source))
    rest = np.setdiff1d(np.arange(len(source)), easy)
    rows = [np.concatenate([rest, easy[turn % _EASY_TURNS :: _EASY_TURNS]]) for turn in range(passes)]
    return source.select(np.concatenate(rows))


def _easy_negatives(source: datasets.Dataset) -> np.ndarray:
    """Those that a linear model over characters, fitted on the source's other sentences, rejects most surely."""
    labels = np.array(source["label"][:])
    negatives = np.flatnonzero(labels == 0)
    if not len(negatives):
        return negatives
    features = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), min_df=3).fit_transform(source["text"][:])
    classifier = LogisticRegression(C=10, solver="liblinear", random_state=0)
    scores = cross_val_predict(classifier, features, labels, cv=3, method="decision_function")
    return negatives[np.argsort(scores[negatives], kind="stable")[: int(_EASY_SHARE * len(negatives))]]
