"""The topic model beside scikit-learn's LDA on the same vocabulary, by language, mixed, and on an unseen language.

python -m benchmarks.topics --data_dir DATA
"""

import argparse
from collections import Counter
from typing import Any

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation
from transformers import AutoTokenizer, set_seed

from modeling_topic_cfd import TopicCausalForSequenceClassification
from modeling_topic_cfd.model.topic_model import NeuralTopicModel
from modeling_topic_cfd.topics.fitting import fit_topics
from modeling_topic_cfd.topics.quality import topic_npmi
from modeling_topic_cfd.topics.vocabulary import WORDS_SCORED_PER_TOPIC, TopicCorpus

from .common import BASE_ENCODER, SMALL_ENCODER, named_split, save_result

SETS = ("amcd-en", "amcd-de", "amcd-ja")


def compare(encoder: str, texts: list[str]) -> tuple[dict[str, Any], Any]:
    """After the topic model's first phase, which needs no encoder pass."""
    set_seed(42)
    model = TopicCausalForSequenceClassification.from_backbone(encoder)
    topic_model = model.topic_model
    assert isinstance(topic_model, NeuralTopicModel)
    corpus = as_corpus(encoder, texts)
    fit_topics(model, corpus, AutoTokenizer.from_pretrained(encoder), seed=42)
    bags = corpus.bags(topic_model)[:, : topic_model.vocabulary_size]
    lda = LatentDirichletAllocation(model.config.num_topics, random_state=42)
    token_sets = [set(bag.indices) for bag in bags]
    systems = {
        "ours": (corpus.proportions(topic_model), topic_model.decoder.weight.T + topic_model.log_frequency),
        "lda": (lda.fit_transform(bags), lda.components_),
    }
    result: dict[str, Any] = {"encoder": encoder, "empty_bags": float((bags.getnnz(axis=1) == 0).mean())}
    for name, (proportions, weights) in systems.items():
        top_tokens = np.argsort(-np.array(weights.tolist()), axis=1)[:, :WORDS_SCORED_PER_TOPIC].tolist()
        result[name] = corpus.quality(corpus.typical_words(proportions), proportions)
        result[name]["token_npmi"] = topic_npmi(top_tokens, token_sets)
    return result, topic_model


def as_corpus(encoder: str, texts: list[str]) -> TopicCorpus:
    return TopicCorpus(AutoTokenizer.from_pretrained(encoder)(texts, truncation=True)["input_ids"], texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir")
    data_dir = parser.parse_args().data_dir
    texts = {name: named_split(name, "train", data_dir)["text"][:] for name in SETS}
    results = {}
    results["amcd-en"], _ = compare(SMALL_ENCODER, texts["amcd-en"])
    results["amcd-de"], german = compare(BASE_ENCODER, texts["amcd-de"])
    results["amcd-ja"], _ = compare(BASE_ENCODER, texts["amcd-ja"])
    results["mixed"], mixed = compare(BASE_ENCODER, [text for name in SETS for text in texts[name]])

    corpora = {name: as_corpus(BASE_ENCODER, texts[name]) for name in SETS}
    led = [Counter(corpus.proportions(mixed).argmax(axis=1).tolist()) for corpus in corpora.values()]
    in_main_language = sum(max(counts[topic] for counts in led) for topic in set().union(*led))
    results["mixed"]["sentences_in_their_topics_main_language"] = in_main_language / sum(map(len, texts.values()))
    results["amcd-de"]["empty_bags_on"] = {
        name: float((corpora[name].bags(german).getnnz(axis=1) == 0).mean()) for name in ("amcd-en", "amcd-ja")
    }
    save_result("topics", results)


if __name__ == "__main__":
    main()
