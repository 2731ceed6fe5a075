"""What every output does, and standard output, which can't be resumed."""

import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

from ...data.texts import Document
from .formats import Format

Chunk = list[Document]


@dataclass
class Counts:
    documents: int = 0
    sentences: int = 0
    counterfactuals: int = 0
    rows_written: int = 0


class Output(ABC):
    counts: Counts

    def remaining(self, chunks: Iterator[Chunk]) -> Iterator[Chunk]:
        """Those that an earlier run has not written."""
        return chunks

    @abstractmethod
    def write(self, chunk: Chunk, encoded: bytes) -> None:
        """`counts` already includes this chunk."""

    @abstractmethod
    def finish(self, summary: dict[str, Any]) -> None: ...


class _StandardOutput(Output):
    def __init__(self, output_format: Format, spool: BinaryIO | None) -> None:
        self.counts = Counts()
        self._format = output_format
        self._spool = spool
        self._header = output_format.header()

    def write(self, chunk: Chunk, encoded: bytes) -> None:
        data, self._header = self._header + encoded, b""
        if self._spool is not None:
            self._spool.write(data)
        elif hasattr(sys.stdout, "buffer"):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:  # a notebook's
            sys.stdout.write(data.decode())

    def finish(self, summary: dict[str, Any]) -> None:
        if self._spool is not None:
            self._format.convert(self._spool, sys.stdout.buffer)
            sys.stdout.buffer.flush()


@contextmanager
def standard_output(output_format: Format) -> Iterator[Output]:
    sys.stdout.flush()
    if output_format.is_appendable:
        yield _StandardOutput(output_format, None)
        return
    with tempfile.TemporaryFile() as spool:
        yield _StandardOutput(output_format, spool)
