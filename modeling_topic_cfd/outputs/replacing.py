"""Whether a command may write to a path. Every command asks here before its work, so that a mistake costs no time."""

import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .keeping import unwritable
from .workbook import is_workbook, subject_of


class Kind(NamedTuple):
    contents: str
    suffixes: tuple[str, ...]
    may_replace: Callable[[Path], bool]  # a file that is there already. If it was edited, a copy is kept
    refusal: str = "holds something other than {contents}. Name another, or delete it first."
    source: str = "an input file"


def _holds(subject: str, first_fields: tuple[str, str], path: Path) -> bool:
    """Whether it began as such a table of ours. Anything else could be reviews, or a labelled sample."""
    if is_workbook(path):
        return subject_of(path) in (subject, "results")  # as version 0.1 called them all
    if path.suffix.lower() == ".parquet":
        import pyarrow.parquet as pq

        with suppress(ValueError, OSError):
            return tuple(pq.read_schema(path).names[:2]) == first_fields
        return False
    first, second = first_fields
    return bool(re.match(rf'{first},{second},|\{{"{first}": .*"{second}": ', _text(path, _LONGEST_START)))


def _says(mark: str, path: Path) -> bool:
    return mark in _text(path)


def _text(path: Path, most: int = -1) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(most)


def _table(contents: str, first_fields: tuple[str, str], *more_suffixes: str) -> Kind:
    return Kind(contents, (".csv", ".jsonl", ".xlsx", *more_suffixes), partial(_holds, contents, first_fields))


_LONGEST_START = 1_000_000
DETECTIONS = _table("detections", ("row", "sentence"), ".ndjson", ".parquet")._replace(source="the input file")
RATES = _table("rates", ("unit", "by"))
WISHES = _table("wishes", ("rank", "name"))
WISH_SENTENCES = _table("the sentences of wishes", ("sentence", "name"))
PAGE = Kind("a report", (".html", ".htm"), partial(_says, "<footer>Made by topic-cfd "))
EXPLANATION = Kind("an explanation", PAGE.suffixes, partial(_says, "<title>Explanation</title>"))
SAMPLE = Kind("a sample", (".csv", ".xlsx"), lambda _: False, "exists, and may hold your labels. Name another.")


def check_output(path: Path | None, kind: Kind, inputs: Iterable[Path] = (), flag: str = "--output") -> None:
    """Among `inputs`, "-" is standard input."""
    if path is None:
        return
    if path.exists() and not path.is_file():
        raise InputError(f"{flag} {path} is a folder or a device. Name a file.")
    if path.suffix.lower() not in kind.suffixes:
        raise InputError(f"{flag} {path}: name a {' or '.join(kind.suffixes)} file, for {kind.contents}.")
    if not path.exists():
        return
    if any(_is_same(path, source) for source in inputs):
        raise InputError(f"{flag} {path} is {kind.source}. Name another.")
    try:
        if path.stat().st_size and not kind.may_replace(path):
            raise InputError(f"{flag} {path} {kind.refusal.replace('{contents}', kind.contents)}")
        path.open("r+b").close()
    except OSError as error:
        raise unwritable(path, error) from error


def check_groups_output(path: Path | None, applied: object) -> None:
    """A file of groups may hold a user's edits, which only applying it keeps."""
    refusal = f"exists. Name another file, or add --groups {path} to extend it."
    kind = Kind(
        "groups", (".yaml", ".yml"), lambda found: isinstance(applied, Path) and _is_same(found, applied), refusal
    )
    check_output(path, kind, flag="--save-groups")


def check_new_folder(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} exists and is not an empty folder. Name a new one.")


def _is_same(path: Path, source: Path) -> bool:
    with suppress(OSError, ValueError):  # it doesn't exist, or is a notebook's standard input, which is no file
        status = os.fstat(sys.stdin.fileno()) if str(source) == "-" else source.expanduser().stat()
        return os.path.samestat(status, path.stat())
    return False
