"""What `topic-cfd detect` is asked to do."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class BulkOptions:
    """Named after the command's flags. docs/detecting.md describes them."""

    file: str | None
    text: list[str] | None
    text_column: str | None
    keep_columns: str | None
    split: bool
    output: Path | None
    format: str | None
    only_counterfactuals: bool
    restart: bool
    model: str | None
    engine: str
    device: str | None
    threshold: float | None
    class_prior: str | None
