"""Combine the splits of one or more data sets without leaking sentences from one split into another."""

import logging
from collections.abc import Collection

from ..errors import InputError
from .examples import Example
from .named_sets import Source
from .options import DataArguments
from .providers import Provider, find_providers
from .splits import ClassOf, hold_out, resolve_overlap

logger = logging.getLogger(__name__)

SPLITS = ("train", "validation", "test")
_MISSING = {
    "train": "There is no training data. Pass --train_file, or a --dataset_name that has a train split.",
    "validation": "There is no validation data. Pass --validation_file, --train_file or --dataset_name.",
    "test": "There is no test data. Pass --test_file, or a --dataset_name that has a test split.",
}


class Mixture:
    """Reads what the wanted splits need. A training file adds to the named sets; a validation or test file is
    used in place of theirs, since scores and predictions for it are what its owner asked for.
    """

    def __init__(self, args: DataArguments, wanted: Collection[str]) -> None:
        self._wanted = [split for split in SPLITS if split in wanted]
        by_name = find_providers(args)
        self._providers = list(by_name.values())
        self._learned_from = [provider for name, provider in by_name.items() if name in (*args.dataset_names, "")]
        self._tested_on = [by_name[name] for name in args.test_dataset_names] or self._learned_from
        self._own_files = args.files
        # Someone's own files alone stay as they are: the test file may be all their texts, to be labelled.
        self._removes_overlap = list(by_name) != [""]
        # Which kind of split fills each of ours.
        self._kinds = {"train": "train", "validation": "validation", "test": args.predict_split or "test"}
        self._rows: dict[tuple[Provider, str], list[Example]] = {}
        self.notes: list[str] = []
        self.sources: list[Source] = []
        self.declared_labels: list[str] | None = None

        for split in self._wanted:
            origins = self._origins(split)
            if not origins:
                raise InputError(_MISSING[self._kinds[split]])
            for provider, origin in origins:
                self._read(provider, origin)

    def examples(self, *splits: str) -> list[Example]:
        """Everything read from these splits, before any is held out or removed."""
        return [example for (_, split), rows in self._rows.items() if split in splits for example in rows]

    def assemble(self, class_of: ClassOf) -> dict[str, list[Example]]:
        """The wanted splits."""
        rows = dict(self._rows)
        for split in self._wanted:
            for provider, _ in self._origins(split):
                if (provider, self._kinds[split]) not in rows:
                    rows[provider, "train"], rows[provider, "validation"] = self._hold_out(provider, class_of)

        result = {}
        for split in self._wanted:
            kind = self._kinds[split]
            examples = [example for provider, _ in self._origins(split) for example in rows[provider, kind]]
            if not examples:
                raise InputError(
                    "The training data is too small to hold any out for validation. "
                    "Add examples, pass --validation_file, or train without evaluation."
                )
            if kind != "test":
                protected = self._protected(rows, SPLITS[SPLITS.index(kind) + 1 :])
                examples, notes = resolve_overlap(kind, examples, protected, remove=self._removes_overlap)
                self.notes += [note for note in notes if note not in self.notes]
                if not examples:
                    raise InputError(
                        f"Every sentence of the {kind} split is also in the data held out from it, so none is left. "
                        "Use separate data for each split."
                    )
            result[split] = examples
        return result

    def _origins(self, split: str) -> list[tuple[Provider, str]]:
        """Who supplies this split, and from which split of theirs."""
        kind = self._kinds[split]
        if kind != "train" and kind in self._own_files:
            return [(self._providers[-1], kind)]
        origins = []
        for provider in self._tested_on if split == "test" else self._learned_from:
            if kind in provider.splits:
                origins.append((provider, kind))
            elif kind == "validation" and "train" in provider.splits:
                origins.append((provider, "train"))
        return origins

    def _read(self, provider: Provider, split: str) -> None:
        if (provider, split) in self._rows:
            return
        examples = provider.read(split)
        self._rows[provider, split] = examples.rows
        self.notes += examples.notes
        self.declared_labels = self.declared_labels or examples.declared_labels
        if provider.source(split) not in self.sources:
            self.sources.append(provider.source(split))

    def _hold_out(self, provider: Provider, class_of: ClassOf) -> tuple[list[Example], list[Example]]:
        whole, name = self._rows[provider, "train"], provider.source("train").name
        train, validation = hold_out(whole, class_of)
        if validation:
            note = f"Held out {len(validation):,} of the {len(whole):,} training rows of {name} for validation."
            if "train" not in self._wanted:
                note += " A model trained on this data without validation has seen them."
            self.notes.append(note)
        return train, validation

    def _protected(self, rows: dict[tuple[Provider, str], list[Example]], splits: Collection[str]) -> list[Example]:
        """Every data set's examples in these splits, wanted or not: a later run may evaluate on them."""
        for provider in self._providers:
            for split in splits:
                is_in_use = split == "test" or provider in self._learned_from
                if is_in_use and split in provider.splits and (provider, split) not in rows:
                    try:
                        rows[provider, split] = provider.read(split).rows
                    except InputError as error:
                        if len(self._providers) > 1:
                            raise
                        # A single set may be there only in part.
                        logger.warning("Overlap with the %s split is not checked. %s", split, error)
                        rows[provider, split] = []
        return [example for (_, split), examples in rows.items() if split in splits for example in examples]
