"""Where `dfl` puts its loss weights on amcd-en, and what they do to a linear classifier's validation MCC.

python benchmarks/dfl_weights.py [--data_dir DATA]
"""

import argparse

import numpy as np
from common import named_split, save_result
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import matthews_corrcoef

from modeling_topic_cfd.data.clues import Clues
from modeling_topic_cfd.training.debias.bias_model import bias_probabilities, debiased_focal_loss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir")
    data_dir = parser.parse_args().data_dir
    train, validation = (named_split("amcd-en", split, data_dir) for split in ("train", "validation"))
    labels = np.array(train["label"][:])
    bias = bias_probabilities(train, labels, Clues.load("amcd", data_dir), num_labels=2)
    weights = np.array(debiased_focal_loss(bias, labels)["loss_weight"])
    missed = bias.argmax(axis=1) != labels
    result = {"missed_by_clues": float(missed.mean()), "their_weight": float(weights[missed].sum() / weights.sum())}
    words = TfidfVectorizer(ngram_range=(1, 2)).fit(train["text"])
    for name, given in {"unweighted_mcc": None, "weighted_mcc": weights / weights.mean()}.items():
        regression = LogisticRegression(C=10, max_iter=500).fit(words.transform(train["text"]), labels, given)
        predicted = regression.predict(words.transform(validation["text"]))
        result[name] = float(matthews_corrcoef(validation["label"][:], predicted))
    save_result("dfl_weights", result)


if __name__ == "__main__":
    main()
