"""What happens to the topics before the first training step."""

from itertools import islice

import numpy as np
from transformers import PreTrainedTokenizerBase

from ..data.clues import Clues
from ..errors import InputError
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from ..tables.columns import name_key
from ..tables.reader import open_table
from ..topics.effects import fit_backdoor
from ..topics.fitting import fit_topics
from ..topics.vocabulary import TopicCorpus
from .arguments import CausalTrainingArguments
from .training_set import TOPIC_SAMPLE_SIZE, TrainingStatistics


def topic_corpus(found: TrainingStatistics, args: CausalTrainingArguments, clues: Clues | None) -> TopicCorpus:
    kept_clues = (clues or Clues.load(args.clue_file)) if args.clues_in_topics else None
    return TopicCorpus(found.token_ids, found.texts, kept_clues)


def start_topics(
    model: TopicCausalForSequenceClassification,
    corpus: TopicCorpus,
    labels: list[int],
    tokenizer: PreTrainedTokenizerBase,
    args: CausalTrainingArguments,
) -> None:
    """The first phase, and the backdoor adjustment's statistics. `labels` are those of the corpus's sentences."""
    assert model.topic_model is not None
    are_new = args.refit_topics or not model.topic_model.vocabulary_size
    if not are_new and (args.topic_text_file or args.clues_in_topics):
        raise InputError("topic_text_file and clues_in_topics are for new topics. Set refit_topics too.")
    if model.backdoor is not None:
        if are_new and model.config.topic_model == "neural" and not args.topic_pretrain_steps:
            raise InputError("backdoor needs topics before the first step. Set topic_pretrain_steps above 0.")
        if args.reference_prior is not None and args.topic_effect_weight:
            raise InputError(
                "reference_prior and backdoor would both take out the sources' class shares. Use one, or set "
                "topic_effect_weight to 0."
            )
    learned_from = corpus
    if args.topic_text_file:
        texts = _texts_in(args.topic_text_file)
        token_ids = tokenizer(texts, truncation=True, max_length=model.config.max_input_length)["input_ids"]
        learned_from = TopicCorpus([*corpus.token_ids, *token_ids], [*corpus.texts, *texts], corpus.clues)
    steps, refit = args.topic_pretrain_steps, args.refit_topics
    fit_topics(model, learned_from, tokenizer, seed=args.seed, steps=steps, kl_weight=args.kl_weight, refit=refit)
    if model.backdoor is not None:
        fit_backdoor(model.backdoor, corpus.proportions(model.topic_model), np.array(labels), args.topic_effect_weight)


def _texts_in(file: str) -> list[str]:
    table = open_table(file, ["text"])
    names = list(map(name_key, table.columns))
    if len(names) > 1 and "text" not in names:
        raise InputError(f"The topic_text_file {file} has several columns. Call the one with the texts `text`.")
    column = names.index("text") if len(names) > 1 else 0
    texts = list(islice((text for row in table if (text := table.text(row, column)).strip()), TOPIC_SAMPLE_SIZE))
    if not texts:
        raise InputError(f"The topic_text_file {file} has no texts.")
    return texts
