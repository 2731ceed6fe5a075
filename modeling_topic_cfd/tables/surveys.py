"""The headers of surveys' exports, which look like answers: questions, and further rows below the names."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from .columns import name_key

_QUESTION = re.compile(
    r"[?？]\s*(\(.*\)|\*)?$|[:：]$|(ください|ですか|ますか)。?$"
    r"|^(please (tell|describe|share|explain|let|leave|give)|tell us|describe|bitte (beschreiben|teilen|nennen))\b",
    re.IGNORECASE,
)
_LONGEST_QUESTION = 300
# Qualtrics and SurveyMonkey fill these with a date or a number in every response.
_STAMPS = ("startdate", "enddate", "recordeddate", "responseid", "respondentid", "collectorid")
_OPEN_ANSWER = "Open-Ended Response"


class SurveyHeader(NamedTuple):
    first: int
    last: int
    names: list[str]


def is_question(cell: str) -> bool:
    return len(cell) <= _LONGEST_QUESTION and bool(_QUESTION.search(cell))


def survey_header(rows: Sequence[list[str]]) -> SurveyHeader | None:
    """The rows of a header that has more than one."""
    for index, row in enumerate(rows[1:], 1):
        if all(cell.startswith('{"ImportId"') for cell in row if cell):
            first = index - 2 if index > 1 and len(rows[index - 2]) == len(row) else index - 1
            return SurveyHeader(first, index, rows[first])
    for index, (names, below) in enumerate(pairwise(rows)):
        stamps = {name: cell for name, cell in zip(names, below, strict=False) if name_key(name) in _STAMPS}
        if _OPEN_ANSWER in below or ("Respondent ID" in stamps and not any(stamps.values())):
            # The second row names the parts of a question that has several.
            return SurveyHeader(
                index, index + 1, [name or part for name, part in zip_longest(names, below, fillvalue="")]
            )
        if names != below and _are_labels(stamps):
            return SurveyHeader(index, index + 1, names)
    return None


def _are_labels(stamps: dict[str, str]) -> bool:
    """Such as "Start Date" or "Startdatum", and unlike "n/a"."""
    if any(name_key(name) == name_key(cell) for name, cell in stamps.items()):
        return True
    words = {cell for cell in stamps.values() if cell and not re.search(r"\d", cell)}
    return "ResponseId" in stamps and len(words) == len(stamps) > 1
