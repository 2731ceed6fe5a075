"""Whether a command may write to a path. Every command asks here before its work, so that a mistake costs no time."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .results import RESULTS
from .workbook import has_subject, is_workbook


class Kind(NamedTuple):
    contents: str
    suffixes: tuple[str, ...]
    may_replace: Callable[[Path], bool]  # a file that is there already
    refusal: str = "holds something other than {contents}. Name another, or delete it first."
    source: str = "an input file"


def _holds_results(first_fields: tuple[str, ...], path: Path) -> bool:
    """Earlier results of the same sort may be replaced. Anything else could be a labelled sample."""
    if is_workbook(path):
        return has_subject(path, RESULTS)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(100)
    return not start or start.startswith((",".join(first_fields) + ",", f'{{"{first_fields[0]}": '))


_TABLES = (".csv", ".jsonl", ".xlsx")
DETECTIONS = Kind(
    "JSON Lines, CSV, Parquet or Excel", (*_TABLES, ".ndjson", ".parquet"), lambda _: True, source="the input file"
)
PAGE = Kind("a page", (".html", ".htm"), lambda _: True)
RATES = Kind("rates", _TABLES, partial(_holds_results, ("unit", "by")))
WISHES = Kind("wishes", _TABLES, partial(_holds_results, ("rank", "name")))
WISH_SENTENCES = Kind("the sentences of wishes", _TABLES, partial(_holds_results, ("sentence", "name")))
SAMPLE = Kind("a sample", (".csv", ".xlsx"), lambda _: False, "exists, and may hold your labels. Name another.")


def check_output(path: Path | None, kind: Kind, inputs: Iterable[Path] = (), flag: str = "--output") -> None:
    """Among `inputs`, "-" is standard input."""
    if path is None:
        return
    if path.exists() and not path.is_file():
        raise InputError(f"{flag} {path} is a folder or a device. Name a file.")
    if path.suffix.lower() not in kind.suffixes:
        raise InputError(f"{flag} {path}: name a {' or '.join(kind.suffixes)} file, for {kind.contents}.")
    if path.exists() and any(_is_same(path, source) for source in inputs):
        raise InputError(f"{flag} {path} is {kind.source}. Name another.")
    if path.exists() and not kind.may_replace(path):
        raise InputError(f"{flag} {path} {kind.refusal.replace('{contents}', kind.contents)}")


def check_groups_output(path: Path | None, applied: Path | None) -> None:
    """A file of groups may hold a user's edits, which only applying it keeps."""
    refusal = f"exists. Name another file, or add --groups {path} to extend it."
    kind = Kind("groups", (".yaml", ".yml"), lambda found: bool(applied and _is_same(found, applied)), refusal)
    check_output(path, kind, flag="--save-groups")


def check_new_folder(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} exists and is not an empty folder. Name a new one.")


def _is_same(path: Path, source: Path) -> bool:
    with suppress(OSError, ValueError):  # it doesn't exist, or is a notebook's standard input, which is no file
        status = os.fstat(sys.stdin.fileno()) if str(source) == "-" else source.expanduser().stat()
        return os.path.samestat(status, path.stat())
    return False
