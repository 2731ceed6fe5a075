"""What a push to the Hugging Face Hub may send, and where."""

from collections.abc import Iterable
from pathlib import Path

import huggingface_hub

from .errors import InputError

CARD_FILE = "README.md"
SCREEN_FILE = "screen.safetensors"
# Not predictions, reports or an optimizer's state, which a training run leaves in the same folder.
CHECKPOINT_FILES = (
    CARD_FILE,
    "config.json",
    "model*.safetensors*",
    SCREEN_FILE,
    "*.py",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.*",
    "merges.txt",
    "*.model",
    "bpe.codes",
    "entity_vocab.json",
    "word_pronunciation.json",
    "word_shape.json",
)


def files_in(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [file for pattern in patterns for file in folder.glob(pattern) if file.is_file()]


def require_private(repository: str, token: str | None = None) -> None:
    """Asking for a private repository changes nothing about one that exists."""
    if not huggingface_hub.HfApi().model_info(repository, token=token).private:
        raise InputError(f"{repository} exists and is public. Make it private in its settings, or name another.")
