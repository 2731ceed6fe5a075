"""Thinning the easy sentences of a source's larger class, so that training time goes to the hard ones."""

import datasets
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

_EASY_SHARE = 0.8
_EASY_TURNS = 8


def passes_over(source: datasets.Dataset, passes: int, seed: int = 0) -> datasets.Dataset:
    """Every pass has the smaller class, the hard sentences of the larger one, and another eighth of the easy ones."""
    easy = np.random.default_rng(seed).permutation(_easy_sentences(source))
    rest = np.setdiff1d(np.arange(len(source)), easy)
    rows = [np.concatenate([rest, easy[turn % _EASY_TURNS :: _EASY_TURNS]]) for turn in range(passes)]
    return source.select(np.concatenate(rows))


def _easy_sentences(source: datasets.Dataset) -> np.ndarray:
    """Those of which a linear model over characters, fitted on the source's other sentences, is surest."""
    labels = (np.array(source["label"][:]) == 1) | np.array([bool(asks) for asks in source["asks"][:]])
    if len(np.unique(labels)) < 2:
        return np.array([], dtype=int)
    in_smaller_class = labels != np.bincount(labels).argmax()
    larger_class = np.flatnonzero(~in_smaller_class)
    features = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), min_df=3).fit_transform(source["text"][:])
    classifier = LogisticRegression(C=10, solver="liblinear", random_state=0)
    scores = cross_val_predict(classifier, features, in_smaller_class, cv=3, method="decision_function")
    return larger_class[np.argsort(scores[larger_class], kind="stable")[: int(_EASY_SHARE * len(larger_class))]]
