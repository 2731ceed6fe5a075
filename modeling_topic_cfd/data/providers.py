"""The three places that examples come from: the user's files, a named set and the Hub."""

import logging
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Protocol

import datasets

from ..errors import InputError, first_line
from ..tables.reader import open_table
from ..tables.table import Row, Table
from .download import locate
from .examples import Examples, read_examples
from .named_sets import HUB_SETS, KNOWN_NAMES, NAMED_SETS, NamedSet, Source, suggest_name
from .options import DataArguments

logger = logging.getLogger(__name__)

_HUB_SPLITS = {"train": ("train",), "validation": ("validation", "valid", "val", "dev"), "test": ("test",)}


class Provider(Protocol):
    """One data set. Its splits are read on demand, so that prediction never touches training data."""

    @property
    def splits(self) -> Collection[str]: ...
    def source(self, split: str) -> Source: ...
    def read(self, split: str) -> Examples: ...


class UserFiles:
    def __init__(self, args: DataArguments) -> None:
        self._args = args
        self._label_column: str | None = None
        self.splits = args.files

    def source(self, split: str) -> Source:
        return Source(Path(self._args.files[split]).name)

    def read(self, split: str) -> Examples:
        texts, label = self._args.text_columns, self._args.label_column_name
        table = open_table(self._args.files[split], [*texts, label] if label else texts, self._args.encoding)
        examples = read_examples(table, self.source(split).name, split, texts, label, self._label_column)
        self._label_column = self._label_column or examples.label_column
        return examples


class Named:
    def __init__(self, named: NamedSet, data_dir: str | None) -> None:
        self._named = named
        self._data_dir = data_dir
        self.splits = named.files

    def source(self, split: str) -> Source:
        return self._named.source

    def read(self, split: str) -> Examples:
        named = self._named
        table = named.read(locate(named, split, self._data_dir))
        return read_examples(table, named.source.name, split, named.text_columns, named.label_column)


class Hub:
    def __init__(self, name: str, args: DataArguments) -> None:
        self._name, default_config = HUB_SETS.get(name, (name, None))
        self._config = args.dataset_config_name or default_config
        self._args = args

    @cached_property
    def splits(self) -> dict[str, datasets.Dataset]:
        try:
            loaded = datasets.load_dataset(self._name, self._config)
        except Exception as error:  # the Hub, the network and each file format raise their own kinds
            raise InputError(
                f"Could not load data set {self._name!r}: {first_line(error)}.\n"
                f"--dataset_name takes {', '.join(KNOWN_NAMES)} or a Hub id, which may need --dataset_config_name."
            ) from None
        return {split: loaded[name] for split, names in _HUB_SPLITS.items() for name in names[::-1] if name in loaded}

    def source(self, split: str) -> Source:
        if Path(self._name).exists():  # `load_dataset` also takes a local folder
            return Source(Path(self._name).resolve().name)
        name = f"{self._name} ({self._config})" if self._config else self._name
        return Source(name, url=f"https://huggingface.co/datasets/{self._name}", hub_id=self._name)

    def read(self, split: str) -> Examples:
        dataset, name = self.splits[split], self.source(split).name
        columns = dataset.column_names
        rows = (Row(number, number + 1, [row[column] for column in columns]) for number, row in enumerate(dataset))
        table = Table(f"{name}, {split} split", columns, rows, "record")
        features = dataset.features.items()
        table.class_names = {column: kind.names for column, kind in features if isinstance(kind, datasets.ClassLabel)}
        return read_examples(table, name, split, self._args.text_columns, self._args.label_column_name)


def find_providers(args: DataArguments) -> dict[str, Provider]:
    """The data sets that the options name, and last under the name "" the user's files."""
    providers: dict[str, Provider] = {}
    for name in (*args.dataset_names, *args.test_dataset_names):
        if name in NAMED_SETS:
            providers[name] = Named(NAMED_SETS[name], args.data_dir)
        elif Path(name).is_file():
            raise InputError(f"{name} is a file. Pass it as --train_file, --validation_file or --test_file.")
        elif name not in HUB_SETS and (meant := suggest_name(name)):
            raise InputError(
                f"Unknown data set {name!r}. Did you mean {meant!r}? Named sets: {', '.join(KNOWN_NAMES)}."
            )
        else:
            providers[name] = Hub(name, args)
    if args.dataset_config_name and not any(isinstance(provider, Hub) for provider in providers.values()):
        raise InputError(
            "--dataset_config_name is only for Hub data sets. Leave it out: "
            f"the named sets carry their language in their name ({', '.join(KNOWN_NAMES)})."
        )
    if args.data_dir and not any(isinstance(provider, Named) for provider in providers.values()):
        logger.warning("--data_dir is not used: it is only for the named sets (%s).", ", ".join(NAMED_SETS))
    if args.files:
        providers[""] = UserFiles(args)
    return providers
