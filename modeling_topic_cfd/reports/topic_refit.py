"""The package's topic model, fitted afresh on the sentences found. The only part of a report that needs torch."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from transformers import AutoTokenizer

from ..detections.detections import NO_TOPIC, Detections
from ..errors import InputError, as_called
from ..inference.checkpoint import Checkpoint
from ..inference.origin import FIRST_DETECTOR
from ..model.configuration_topic_causal import TopicCausalConfig
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from ..model.topic_model import NeuralTopicModel
from ..topics.fitting import KL_WEIGHT, PRETRAIN_STEPS, learn_topics
from ..topics.vocabulary import TopicCorpus, least_sentences
from .topic_cards import Topics, words_in

logger = logging.getLogger(__name__)


_MOST_FITTED = 20_000
_SEED = 0
_START_DEVIATION = 0.02  # as inside the classifier


def refit_topics(detections: Detections, count: int | None, model: str | None) -> Topics | None:
    """None if too few words recur. The vocabulary is whole words, since no tokenizer has to compute it later."""
    words = words_in(detections, np.flatnonzero(detections.found).tolist())
    frequencies = Counter(word for sentence in words for word in sorted(sentence))
    commonest = frequencies.most_common(TopicCausalConfig.topic_vocab_size)
    vocabulary = {word: seen for word, seen in commonest if seen >= least_sentences(len(words))}
    count = count or max(2, min(int(np.sqrt(len(words) / 2)), len(vocabulary) // 2, TopicCausalConfig.num_topics))
    if len(vocabulary) < 2 * count:
        return None

    slot_of = {word: slot for slot, word in enumerate(vocabulary)}
    corpus = TopicCorpus([[slot_of[word] for word in sentence if word in slot_of] for sentence in words], texts=[])
    corpus.words = words
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(_SEED)
        topic_model = _new_topic_model(list(vocabulary.values()), count)
        bags = corpus.bags(topic_model)
        has_words = bags.getnnz(axis=1) > 0
        fitted = bags[np.random.default_rng(_SEED).permutation(np.flatnonzero(has_words))[:_MOST_FITTED]]
        embeddings = _encoder_embeddings(list(vocabulary), detections, model)
        if embeddings is None:
            embeddings = _company_embeddings(fitted, count)
        learn_topics(topic_model, fitted, embeddings, PRETRAIN_STEPS, KL_WEIGHT, _SEED)
    proportions = corpus.proportions(topic_model) * has_words[:, None]
    leading = np.where(has_words, proportions.argmax(axis=1), NO_TOPIC)
    return Topics(leading, corpus.typical_words(proportions), is_refitted=True)


def _new_topic_model(frequencies: list[int], count: int) -> NeuralTopicModel:
    size = len(frequencies)
    # Of the encoder, the topic model reads only the size of its vocabulary.
    encoder = {"model_type": "bert", "vocab_size": size}
    topic_model = NeuralTopicModel(TopicCausalConfig(encoder_config=encoder, num_topics=count, topic_vocab_size=size))
    for parameter in topic_model.parameters():
        torch.nn.init.normal_(parameter, std=_START_DEVIATION)
    topic_model.set_vocabulary(range(size), frequencies)
    return topic_model


def _encoder_embeddings(words: Sequence[str], detections: Detections, model: str | None) -> np.ndarray | None:
    """The mean of each word's pieces. A multilingual encoder's can put "Akku" beside "battery"."""
    fallback = as_called("The new topics start from co-occurrence alone. Name a model with --model for better ones.")
    if model is None and detections.summary is None:
        logger.warning(f"{detections.path} has no summary file that names its model. {fallback}")
        return None
    summary = detections.summary
    # The first ready detector had the default one's word embeddings.
    detected_with = None if summary is None or summary.origin == FIRST_DETECTOR else summary.model
    try:
        folder = Checkpoint.open(model or detected_with).folder
    except InputError as error:
        if model is not None:
            raise
        logger.warning(f"{error}\n{fallback}")
        return None
    classifier = TopicCausalForSequenceClassification.from_pretrained(folder)
    table = classifier.backbone.get_input_embeddings().weight.detach()
    tokenizer = AutoTokenizer.from_pretrained(folder)
    pieces = tokenizer(list(words), add_special_tokens=False)["input_ids"]
    unknown = sum(not ids or tokenizer.unk_token_id in ids for ids in pieces)
    if unknown > len(words) / 2:
        logger.warning(f"The model's tokenizer doesn't know most of these words. {fallback}")
        return None
    return torch.stack([table[ids].float().sum(dim=0) / max(len(ids), 1) for ids in pieces]).numpy()


def _company_embeddings(bags: sparse.csr_matrix, count: int) -> np.ndarray:
    """Latent semantic analysis: words are alike if they keep the same company."""
    directions, strengths, _ = randomized_svd(normalize(bags.T), min(2 * count, *bags.shape), random_state=_SEED)
    return normalize(directions * strengths)
