"""The files that a user means by a list of paths, patterns and folders."""

import glob
import logging
import os
from collections.abc import Iterable, Sequence
from itertools import takewhile
from pathlib import Path, PurePath

from ..errors import InputError, counted, listed
from ..files import ANALYSIS_ENDING, SUMMARY_ENDING, uncompressed_name
from .frames import Frame

logger = logging.getLogger(__name__)

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_DATA_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".zip", *WORKBOOK_SUFFIXES)
# Hidden files, Spark's _SUCCESS, the __MACOSX of archives, and Excel's locks.
_CLUTTER_STARTS = (".", "_", "~$")
_NOTES = ("readme", "license", "licence")


def path_names(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def matching_paths(paths: Paths) -> list[str]:
    """In the order given, each once. Patterns are expanded here because the shells of Windows leave them."""
    found: dict[Path, str] = {}
    for name in path_names(paths):
        path, matches = Path(name).expanduser(), [name]
        if glob.has_magic(name) and not path.exists():
            matches = sorted(glob.glob(str(path), recursive=True))  # noqa: PTH207 - Path.glob takes no absolute one
            if not matches:
                raise InputError(f"No file matches {name}. Check the path.")
        for match in matches:
            found.setdefault(Path(match).expanduser().resolve(), match)
    names = list(found.values())
    # found* also matches summary files and unfinished runs.
    return [name for name in names if not name.endswith((SUMMARY_ENDING, ".partial"))] or names


def input_files(paths: Paths | Frame) -> list[str]:
    """A folder stands for the data files in it and below it, apart from earlier results."""
    if isinstance(paths, Frame):
        return []
    files = []
    for name in matching_paths(paths):
        folder = Path(name).expanduser()
        if name == "-" or not folder.is_dir():
            files.append(name)
            continue
        inside = (path for path in folder.rglob("*") if path.is_file() and not _is_result(path))
        files += [str(folder / file) for file in data_files(name, (str(path.relative_to(folder)) for path in inside))]
    return list(dict.fromkeys(files))


def data_files(holder: str, names: Iterable[str]) -> list[str]:
    """Those of a folder's or an archive's files that are named like data, sorted."""
    visible = sorted(name for name in names if not any(_is_clutter(part) for part in PurePath(name).parts))
    data = [name for name in visible if _is_data(Path(name))]
    if not data:
        raise InputError(f"{holder} holds no CSV, TSV, JSON, Parquet, Excel or .txt file. Name the file to read.")
    if others := [name for name in visible if not _is_data(Path(name))]:
        logger.warning(f"{holder}: left out {counted(len(others), 'file')} not named like data ({listed(others, 5)}).")
    return data


def short_names(files: Sequence[str]) -> list[str]:
    """Without the folder that they share, because results get passed on."""
    paths = [Path(file).expanduser().absolute() for file in files]
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    depth = sum(1 for _ in takewhile(lambda names: len(set(names)) == 1, levels))
    return [PurePath(*path.parts[depth:]).as_posix() for path in paths]


def _is_clutter(name: str) -> bool:
    return name.startswith(_CLUTTER_STARTS) or name.endswith((".partial", ANALYSIS_ENDING))


def _is_data(path: Path) -> bool:
    path = uncompressed_name(path)
    return path.suffix.lower() in _DATA_SUFFIXES and path.stem.lower() not in _NOTES


def _is_result(path: Path) -> bool:
    return path.name.endswith(SUMMARY_ENDING) or path.with_name(path.name + SUMMARY_ENDING).exists()
