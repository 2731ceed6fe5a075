"""What a push to the Hugging Face Hub may send and where, and what is kept in its cache."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from concurrent.futures import Future
from functools import cache
from pathlib import Path
from typing import Any

import huggingface_hub.constants

from .errors import InputError

CARD_FILE = "README.md"
SCREEN_FILE = "screen.safetensors"
# Not predictions, reports or an optimizer's state, which a training run leaves in the same folder.
CHECKPOINT_FILES = (
    CARD_FILE,
    "config.json",
    "model.safetensors",
    "model.safetensors.index.json",
    "model-*-of-*.safetensors",
    SCREEN_FILE,
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
    *(f"{name}.model" for name in ("sentencepiece", "sentencepiece.bpe", "spiece", "spm", "tiktoken", "tokenizer")),
    "bpe.codes",
    "entity_vocab.json",
    "word_pronunciation.json",
    "word_shape.json",
)
_SIBLING_IMPORT = re.compile(r"^from \.(\w+) import", re.MULTILINE)


def cache_home(kind: str) -> Path:
    """Beside Hugging Face's other caches, so that `HF_HOME` moves them all."""
    return Path(huggingface_hub.constants.HF_ASSETS_CACHE, "topic-cfd", kind)


def files_in(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [file for pattern in patterns for file in folder.glob(pattern) if file.is_file()]


def checkpoint_files(folder: Path, more: Iterable[str] = ()) -> dict[str, Path]:
    """By their names in a repository. Of the Python files only the model's own, and no script of the user's."""
    files, modules = files_in(folder, [*CHECKPOINT_FILES, *more]), ["modeling_topic_causal"]
    while modules:
        if (file := folder / f"{modules.pop()}.py").is_file() and file not in files:
            files.append(file)
            modules += _SIBLING_IMPORT.findall(file.read_text("utf-8"))
    return {file.relative_to(folder).as_posix(): file for file in files}


def upload_copies(files: Mapping[str, Path], repository: str, **options: Any) -> Future[Any]:
    """From a staging folder, so that the client sees no other file, and training may go on replacing these."""
    staging = tempfile.TemporaryDirectory(prefix="topic-cfd-upload-")
    for name, file in files.items():
        Path(staging.name, name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, Path(staging.name, name))
    upload = _uploader().upload_folder(repo_id=repository, folder_path=staging.name, run_as_future=True, **options)
    upload.add_done_callback(lambda _: staging.cleanup())
    return upload


@cache
def _uploader() -> "huggingface_hub.HfApi":
    """One client has one queue, so commits arrive in order."""
    return huggingface_hub.HfApi()


def require_private(repository: str, token: str | None = None) -> None:
    """Asking for a private repository changes nothing about one that exists."""
    if not huggingface_hub.HfApi().model_info(repository, token=token).private:
        raise InputError(f"{repository} exists and is public. Make it private in its settings, or name another.")
