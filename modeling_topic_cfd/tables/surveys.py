"""The headers of surveys' exports, which look like answers: questions, and further rows below the names."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from .columns import heads_values, is_value, name_key

_QUESTION = re.compile(
    r"[?？]\s*(\(.*\)|\*)?$|[:：]$|(ください|ですか|ますか)。?$"
    r"|^(please (tell|describe|share|explain|let|leave|give)|tell us|describe|bitte (beschreiben|teilen|nennen))\b"
    r"|^(anything else (you|we)|any (other|further) (comments|feedback)|your (thoughts|comments|suggestions))\b[^.!]*$",
    re.IGNORECASE,
)
_OWN_QUESTION = re.compile(r"(?!.*\b(you|your|Sie|du)\b).*\b(I|[Ii]ch)\b")  # a reviewer's "Why did I buy this?"
_QUESTION_CODE = re.compile(r"[QV]\d+([_.]\w+)*")
_HEADING = re.compile(
    r"((customer|user|open|free|product|your|other|additional|survey)[ -]|\w+_)?"
    r"(text|review|comment|feedback|answer|response|suggestion|remark|note|description|verbatim|opinion|reason)s?"
    r"|(kunden)?(meinung|antwort|anmerkung|kommentar|bewertung|freitext)(e|en)?|avis|commentaires?|coment[aá]rios?"
    r"|respuestas?|réponses?|自由記述|回答|ご?感想|ご?意見|评论|q\d+(_\w+|\.\d+|(\.| -|:) .*)?",
    re.IGNORECASE,
)
_FORM_TITLE = re.compile(
    r"(\b(survey|questionnaire|responses)\b|^(comments|reviews|feedback|answers)[,:] "
    r"|umfrage|befragung|アンケート)[^.!?。]*$",
    re.IGNORECASE,
)
_LONGEST_QUESTION, _LONGEST_TITLE = 300, 80
# Qualtrics and SurveyMonkey fill these with a date or a number in every response.
_STAMPS = ("startdate", "enddate", "recordeddate", "responseid", "respondentid", "collectorid")
_OPEN_ANSWER = "Open-Ended Response"


class SurveyHeader(NamedTuple):
    first: int
    last: int
    names: list[str]


def is_question(cell: str) -> bool:
    return len(cell) <= _LONGEST_QUESTION and bool(_QUESTION.search(cell)) and not _OWN_QUESTION.match(cell)


def is_heading(cell: str) -> bool:
    """What a column of answers is called, and no answer is: "Suggestions" or "Q5", but not "No comment"."""
    return bool(_HEADING.fullmatch(cell))


def is_form_title(cell: str) -> bool:
    return len(cell) <= _LONGEST_TITLE and bool(_FORM_TITLE.search(cell))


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
        if names != below and (_are_labels(stamps) or _spells_out_codes(names, below, rows[index + 2 :])):
            return SurveyHeader(index, index + 1, names)
    return None


def _spells_out_codes(names: list[str], row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether a row has the questions that the names Q1 and Q2 stand for."""
    asks = any(_QUESTION_CODE.fullmatch(name) and is_question(cell) for name, cell in zip(names, row, strict=False))
    return asks and not any(map(is_value, names + row)) and heads_values(row, below)


def _are_labels(stamps: dict[str, str]) -> bool:
    """Such as "Start Date" or "Startdatum", and unlike "n/a"."""
    if any(name_key(name) == name_key(cell) for name, cell in stamps.items()):
        return True
    words = {cell for cell in stamps.values() if cell and not re.search(r"\d", cell)}
    return "ResponseId" in stamps and len(words) == len(stamps) > 1
