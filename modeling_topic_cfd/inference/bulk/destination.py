"""Which format goes where, settled before any work is done."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ...errors import InputError
from .columns import Columns
from .formats import Csv, Format, JsonLines, TerminalTable

_EXTENSIONS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".parquet": "parquet"}


def format_name(output: Path | None, asked: str | None, input_file: str | None) -> str:
    if output is None:
        if asked == "parquet" and sys.stdout.isatty():
            raise InputError("Parquet can't be shown in a terminal. Add --output found.parquet.")
        return asked or ("table" if sys.stdout.isatty() else "jsonl")
    if output.exists() and not output.is_file():
        raise InputError(f"--output {output} is a folder or a device. Name a file, such as found.jsonl.")
    if input_file is not None and output.exists() and _is_input(output, input_file):
        raise InputError(f"--output {output} is the input file. Name another.")
    name = _EXTENSIONS.get(output.suffix.lower())
    if name is None:
        raise InputError(
            f"--output {output}: the results are JSON Lines, CSV or Parquet. Name a .jsonl, .csv or .parquet file."
        )
    if asked not in (None, name):
        raise InputError(f"--format {asked} is for standard output. {output} gets its format from its extension.")
    return name


def _is_input(output: Path, input_file: str) -> bool:
    if input_file != "-":
        return output.samefile(Path(input_file).expanduser())
    with suppress(OSError, ValueError):  # a notebook's standard input is no file
        return os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
    return False


def open_format(name: str, columns: Columns, labels: Sequence[str]) -> Format:
    if name == "parquet":
        from .parquet import Parquet  # Arrow is slow to import

        return Parquet(columns)
    if name == "table":
        return TerminalTable(columns, labels)
    return Csv(columns) if name == "csv" else JsonLines(columns)
