"""Clue phrases: wordings that often announce a counterfactual."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from ..errors import InputError
from ..tables.decoding import ByteStream, read_lines
from .download import locate
from .named_sets import AMCD_CLUES

_BUILT_IN = (
    "wish|wished|if only|if it had|if i had|had i|had it|if it were|would have|would've|could have|could've|"
    "should have|should've|might have|would be|ought to have|supposed to|"
    "hätte|hätten|hättest|wäre|wären|wärst|würde|würden|wünschte|gewünscht|wünschen|müsste|müssten|könnte|könnten|"
    "ばよかった|ば良かった|たらよかった|たら良かった|のに|べきだった|ほしかった|欲しかった|あれば|だったら|ところだった|はずだった"
)
# A letter of a script that puts spaces between its words.
_SPACED_LETTER = r"[^\W\u0e00-\u0e7f\u3000-\u9fff]"


class Clues:
    """Matches whole words, whatever their case, spacing and kind of apostrophe. The longest phrase wins."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.phrases = sorted(
            {" ".join(phrase.lower().split()) for phrase in phrases} - {""}, key=lambda p: (-len(p), p)
        )
        self._pattern = re.compile("|".join(f"({_pattern(phrase)})" for phrase in self.phrases), re.IGNORECASE)

    @classmethod
    def load(cls, clue_file: str | None, data_dir: str | None = None) -> Self:
        """From a file with one phrase on each line, from AMCD's lists for "amcd", or else the built-in ones."""
        if clue_file is None:
            return cls(_BUILT_IN.split("|"))
        paths = [Path(clue_file).expanduser()]
        if clue_file == "amcd":
            paths = [locate(AMCD_CLUES, language, data_dir) for language in AMCD_CLUES.files]
        phrases = [line for path in paths for line in read_lines(ByteStream.open(path, str(path)))]
        if not any(map(str.strip, phrases)):
            raise InputError(f"{clue_file} is empty. Put one clue phrase on each line.")
        return cls(phrases)

    def spans(self, text: str) -> list[tuple[int, int]]:
        return [found.span() for found in self._pattern.finditer(text)]

    def indices(self, text: str) -> set[int]:
        """Into `phrases`."""
        return {found.lastindex - 1 for found in self._pattern.finditer(text) if found.lastindex}


def _pattern(phrase: str) -> str:
    words = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in phrase.split())
    before = f"(?<!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, phrase[0]) else ""
    after = f"(?!{_SPACED_LETTER})" if re.match(_SPACED_LETTER, phrase[-1]) else ""
    return before + words + after
