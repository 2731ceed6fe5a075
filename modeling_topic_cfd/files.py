"""Writing files so that no reader finds a part of one."""

import hashlib
import uuid
from pathlib import Path

import xxhash

SUMMARY_ENDING = ".summary.json"  # added to the name of a detection output
ANALYSIS_ENDING = ".analysis"  # of the folder that `analyze` writes


def uncompressed_name(path: Path) -> Path:
    """reviews.csv for reviews.csv.gz."""
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".bz2", ".xz", ".zst") else path


def named_after(source: Path, ending: str) -> Path:
    return source.parent / (uncompressed_name(source).stem + ending)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def write_atomically(path: Path, content: bytes) -> None:
    """A killed process leaves the old file or the new one. Several processes may write the same file at once."""
    unfinished = path.with_name(f"{path.name}.{uuid.uuid4().hex}.partial")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
