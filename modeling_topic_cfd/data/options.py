"""The options that say which data to train on, evaluate on and predict."""

from dataclasses import dataclass, field
from typing import Any

from ..errors import InputError
from .named_sets import KNOWN_NAMES

PLANTED_BIASES = ("subject", "clue", "class_share")


def _option(help: str, default: Any = None) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass
class DataArguments:
    """Where the data is. The names follow transformers' `run_classification.py`."""

    dataset_name: str | None = _option(f"{', '.join(KNOWN_NAMES)}, or a Hub id. Separate several with commas to mix.")
    test_dataset_name: str | None = _option("Predict on the test splits of these sets, in place of --dataset_name's.")
    predict_split: str | None = _option("validation predicts the validation splits, for tuning. Default: test.")
    dataset_config_name: str | None = _option("The configuration of a Hub data set.")
    data_dir: str | None = _option("A folder with the files of the named sets, to use instead of downloading them.")
    train_file: str | None = _option("Training data: CSV, TSV, JSON, JSON Lines, Parquet or Excel, compressed or not.")
    validation_file: str | None = _option("Validation data. Without any, a tenth of the training data is held out.")
    test_file: str | None = _option("Texts to predict, with or without labels. Plain text works too.")
    encoding: str | None = _option("The encoding of those three files, such as cp1252. By default it is detected.")
    text_column_names: str | None = _option("The text column, or two separated by a comma for sentence pairs.")
    label_column_name: str | None = _option("The label column. An obvious one is found unaided.")
    positive_label: str | None = _option("Which of two named classes is class 1, where that isn't obvious.")
    max_train_samples: int | None = _option("Train on a stratified sample of this size.")
    max_eval_samples: int | None = _option("Evaluate on a stratified sample of this size.")
    max_predict_samples: int | None = _option("Predict only this many rows, from the top.")
    planted_bias: str | None = _option(f"Plant a bias in training that the tests lack: {', '.join(PLANTED_BIASES)}.")
    planted_share: float = _option("The share of training sentences that follow the planted bias. 0.5 is none.", 0.95)
    planted_size: int | None = _option("The training sentences of a planted test. Default: as many as there can be.")

    @property
    def dataset_names(self) -> list[str]:
        return list(dict.fromkeys(_split(self.dataset_name)))

    @property
    def test_dataset_names(self) -> list[str]:
        return list(dict.fromkeys(_split(self.test_dataset_name)))

    @property
    def text_columns(self) -> list[str]:
        return _split(self.text_column_names)

    @property
    def files(self) -> dict[str, str]:
        """The user's own files, by split."""
        files = {"train": self.train_file, "validation": self.validation_file, "test": self.test_file}
        return {split: str(path) for split, path in files.items() if path}

    def check(self) -> None:
        for option in ("max_train_samples", "max_eval_samples", "max_predict_samples", "planted_size"):
            value = getattr(self, option)
            if value is not None and value < 1:
                raise InputError(f"--{option} is {value}. Give 1 or more, or leave it out to use every row.")
        if self.planted_bias not in (None, *PLANTED_BIASES):
            raise InputError(f"--planted_bias is one of {', '.join(PLANTED_BIASES)}, not {self.planted_bias!r}.")
        if not 0 < self.planted_share < 1:
            raise InputError(f"--planted_share must be above 0 and below 1, not {self.planted_share}.")
        if self.test_dataset_names and self.test_file:
            raise InputError("--test_dataset_name and --test_file both say what to predict. Give one.")
        if self.predict_split not in (None, "test", "validation"):
            raise InputError(f"--predict_split is test or validation, not {self.predict_split!r}.")
        if self.predict_split == "validation" and self.test_file:
            raise InputError("--predict_split validation and --test_file both say what to predict. Give one.")
        if len(self.text_columns) > 2 or len(set(self.text_columns)) < len(self.text_columns):
            raise InputError(
                f"--text_column_names is {self.text_column_names!r}. Name one column, or two different ones for pairs."
            )


def _split(names: str | list[str] | None) -> list[str]:
    # A JSON or YAML configuration may give a list, or a column's number.
    parts = names if isinstance(names, list) else str(names or "").split(",")
    return [name for part in parts if (name := str(part).strip())]
