"""Writing a file so that no reader ever finds a part of it."""

import uuid
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """A killed process leaves the old file or the new one. Several processes may write the same file at once."""
    unfinished = path.with_name(f"{path.name}.{uuid.uuid4().hex}.partial")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
