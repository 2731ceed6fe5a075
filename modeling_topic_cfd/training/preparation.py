"""From the data set that the trainer was given to the one that it trains on."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import datasets
import numpy as np
from transformers import PreTrainedTokenizerBase

from ..data.clues import Clues
from ..errors import InputError
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from .arguments import CausalTrainingArguments
from .debias.backtranslation import with_round_trips
from .debias.bias_model import bias_probabilities, debiased_focal_loss, product_of_experts
from .debias.masking import with_clues_masked
from .debias.perturbation import Perturbations
from .encoding import tokenized, with_columns
from .source_priors import SourcePriors
from .survey import Survey, survey

logger = logging.getLogger(__name__)

# Columns that the loss reads and the model doesn't.
LOSS_COLUMNS = ("span_positions", "logit_offsets", "loss_weight", "perturbed_row")
_TOKEN_COLUMNS = {"input_ids", "attention_mask", "token_type_ids", "span_positions"}
_SPAN_MISMATCH = {
    True: "The data has spans, which this model leaves unused. Build it with span_head=True to learn them.",
    False: "The data has no spans, so the model's spans will not improve, and may get worse as the encoder changes.",
}


@dataclass
class TrainingData:
    dataset: Any
    survey: Survey
    prior: list[float]  # the class shares that the model's own output will assume
    source_priors: SourcePriors | None = None
    perturbations: Perturbations | None = None


def prepare(
    dataset: Any,
    model: TopicCausalForSequenceClassification,
    tokenizer: PreTrainedTokenizerBase,
    args: CausalTrainingArguments,
    clues: Clues | None,
    checkpoint: Path | None,
) -> TrainingData:
    if dataset is None:
        raise InputError("Training needs a train_dataset.")
    config, window = model.config, model.config.max_input_length
    if args.debias:
        if not isinstance(dataset, datasets.Dataset) or "text" not in dataset.column_names:
            raise InputError(
                f"debias {args.debias} needs the training data as a datasets.Dataset with a `text` column."
            )
        dataset = dataset.with_format(None).remove_columns(list(_TOKEN_COLUMNS & set(dataset.column_names)))
    if args.debias == "backtranslate":
        dataset = with_round_trips(dataset, args)
    dataset = tokenized(dataset, tokenizer, window)
    found = survey(dataset, tokenizer)
    data = TrainingData(dataset, found, found.class_shares(config.num_labels))
    if found.has_spans != config.span_head:
        logger.warning(_SPAN_MISMATCH[found.has_spans])

    columns: dict[str, Any] = {}
    if args.reference_prior is not None:
        data.source_priors = SourcePriors(dataset, found.labels, args.reference_prior, config.num_labels)
        data.prior = data.source_priors.reference
        columns["logit_offsets"] = data.source_priors.offsets(dataset).tolist()
    if args.debias == "mask":
        data.dataset = with_clues_masked(dataset, clues or Clues.load(args.clue_file), tokenizer, window)
    elif args.debias in ("poe", "dfl"):
        labels = np.array(found.labels, int)
        bias = bias_probabilities(dataset, labels, clues or Clues.load(args.clue_file), config.num_labels)
        columns |= product_of_experts(bias) if args.debias == "poe" else debiased_focal_loss(bias, labels)
        if args.debias == "poe":
            # The bias model has taken over the class shares.
            data.prior = [1 / config.num_labels] * config.num_labels
    elif args.debias == "perturb":
        data.perturbations = Perturbations(dataset, tokenizer, window, args.seed)
        if checkpoint is None:
            data.perturbations.fit(model)
        else:
            data.perturbations.resume(checkpoint)
        columns["perturbed_row"] = range(len(dataset))
    if columns:
        data.dataset = with_columns(data.dataset, columns)
    return data
