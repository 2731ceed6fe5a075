"""Finding a checkpoint and reading its settings, without loading torch."""

import json
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ..errors import InputError, first_line
from ..hub import SCREEN_FILE
from ..model.ensemble_file import ENSEMBLE_FILE, read_ensemble
from . import ready
from .fingerprint import fingerprint
from .origin import Origin

_MODEL_TYPE = "topic-causal"
_DOWNLOADED = ["*.json", "model*.safetensors", "*.txt", "*.model", SCREEN_FILE]


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: dict[str, Any]  # of an ensemble, its first member's
    groups: tuple[tuple[Self, ...], ...] = ()  # an ensemble's members

    @classmethod
    def open(cls, name_or_path: str | os.PathLike[str] | None, whole: bool = False) -> Self:
        """None is the default detector. From the Hub, only a `whole` checkpoint comes with its code and card."""
        checkpoint = cls._find(ready.resolve(ready.DEFAULT if name_or_path is None else name_or_path), whole)
        if name_or_path == ready.PHRASE_ENCODER:
            raise InputError(f"{name_or_path} only compares phrases. Name it with --encoder.")
        if checkpoint.origin:
            checkpoint.origin.announce()
        return checkpoint

    @classmethod
    def _find(cls, name_or_path: str | os.PathLike[str], whole: bool = False) -> Self:
        folder = Path(name_or_path).expanduser()
        if not folder.is_dir():
            folder = _download(os.fspath(name_or_path), [*_DOWNLOADED, "*.py", "README.md"] if whole else _DOWNLOADED)
        if (folder / ENSEMBLE_FILE).exists():
            return cls._open_ensemble(folder)
        try:
            config = json.loads((folder / "config.json").read_text("utf-8"))
        except (OSError, ValueError) as error:
            raise InputError(f"{name_or_path} has no readable config.json. Name a trained model's folder.") from error
        if not isinstance(config, dict) or config.get("model_type") != _MODEL_TYPE:
            raise InputError(f"{name_or_path} is not a topic-cfd model. Train one from it with `topic-cfd train`.")
        if not any(folder.glob("tokenizer*.json")):
            raise InputError(f"{name_or_path} has no tokenizer. Save or push the tokenizer beside the model.")
        return cls(folder.resolve(), config)

    @classmethod
    def _open_ensemble(cls, folder: Path) -> Self:
        try:
            folders = read_ensemble(folder)
        except ValueError as error:
            raise InputError(f"{folder / ENSEMBLE_FILE} cannot be used: {error}.") from error
        if any((member / ENSEMBLE_FILE).exists() for group in folders for member in group):
            raise InputError(f"A member of {folder} is itself an ensemble. List its members instead.")
        groups = tuple(tuple(map(cls._find, group)) for group in folders)
        if len({tuple(member.label_names) for group in groups for member in group}) > 1:
            raise InputError(f"The members of {folder} have different classes, so they cannot vote.")
        return cls(folder.resolve(), groups[0][0].config, groups)

    def alone(self, purpose: str) -> Self:
        """Refuses an ensemble."""
        if self.groups:
            raise InputError(f"An ensemble cannot be {purpose}. Name a member, such as {self.groups[0][0].folder}.")
        return self

    @property
    def origin(self) -> Origin | None:
        return Origin.from_json(self.config.get("origin"))

    @property
    def label_names(self) -> list[str]:
        return [name for _, name in sorted(self.config["id2label"].items(), key=lambda item: int(item[0]))]

    @cached_property
    def fingerprint(self) -> str:
        members = "".join(f"{[one.fingerprint for one in group]}" for group in self.groups)
        return ready.identity(self.folder) or fingerprint(self.folder, members)

    @property
    def is_ready(self) -> bool:
        return ready.identity(self.folder) is not None

    @property
    def has_student(self) -> bool:
        """A student learned one model's answers, so a fine-tuned or exported copy has none."""
        return self.is_ready and self.origin is not None and ready.has_student(self.origin.detector)

    def student(self) -> Self:
        assert self.origin is not None
        return self._find(ready.unpacked_student(self.origin.detector))


def ready_checkpoint(name: str = ready.DEFAULT) -> str:
    """The folder of a ready detector, for `AutoModel`, `AutoTokenizer` and `pipeline()`.

    The first call on a machine downloads the encoder and builds the folder. Later calls need no network.

    Args:
        name: `"ready:open"`, or the non-commercial `"ready:large"`.

    Raises:
        InputError: If there is no such detector, or its encoder cannot be downloaded.
    """
    return str(Checkpoint.open(ready.unpacked(name)).folder)


def _download(name: str, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns=["*/*"]))
    except Exception as error:  # The client raises its own errors, the network library's and ValueError.
        raise InputError(
            f"{name} is neither a folder nor a model that can be fetched from the Hub: {first_line(error)}."
        ) from error
