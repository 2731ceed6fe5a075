"""Writing results without harm to other files."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..whole_files import write_atomically


def named_after(source: Path, ending: str) -> Path:
    return source.parent / (Path(source.name.removesuffix(".gz")).stem + ending)


def check_output(path: Path, suffixes: tuple[str, ...], inputs: Iterable[Path]) -> None:
    """To be called before the work, so that a mistake costs no time."""
    if path.is_dir() or path.suffix.lower() not in suffixes:
        raise InputError(f"--output {path}: name a {' or '.join(suffixes)} file.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise InputError(f"--output {path} is an input file. Name another.")


def write_whole(path: Path, text: str) -> None:
    """The file gets its name only when it is whole. Excel needs a byte-order mark to read CSV as UTF-8."""
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.encode("utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8", "replace"))
