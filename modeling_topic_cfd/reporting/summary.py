"""The file that `topic-cfd detect` leaves beside its output."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..errors import InputError, first_line
from ..inference import ready

_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Summary:
    model: str | None  # None for the ready detector
    input: str | None
    labels: list[str]
    threshold: float | None
    class_prior: list[float] | None
    topic_words: list[list[str]]
    only_counterfactuals: bool
    rows_written: int
    empty_rows: int
    unreadable_rows: int

    @classmethod
    def beside(cls, output: Path) -> Self | None:
        """None where there is none, as for redirected standard output."""
        path = output.with_name(f"{output.name}.summary.json")
        if not path.is_file():
            return None
        try:
            stated = json.loads(path.read_bytes())
            version = int(stated["format_version"])
            if version <= _FORMAT_VERSION:
                return cls(
                    model=None if stated["model"] == ready.NAME else stated["model"],
                    input=stated.get("input"),
                    labels=list(map(str, stated["labels"])),
                    threshold=stated.get("threshold"),
                    class_prior=stated.get("class_prior"),
                    topic_words=[list(map(str, words)) for words in stated.get("topic_words") or []],
                    only_counterfactuals=bool(stated["only_counterfactuals"]),
                    rows_written=int(stated["rows_written"]),
                    empty_rows=int(stated["empty_rows"]["count"]),
                    unreadable_rows=int(stated["unreadable_rows"]["count"]),
                )
        except (ValueError, KeyError, TypeError) as error:
            reason = f"it lacks {error}" if isinstance(error, KeyError) else first_line(error)
            raise InputError(f"{path} is damaged ({reason}). Run `topic-cfd detect` again, or delete it.") from None
        raise InputError(
            f"{path} has format version {version}, and this code reads up to {_FORMAT_VERSION}. Upgrade topic-cfd."
        )
