"""An ensemble's folder: ordinary checkpoints in subfolders, and a file that sorts them into voting groups."""

import json
from pathlib import Path

ENSEMBLE_FILE = "ensemble.json"
FORMAT_VERSION = 1


def write_ensemble(folder: Path, groups: list[list[str]]) -> None:
    (folder / ENSEMBLE_FILE).write_text(json.dumps({"format_version": FORMAT_VERSION, "groups": groups}, indent=2))


def read_ensemble(folder: Path) -> list[list[Path]]:
    """Raises a `ValueError` for a file that cannot be used."""
    try:
        content = json.loads((folder / ENSEMBLE_FILE).read_text("utf-8"))
        if content["format_version"] > FORMAT_VERSION:
            raise ValueError(f"it has format version {content['format_version']}. Upgrade topic-cfd")
        groups = [[folder / name for name in group] for group in content["groups"]]
    except (KeyError, TypeError):
        groups = []
    if not groups or not all(groups) or not all(member.is_dir() for group in groups for member in group):
        raise ValueError("it needs `format_version` and `groups`, lists of the names of folders that are beside it")
    return groups
