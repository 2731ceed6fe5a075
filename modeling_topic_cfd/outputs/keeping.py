"""Writing over a file without losing anyone's work: only an unchanged output is dropped, and all else is kept."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from ..errors import InputError
from ..files import SUMMARY_ENDING, file_digest, write_atomically

logger = logging.getLogger(__name__)

# Both lie beside the outputs, so that they move with them. A folder that is read as input skips such names.
DIGESTS, KEPT = ".topic-cfd", "_replaced"


def write_whole(path: Path, content: str | bytes) -> None:
    """The file gets its name only when it is whole. Excel needs a byte-order mark to read CSV as UTF-8."""
    if isinstance(content, str):
        content = content.encode("utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8", "replace")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path):
            write_atomically(path, content)
    except OSError as error:
        raise unwritable(path, error) from error


@contextmanager
def replacing(path: Path) -> Iterator[None]:
    """Around the moment of writing, since a file may be edited while a command runs."""
    keep_unless_own(path)
    yield
    with suppress(OSError):  # which costs one needless copy
        (path.parent / DIGESTS).mkdir(exist_ok=True)
        write_atomically(_digest_path(path), file_digest(path).encode())


def keep_unless_own(path: Path) -> None:
    if not path.is_file() or not path.stat().st_size:
        return
    digest = file_digest(path)
    with suppress(OSError):
        if _digest_path(path).read_bytes() == digest.encode():
            return
    folder = path.parent / KEPT / f"{date.fromtimestamp(path.stat().st_mtime)}-{digest[:8]}"
    folder.mkdir(parents=True, exist_ok=True)
    for file in filter(Path.is_file, (path, path.with_name(path.name + SUMMARY_ENDING))):
        shutil.copyfile(file, folder / file.name)
    logger.warning(f"{path} may hold changes of yours, so it is kept as {folder / path.name}.")


def unwritable(path: Path, error: OSError) -> InputError:
    """Windows lets nobody write a file that Excel has open."""
    is_held = isinstance(error, PermissionError) and path.is_file()
    fix = "If it is open in Excel or another program, close it." if is_held else "Put that right, or name another."
    return InputError(f"{path} can't be written: {error.strerror or error}. {fix}")


def _digest_path(path: Path) -> Path:
    """With an ending of its own, so that no search for outputs finds it."""
    return path.parent / DIGESTS / f"{path.name}.digest"
