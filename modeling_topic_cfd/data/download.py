"""Find a named set's file in `--data_dir`, or download it into the Hugging Face cache."""

import hashlib
import http.client
import logging
import urllib.request
from pathlib import Path

import huggingface_hub

from ..errors import InputError, first_line
from ..files import write_atomically
from .named_sets import NamedSet, RemoteFile

logger = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 30
_MAX_BYTES = 200_000_000


def locate(named: NamedSet, split: str, data_dir: str | None) -> Path:
    file = named.files[split]
    return _in_folder(named, file, Path(data_dir).expanduser()) if data_dir else _cached(named, file)


def _in_folder(named: NamedSet, file: RemoteFile, data_dir: Path) -> Path:
    if not data_dir.is_dir():
        raise InputError(f"--data_dir {data_dir} is not a folder. Correct it, or leave it out to download the data.")
    upstream_folder = named.base_url.rpartition("/")[2]  # so that a clone of the source works as it is
    for folder in (named.folder, ".", named.source.name, upstream_folder):
        path = data_dir / folder / file.name
        if path.is_file():
            if not _is_intact(path, file):
                logger.warning("%s differs from the published file, so results may not be comparable.", path)
            return path
    raise InputError(
        f"{named.source.name} needs {file.name}, which is not in {data_dir} or {data_dir / named.folder}.\n"
        f"Save {named.base_url}/{file.name} there, or leave out --data_dir to download it."
    )


def _cached(named: NamedSet, file: RemoteFile) -> Path:
    url = f"{named.base_url}/{file.name}"

    def failure(reason: str) -> InputError:
        names = ", ".join(remote.name for remote in named.files.values())
        return InputError(
            f"Could not download {named.source.name} from {url}: {reason}.\n"
            f"Put {names} from {named.source.url} in a folder and pass --data_dir FOLDER."
        )

    try:
        path = huggingface_hub.cached_assets_path("topic-cfd", named.folder, file.sha256[:12]) / file.name
        if path.is_file() and _is_intact(path, file):
            return path
        if huggingface_hub.is_offline_mode():
            raise failure("HF_HUB_OFFLINE is set")
        logger.info("Downloading %s", url)
        with urllib.request.urlopen(url, timeout=_TIMEOUT_SECONDS) as response:
            content = response.read(_MAX_BYTES)
        if hashlib.sha256(content).hexdigest() != file.sha256:
            raise failure("what arrived has the wrong SHA-256")
        write_atomically(path, content)
    except (OSError, http.client.HTTPException) as error:
        raise failure(first_line(error)) from None
    return path


def _is_intact(path: Path, file: RemoteFile) -> bool:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256
