"""A column of the input, with a value for each document."""

import html
import logging
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..errors import as_called
from ..tables.table import cell_text

logger = logging.getLogger(__name__)

DETECTED_LANGUAGE = "detected_language"  # it describes a document, so it counts as a column of the input
_NO_PART = re.compile(r"[\xad\u200b-\u200f\u2060\ufe0f\ufeff]|(?<=[^\W\d])\.$")


@dataclass(frozen=True)
class Column:
    """A value for each document, as its position in `values`. Every value is in use."""

    name: str
    codes: np.ndarray
    values: list[str]
    period: str | None = None  # where the values are months or the like; `name` then ends in it, as in "date:month"

    @classmethod
    def of(cls, name: str, codes: np.ndarray, cells: Sequence[Any]) -> Self:
        """`codes` index `cells`. Five stars are "5" whether the file had 5, 5.0 or " 5"."""
        used, codes = np.unique(codes, return_inverse=True)
        plain = (int(cell) if isinstance(cell := cells[code], float) and cell.is_integer() else cell for code in used)
        code_of: dict[str, int] = {}
        merged = np.array([code_of.setdefault(cell_text(cell).strip(), len(code_of)) for cell in plain], int)
        return cls(name, merged[codes], list(code_of))

    def renamed(self, values: Sequence[Any]) -> Self:
        """Values that get one name become one."""
        return self.of(self.name, self.codes, values)

    @property
    def is_filled(self) -> np.ndarray:
        """For each document."""
        return np.array(list(map(bool, self.values)), bool)[self.codes]

    @property
    def source(self) -> str:
        """The input's column."""
        return self.name.removesuffix(f":{self.period}") if self.period else self.name

    @property
    def title(self) -> str:
        """For readers, to whom the month of "date" is just "month"."""
        if self.period is None:
            return self.name.replace("_", " ") if self.name == DETECTED_LANGUAGE else self.name
        return self.period if self.source.casefold() == "date" else f"{self.source} ({self.period})"


class Documents:
    """What this package needs to know of detections."""

    path: Path  # for messages
    rows: np.ndarray  # each document's row in the input
    columns: dict[str, Column]
    has_detected_language: bool  # false if a column of that name is the input's own
    date_name: str | None  # as the user gave it
    _said: set[str]

    def say(self, message: str, level: int = logging.INFO) -> None:
        """What a column is taken for, once however often it is looked up."""
        if message not in self._said:
            self._said.add(message)
            logger.log(level, as_called(message))


def folded(value: str) -> str:
    """The same for the spellings of one name: in any case, width or Unicode form, with any spacing or a full stop."""
    plain = unicodedata.normalize("NFKC", html.unescape(value)).casefold().replace("’", "'")
    return " ".join(_NO_PART.sub("", plain).split())
