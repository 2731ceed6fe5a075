"""Finding a checkpoint and reading its settings, without loading torch."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import xxhash

from ..errors import InputError
from .ready import ready_checkpoint

_MODEL_TYPE = "topic-causal"
_DOWNLOADED = ["*.json", "model*.safetensors", "*.txt", "*.model"]
# Training leaves results and logs in the same folder. They change no prediction.
_DECIDING = ("config.json", "model*.safetensors*", "*token*", "vocab*", "merges.txt", "*.model")


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    config: dict[str, Any]

    @classmethod
    def open(cls, name_or_path: str | os.PathLike[str] | None, whole: bool = False) -> Self:
        """None is the ready detector. From the Hub, only a `whole` checkpoint comes with its code and card."""
        if name_or_path is None:
            name_or_path = ready_checkpoint()
        folder = Path(name_or_path).expanduser()
        if not folder.is_dir():
            folder = _download(os.fspath(name_or_path), _DOWNLOADED + ["*.py", "README.md"] * whole)
        try:
            config = json.loads((folder / "config.json").read_text("utf-8"))
        except (OSError, ValueError) as error:
            raise InputError(f"{name_or_path} has no readable config.json. Name a trained model's folder.") from error
        if not isinstance(config, dict) or config.get("model_type") != _MODEL_TYPE:
            raise InputError(f"{name_or_path} is not a topic-cfd model. Train one from it with `topic-cfd train`.")
        if not any(folder.glob("tokenizer*.json")):
            raise InputError(f"{name_or_path} has no tokenizer. Save or push the tokenizer beside the model.")
        return cls(folder.resolve(), config)

    @property
    def label_names(self) -> list[str]:
        return [name for _, name in sorted(self.config["id2label"].items(), key=lambda item: int(item[0]))]

    def fingerprint(self) -> str:
        """Of the contents, since a size and a time stamp can outlast a change."""
        digest = xxhash.xxh3_128()
        for path in sorted({path for pattern in _DECIDING for path in self.folder.glob(pattern) if path.is_file()}):
            digest.update(path.name.encode())
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    digest.update(block)
        return digest.hexdigest()


def _download(name: str, patterns: list[str]) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=patterns, ignore_patterns=["*/*"]))
    except Exception as error:  # The client raises its own errors, the network library's and ValueError.
        reason = str(error).strip().partition("\n")[0]
        raise InputError(
            f"{name} is neither a folder nor a model that can be fetched from the Hub: {reason}"
        ) from error
