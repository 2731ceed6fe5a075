"""Assemble the splits that a run needs from the data sets and files that its options name."""

import hashlib
import json
import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import datasets

from ..errors import InputError, listed
from ..model.spans import SPAN_NAMES
from .examples import Example
from .labels import NO_LABEL, LabelMap, check_positive_label, choose_classes
from .mixture import SPLITS, Mixture
from .named_sets import Source
from .options import DataArguments
from .splits import stratified_sample

logger = logging.getLogger(__name__)


@dataclass
class Corpus:
    # Columns: text, text_pair (pairs only), label (unless the test data has none), source, and where some
    # sentences have spans, antecedent and consequent.
    splits: dict[str, datasets.Dataset]
    label_names: list[str]
    sources: list[Source]
    notes: list[str]  # what was removed, skipped or split off; they name no folder, so a model card can quote them

    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each split's contents."""
        contents = {name: json.dumps(rows.to_dict()) for name, rows in self.splits.items()}
        return {name: hashlib.sha256(content.encode()).hexdigest() for name, content in contents.items()}


def load_corpus(
    args: DataArguments, splits: Collection[str], label_names: Sequence[str] | None = None, seed: int = 42
) -> Corpus:
    """Load some of "train", "validation" and "test".

    `label_names` are the classes of a trained checkpoint; without them the data decides. `seed` draws the samples
    of `max_train_samples` and `max_eval_samples`, and never changes which sentences are held out.
    """
    if unknown := set(splits) - set(SPLITS):
        raise ValueError(f"Unknown splits {sorted(unknown)}; choose from {SPLITS}.")
    args.check()
    mixture = Mixture(args, splits)
    pairs = _are_pairs(mixture.examples(*SPLITS))

    notes: list[str] = []
    if label_names is None:
        labelled = mixture.examples("train") or mixture.examples("validation")
        labelled = labelled or [example for example in mixture.examples("test") if example.label != "-1"]
        label_names, notes = choose_classes(labelled, mixture.declared_labels, args.positive_label, pairs)
    class_of = LabelMap(label_names)
    if "train" in splits:
        _check_classes(mixture.examples("train"), class_of, "")
    check_positive_label(args.positive_label, label_names)

    chosen = mixture.assemble(class_of)
    notes = mixture.notes + notes
    limits = {"train": args.max_train_samples, "validation": args.max_eval_samples, "test": args.max_predict_samples}
    result = {}
    for split, examples in chosen.items():
        labelled_split = split != "test" or _has_labels(examples, class_of, notes)
        limit, total = limits[split], len(examples)
        if limit is not None and limit < total:
            examples = examples[:limit] if split == "test" else stratified_sample(examples, class_of, limit, seed)
            how = "the first" if split == "test" else "a stratified sample of"
            notes.append(f"Used {how} {limit:,} of the {total:,} rows in the {split} split.")
        if split == "train":
            _check_classes(examples, class_of, " that is left after removing overlap and sampling")
        result[split] = _dataset(examples, class_of if labelled_split else None, pairs)

    for note in notes:
        logger.warning("%s", note)
    return Corpus(result, list(label_names), mixture.sources, notes)


def _are_pairs(examples: Sequence[Example]) -> bool:
    kinds = {len(example.texts): example.source for example in examples}
    if len(kinds) > 1:
        raise InputError(f"{kinds[2]} has sentence pairs, but {kinds[1]} has single sentences. Use one kind in a run.")
    return 2 in kinds


def _check_classes(examples: Sequence[Example], class_of: LabelMap, qualifier: str) -> None:
    found = set(map(class_of, examples)) - {NO_LABEL}
    sources = ", ".join(dict.fromkeys(example.source for example in examples))
    if not found:
        raise InputError(
            f"{sources}: the training data{qualifier} has spans but no classes, and the two are learned together. "
            "Add labelled sentences, as in --dataset_name semeval2020,semeval2020-spans."
        )
    if len(found) < 2:
        label = next(example.label for example in examples if example.label)
        raise InputError(
            f"{sources}: the training data{qualifier} has only one class, {listed([label])}. "
            "Training needs examples of at least two."
        )


def _has_labels(examples: Sequence[Example], class_of: LabelMap, notes: list[str]) -> bool:
    """Test data is scored only if every source in it has labels."""
    sources = list(dict.fromkeys(example.source for example in examples))
    bare = [name for name in sources if class_of.is_unlabelled([row for row in examples if row.source == name])]
    if bare and len(bare) < len(sources):
        notes.append(f"The test split of {', '.join(bare)} has no labels, so the mixed test data is not scored.")
    return not bare


def _dataset(examples: Sequence[Example], class_of: LabelMap | None, pairs: bool) -> datasets.Dataset:
    columns: dict[str, list[Any]] = {"text": [example.texts[0] for example in examples]}
    if pairs:
        columns["text_pair"] = [example.texts[1] for example in examples]
    if class_of is not None:
        columns["label"] = [class_of(example) for example in examples]
    columns["source"] = [example.source for example in examples]
    if any(example.spans for example in examples):
        for index, name in enumerate(SPAN_NAMES):
            columns[name] = [example.spans and example.spans[index] for example in examples]
    return datasets.Dataset.from_dict(columns)
