"""The floor: TF-IDF and a linear classifier."""

from pathlib import Path

import datasets
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ..data.clues import Clues
from ..data.corpus import Corpus
from ..evaluation.metrics import classification_metrics
from ..evaluation.predictions import report_predictions
from ..evaluation.run_folder import write_results
from ..text.words import split_words
from ..training.run_metrics import metrics_of_groups
from .tuning import validation_score

_INVERSE_PENALTIES = (1, 10, 100, 1000)


def run_tfidf(corpus: Corpus, clues: Clues, folder: Path) -> None:
    """Words and word pairs in a logistic regression, whose penalty is chosen on validation data."""
    train, validation = (corpus.splits[name].filter(lambda row: row["label"] >= 0) for name in ("train", "validation"))
    vectorizer = TfidfVectorizer(tokenizer=split_words, token_pattern=None, ngram_range=(1, 2), sublinear_tf=True)
    features, held_out = vectorizer.fit_transform(_texts(train)), vectorizer.transform(_texts(validation))
    models = [
        LogisticRegression(C=value, max_iter=1000).fit(features, train["label"][:]) for value in _INVERSE_PENALTIES
    ]
    scores = [classification_metrics(model.predict_log_proba(held_out), validation["label"][:]) for model in models]
    for model, found in zip(models, scores, strict=True):
        found |= metrics_of_groups(validation, model.predict_proba(held_out), np.array(validation["label"][:]))
    best = int(np.argmax([validation_score(found, prefix="") for found in scores]))
    probabilities = models[best].predict_proba(vectorizer.transform(_texts(corpus.splits["test"])))
    folder.mkdir(parents=True, exist_ok=True)
    prior = (np.bincount(train["label"][:]) / len(train)).tolist()
    write_results(folder, "eval", {f"eval_{name}": value for name, value in scores[best].items()})
    write_results(folder, "predict", report_predictions(folder, corpus, probabilities, prior, clues))


def _texts(rows: datasets.Dataset) -> list[str]:
    return [f"{row['text']}\n{row.get('text_pair', '')}" for row in rows]
