"""Where results go: to standard output, or to a file that can be continued after a kill or a full disk."""

import json
import logging
import os
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import xxhash
from filelock import FileLock, Timeout

from ..errors import InputError, counted
from ..outputs.keeping import replacing, unwritable
from ..tables.documents import Chunk
from .schema import Record
from .summary import Counts, Summary, summary_path
from .writers import Format

logger = logging.getLogger(__name__)

_PROGRESS, _ROWS, _CONVERTED, _STAGED, _LOCK = "progress.json", "rows", "converted", "staged", "lock"


class Output:
    """This one keeps only the counts."""

    def __init__(self) -> None:
        self.counts = Counts()

    def remaining(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        """Those that an earlier run has not written."""
        return chunks

    def write(self, chunk: Chunk, records: list[Record]) -> None:
        """`counts` already includes this chunk."""

    def finish(self, summary: Summary) -> None:
        """Every chunk has been written."""


class _Stream(Output):
    def __init__(self, output_format: Format, send: Callable[[bytes], object]) -> None:
        super().__init__()
        self._format, self._send, self._header = output_format, send, output_format.header

    def write(self, chunk: Chunk, records: list[Record]) -> None:
        header, self._header = self._header, b""
        for data in chain([header], self._format.pieces(records)):
            self._send(data)


@contextmanager
def standard_output(output_format: Format) -> Iterator[Output]:
    sys.stdout.flush()
    if output_format.is_appendable:
        yield _Stream(output_format, _print)
        return
    with tempfile.TemporaryFile() as spool:
        yield _Stream(output_format, spool.write)
        output_format.convert(spool, sys.stdout.buffer)
    sys.stdout.flush()


def _print(data: bytes) -> None:
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.write(data)
    else:  # a notebook's
        sys.stdout.write(data.decode())
    sys.stdout.flush()


@dataclass
class _Progress:
    settings: dict[str, Any]
    chunks: int = 0
    size: int = 0
    input_digest: str = ""  # of the chunks written; what follows them may change without harm
    rows_checksum: int | None = None
    counts: Counts = field(default_factory=Counts)


class _ResumableFile(Output):
    """Gets its name only when it is whole. Until then it is in the folder FOUND.partial.

    There `rows` grows a chunk at a time, and after each chunk `progress.json` is replaced. Whatever `rows` holds
    beyond the size recorded there is from an interrupted write, and is cut off.
    """

    def __init__(self, path: Path, folder: Path, output_format: Format, progress: _Progress) -> None:
        self.counts = progress.counts
        self._path, self._folder, self._format, self._progress = path, folder, output_format, progress
        self._digest = xxhash.xxh3_128()

    def remaining(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        if self._progress.chunks:
            for chunk in islice(chunks, self._progress.chunks):
                self._note(chunk)
            if self._digest.hexdigest() != self._progress.input_digest:
                raise _changed(self._path, "input")
            logger.info(f"Carrying on after {counted(self.counts.documents, 'document')}.")
        return chunks

    def write(self, chunk: Chunk, records: list[Record]) -> None:
        progress, pieces = self._progress, self._format.pieces(records)
        with self._saving(_ROWS, keep=progress.size) as rows:
            for piece in pieces if progress.chunks else chain([self._format.header], pieces):
                rows.write(piece)
                progress.rows_checksum = zlib.crc32(piece, progress.rows_checksum or 0)
            progress.size = rows.tell()
        self._note(chunk)
        progress.chunks += 1
        progress.input_digest = self._digest.hexdigest()
        self._stage(asdict(progress)).replace(self._folder / _PROGRESS)

    def finish(self, summary: Summary) -> None:
        whole = self._folder / _ROWS
        os.truncate(whole, self._progress.size)
        if not self._format.is_appendable:
            with whole.open("rb") as rows, self._saving(_CONVERTED) as converted:
                self._format.convert(rows, converted)
            whole = self._folder / _CONVERTED
        staged, beside = self._stage(summary.as_json()), summary_path(self._path)
        try:
            with replacing(self._path):
                # In this order a summary never describes another run's rows.
                self._path.unlink(missing_ok=True)
                beside.unlink(missing_ok=True)
                whole.replace(self._path)
        except OSError as error:
            raise unwritable(self._path, error) from error
        staged.replace(beside)
        (self._folder / _PROGRESS).unlink()

    def _note(self, chunk: Chunk) -> None:
        self._digest.update(ascii(chunk).encode())

    def _stage(self, content: dict[str, Any]) -> Path:
        with self._saving(_STAGED) as file:
            file.write(json.dumps(content, ensure_ascii=False, indent=1).encode(errors="backslashreplace") + b"\n")
        return self._folder / _STAGED

    @contextmanager
    def _saving(self, name: str, keep: int = 0) -> Iterator[BinaryIO]:
        """Append to the first `keep` bytes of a file, and wait until the disk has them."""
        try:
            with (self._folder / name).open("r+b" if keep else "wb") as file:
                file.truncate(file.seek(keep))
                yield file
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(
                f"{self._path} can't be written: {error.strerror or error}. "
                "Put that right and run the same command again: it carries on where it stopped."
            ) from error


@contextmanager
def resumable_file(path: Path, output_format: Format, settings: dict[str, Any], restart: bool) -> Iterator[Output]:
    """`settings` is all that decides the rows, apart from the input's, named as a message should name it."""
    folder = _work_folder(path)
    lock = FileLock(folder / _LOCK, blocking=False)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another run is writing {path}. Wait for it, or name another --output.") from None
    except OSError as error:
        raise InputError(f"{path} can't be written: {error.strerror or error}. Name another --output.") from error
    try:
        progress = None if restart else _saved_progress(folder)
        if progress is None:
            if not restart and (folder / _PROGRESS).exists():
                logger.warning(f"{folder} is damaged, so the run starts from the beginning.")
            (folder / _PROGRESS).unlink(missing_ok=True)
        elif changes := [name for name, value in settings.items() if progress.settings.get(name) != value]:
            raise _changed(path, " and ".join(changes))
        yield _ResumableFile(path, folder, output_format, progress or _Progress(settings))
    finally:
        resumable = (folder / _PROGRESS).exists()
        for name in (_STAGED, _CONVERTED) if resumable else (_STAGED, _CONVERTED, _ROWS):
            (folder / name).unlink(missing_ok=True)
        lock.release()
        if not resumable:
            with suppress(OSError):  # files that aren't ours stay
                (folder / _LOCK).unlink(missing_ok=True)
                folder.rmdir()


def unfinished_settings(path: Path) -> dict[str, Any]:
    """Of the run that would be carried on. Empty if there is none."""
    progress = _saved_progress(_work_folder(path))
    return progress.settings if progress else {}


def _work_folder(path: Path) -> Path:
    return path.with_name(path.name + ".partial")


def _saved_progress(folder: Path) -> _Progress | None:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, TypeError, KeyError):
        saved = json.loads((folder / _PROGRESS).read_bytes())
        progress = _Progress(**saved | {"counts": Counts(**saved["counts"])})
        if (folder / _ROWS).stat().st_size >= progress.size and _are_intact(folder / _ROWS, progress):
            return progress
    return None


def _are_intact(rows: Path, progress: _Progress) -> bool:
    checksum = 0
    with rows.open("rb") as file:
        while block := file.read(min(1 << 20, progress.size - file.tell())):
            checksum = zlib.crc32(block, checksum)
    return progress.rows_checksum in (None, checksum)


def _changed(path: Path, what: str) -> InputError:
    return InputError(
        f"{path} has an unfinished run with a different {what}. "
        "Run the earlier command to finish it, or add --restart to discard it."
    )
