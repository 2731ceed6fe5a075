"""From the data set that the trainer was given to the one that it trains on."""

import logging
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import datasets
import numpy as np
import torch
from transformers import PreTrainedTokenizerBase

from ..data.clues import Clues
from ..data.labels import NO_LABEL
from ..errors import InputError
from ..model.label_prior import Prior, prior_distribution
from ..model.modeling_topic_causal import TopicCausalForSequenceClassification
from .arguments import CausalTrainingArguments
from .classes import take_class_names
from .debias.backtranslation import with_round_trips
from .debias.bias_model import BiasedLoss, BiasModel
from .debias.masking import with_clues_masked
from .debias.perturbation import Perturbations
from .objective import implied_prior
from .reach import Inputs
from .tokenization import tokenized, with_columns

logger = logging.getLogger(__name__)

# Columns that the loss reads and the model doesn't.
LOSS_COLUMNS: tuple[str, ...] = (
    "span_positions",
    "ask_positions",
    "asking",
    "fault",
    "logit_offsets",
    "loss_weight",
    "biased_row",
    "perturbed_row",
)
_INPUT_COLUMNS = ("input_ids", "attention_mask", "token_type_ids")
_TOKEN_COLUMNS = {*_INPUT_COLUMNS, "span_positions", "ask_positions", "asking"}
_SPAN_MISMATCH = {
    True: "The data has spans, which this model leaves unused. Build it with span_head=True to learn them.",
    False: "The data has no spans, so the model's spans will not improve, and may get worse as the encoder changes.",
}

# Topics hardly change beyond this, and a stream has to be cut somewhere.
TOPIC_SAMPLE_SIZE = 50_000
_EXAMPLES_PER_CLASS = 64


@dataclass
class TrainingStatistics:
    """What training must know about a data set before its first step."""

    lengths: list[int]
    labels: list[Any]
    token_ids: list[list[int]]  # of a sample
    texts: list[str]  # of the same sample
    examples: dict[int, list[Inputs]]  # some sentences of each class
    has_spans: bool = False
    sample_labels: list[Any] = field(default_factory=list)

    def class_shares(self, num_labels: int) -> list[float]:
        label_counts = Counter(label for label in self.labels if label != NO_LABEL)
        if wrong := [label for label in label_counts if label not in range(num_labels)]:
            found = "no `label` column" if wrong == [None] else f"the label {wrong[0]!r}"
            raise InputError(f"The training data has {found}. This model takes the labels 0 to {num_labels - 1}.")
        if len(label_counts) < 2:
            raise InputError("The training data needs examples of at least two classes.")
        return class_shares(label_counts, num_labels)


class SourcePriors:
    """Training adds log(the source's prior / the reference prior) to each sentence's logits.

    The offset then explains why one source has more positives than another, and the model's own output is that under
    the reference prior (logit adjustment, Menon et al. 2021).
    """

    def __init__(self, dataset: Any, labels: Sequence[int], reference: Prior, num_labels: int) -> None:
        if not isinstance(dataset, datasets.Dataset):
            raise InputError("reference_prior needs the training data as a datasets.Dataset.")
        try:
            self.reference = prior_distribution(reference, num_labels)
        except ValueError as error:
            raise InputError(f"reference_prior: {error}") from error
        counts: dict[Any, Counter[int]] = {}
        for source, label in zip(sources_of(dataset), labels, strict=True):
            counts.setdefault(source, Counter())[label] += 1
        self.shares = {source: class_shares(counted, num_labels) for source, counted in counts.items()}
        self.overall = class_shares(Counter(labels), num_labels)

    def offsets(self, dataset: datasets.Dataset) -> np.ndarray:
        """One row per sentence. A source that training didn't see gets the shares of all the training data."""
        shares = [self.shares.get(source, self.overall) for source in sources_of(dataset)]
        return np.log(np.array(shares) / self.reference)


@dataclass
class TrainingData:
    dataset: Any
    statistics: TrainingStatistics
    prior: list[float]  # the class shares that the model's own output will assume
    source_priors: SourcePriors | None = None
    perturbations: Perturbations | None = None
    biased_loss: BiasedLoss | None = None


def prepare_training_data(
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
    take_class_names(config, dataset)
    if args.debias:
        if not isinstance(dataset, datasets.Dataset) or "text" not in dataset.column_names:
            raise InputError(
                f"debias {args.debias} needs the training data as a datasets.Dataset with a `text` column."
            )
        dataset = dataset.with_format(None).remove_columns(list(_TOKEN_COLUMNS & set(dataset.column_names)))
    if args.debias == "backtranslate":
        dataset = with_round_trips(dataset, args)
    dataset = tokenized(dataset, tokenizer, window)
    found = training_statistics(dataset, tokenizer)
    data = TrainingData(dataset, found, found.class_shares(config.num_labels))
    if found.has_spans != config.span_head:
        logger.warning(_SPAN_MISMATCH[found.has_spans])
    if config.ask_head and "ask_positions" not in next(iter(dataset)):
        logger.info("The data has no `asks`, so the trained model will not mark wanted things.")
        model.ask_head, config.ask_head = None, False

    columns: dict[str, Any] = {}
    if args.reference_prior is not None:
        data.source_priors = SourcePriors(dataset, found.labels, args.reference_prior, config.num_labels)
        data.prior = data.source_priors.reference
        columns["logit_offsets"] = data.source_priors.offsets(dataset).tolist()
    if args.debias == "mask":
        clues = clues or Clues.load(args.clue_file)
        data.dataset = with_clues_masked(dataset, clues, tokenizer, window, args.mask_share, args.seed)
    elif args.debias in ("poe", "dfl"):
        bias_model = BiasModel(dataset, found.labels, clues or Clues.load(args.clue_file), config.num_labels)
        data.biased_loss = BiasedLoss(
            bias_model, args.debias, args.poe_weight if args.debias == "poe" else args.dfl_focus
        )
        at_the_end = data.biased_loss.terms(torch.arange(len(dataset)), progress=1)
        others = {name: torch.tensor(values) for name, values in columns.items()}
        data.prior = implied_prior({"labels": bias_model.labels, **others, **at_the_end}, config.num_labels)
        columns["biased_row"] = range(len(dataset))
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


def class_shares(label_counts: Mapping[int, int], num_labels: int) -> list[float]:
    # Half a sentence for an absent class keeps a later change of prior finite.
    counts = [label_counts.get(label) or 0.5 for label in range(num_labels)]
    return [count / sum(counts) for count in counts]


def training_statistics(dataset: Any, tokenizer: PreTrainedTokenizerBase) -> TrainingStatistics:
    """One pass over a tokenized data set, or over the start of a stream."""
    size = len(dataset) if hasattr(dataset, "__len__") else TOPIC_SAMPLE_SIZE
    draw = random.Random(0)
    sampled = set(draw.sample(range(size), min(size, TOPIC_SAMPLE_SIZE)))
    found = TrainingStatistics([], [], [], [], {})
    seen: Counter[int] = Counter()
    for index, row in enumerate(islice(dataset, size)):
        if "input_ids" not in row:
            raise InputError(f"The training data needs `input_ids`, and has {list(row)}. Tokenize it first.")
        found.lengths.append(len(row["input_ids"]))
        label = _plain(row.get("labels", row.get("label")))
        label = int(label) if isinstance(label, float) and label.is_integer() else label
        found.labels.append(str(label) if isinstance(label, list) else label)
        found.has_spans = found.has_spans or max(_plain(row.get("span_positions", [NO_LABEL]))) != NO_LABEL
        if isinstance(label, int) and label != NO_LABEL:
            # The start of a shuffled list, since the rows may be sorted.
            examples = found.examples.setdefault(label, [])
            seen[label] += 1
            examples.insert(
                draw.randrange(seen[label]), {name: _plain(row[name]) for name in _INPUT_COLUMNS if name in row}
            )
            del examples[_EXAMPLES_PER_CLASS:]
        if index in sampled:
            found.token_ids.append(_plain(row["input_ids"]))
            found.texts.append(_text_of(row, tokenizer))
            found.sample_labels.append(label)
    return found


def _text_of(row: Mapping[str, Any], tokenizer: PreTrainedTokenizerBase) -> str:
    if isinstance(row.get("text"), str):
        return f"{row['text']}\n{row.get('text_pair') or ''}"
    return tokenizer.decode(row["input_ids"], skip_special_tokens=True)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else value


def sources_of(dataset: datasets.Dataset) -> list[Any]:
    return dataset.with_format(None)["source"][:] if "source" in dataset.column_names else [None] * len(dataset)
