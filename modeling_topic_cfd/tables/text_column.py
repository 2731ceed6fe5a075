"""Which column holds the text, judged by the columns' names and by what they hold."""

import logging
import re
from collections.abc import Collection
from dataclasses import dataclass

from ..errors import InputError, as_called, listed
from .columns import (
    ID_NAMES,
    LABEL_NAMES,
    TEXT_NAMES,
    filled_cells,
    is_mostly_prose,
    is_prose,
    is_value,
    name_key,
    name_words,
)
from .surveys import is_heading, is_question
from .table import Table

logger = logging.getLogger(__name__)

# How sure a name is: "text"; "review"; "Customer comment" or "content.label"; and any other.
SURE, USUAL, LIKELY, UNKNOWN = range(4)

_TEXT_WORD = re.compile(
    r"(text|sentence|review|comment|body|content|message|feedback|opinion|remark|verbatim|suggestion|avis|commentaire"
    r"|coment[aá]rio|opinión|reseña|texte|texto)s?"
    r"|.*(kommentar|rezension|meinung|freitext|anmerkung|コメント|レビュー|本文|感想|意見|评论)(e|en)?"
)
# What stands beside a review: the shop's reply, the headline, and facts about the product and the author.
_REPLY_OR_TITLE = re.compile(
    r"repl(y|ies)|owner|developer|seller|merchant|title|headline|summary|subject|titel|überschrift|.*(返信|タイトル)"
    r"|agent|internal|admin|(händler|verkäufer).*|vendeur|vendedor|titre|t[ií]tulo"
)
_SUBJECT = re.compile(r"product|item|produkt|produit|producto|produto|artikel|author|user|reviewer|商品.*|製品.*")
_FACT = re.compile(r"name|id|url|link|date|time|timestamp|at|address|location|category|type|datum")
_ANSWER = re.compile("response|answer|antwort")
_CODE = re.compile(r"(?=.{8})(?=.*(://|@|\d))[!-~]+")  # an id, an address or a file's name
_NEVER_TEXT = ID_NAMES.union(*LABEL_NAMES)
_MOST_CHOICES = 7
_LONGER = 3  # a body is this many times as long as a headline, or more


@dataclass(frozen=True)
class _Column:
    index: int
    name: str
    rank: int
    cells: list[str]

    @property
    def has_words(self) -> bool:
        return not all(is_value(cell) or _CODE.fullmatch(cell) for cell in self.cells)

    @property
    def is_prose(self) -> bool:
        return is_mostly_prose(self.cells)

    @property
    def is_varied(self) -> bool:
        """Unlike products' names, or the choices of a question."""
        return len(set(self.cells)) > len(self.cells) / 2

    @property
    def is_choice(self) -> bool:
        """Such as "Positive" and "Negative"."""
        return not self.is_prose and 1 < len(set(self.cells)) <= min(_MOST_CHOICES, len(self.cells) / 3)

    @property
    def is_asked_for(self) -> bool:
        """Whether it is named as a form's answers are. A description may be the product's."""
        return is_question(self.name) or (is_heading(self.name) and "description" not in name_key(self.name))

    @property
    def length(self) -> float:
        return sum(map(len, self.cells)) / max(1, len(self.cells))


def name_rank(name: str) -> int:
    for rank, names in enumerate(TEXT_NAMES):
        if name_key(name) in names:
            return rank
    if is_beside_text(name):
        return UNKNOWN
    # Some feeds wrap every value in an object.
    words = name_words(re.sub(r"\.(label|value|rendered|raw|\$t)$", "", name))
    if "." in name and name_key(name.rpartition(".")[2]) in TEXT_NAMES[SURE] | TEXT_NAMES[USUAL]:
        return LIKELY
    return LIKELY if words and _TEXT_WORD.fullmatch(words[-1]) else UNKNOWN


def is_beside_text(name: str) -> bool:
    words = name_words(name)
    if len(words) > 4 or name.endswith("?"):
        return False  # a survey's question may mention anything
    if any(map(_REPLY_OR_TITLE.fullmatch, words)) or name_key(name) in _NEVER_TEXT:
        return True
    if not words or _TEXT_WORD.fullmatch(words[-1]):
        return False
    return bool(_FACT.fullmatch(words[-1]) or any(map(_SUBJECT.fullmatch, words)))


def is_ticket(names: Collection[str]) -> bool:
    """In a help desk's export, the customer wrote the description, and anyone may have written the comments."""
    keys = set(map(name_key, names))
    return "description" in keys and not keys.isdisjoint(("subject", "summary"))


def find_text_column(table: Table, option: str, exclude: Collection[int | None] = ()) -> int:
    """Says which it takes, and asks where two are plausible."""
    columns = [column for column in _columns(table) if column.index not in exclude]
    found = columns if len(table.columns) == 1 else _by_name(columns) or _by_content(columns)
    names = [column.name for column in found]
    if not found:
        raise InputError(
            f"{table.name}: can't tell which column holds the text. Set {option} to one of: {listed(table.columns)}."
        )
    if len(found) > 1:
        fix = f"Set {option} to one of: {listed(table.columns)}" if len(set(names)) > 1 else "Rename all but one"
        raise InputError(f"{table.name}: columns {listed(names, 4, 80)} could each hold the text. {fix}.")
    if len(table.columns) > 1:
        level = logging.INFO if found[0].rank <= USUAL else logging.WARNING
        message = f"{table.name}: taking the text from column {names[0]!r}. Change it with {option}."
        logger.log(level, as_called(message))
    return found[0].index


def has_named_text(table: Table, expected: Collection[str]) -> bool:
    """Whether a column has words in it, and a text's name or one that the user gave."""
    given = set(map(name_key, expected))
    columns = (column for column in _columns(table) if table.has_header and column.has_words)
    return any(name_key(column.name) in given if given else column.rank <= USUAL for column in columns)


def prose_cells(table: Table) -> int:
    return sum(sum(map(is_prose, set(column.cells))) for column in _columns(table))


def _by_name(columns: list[_Column]) -> list[_Column]:
    named = [column for column in columns if column.rank <= USUAL]
    # A column called "review" may hold stars, and one called "sentence" a running number.
    if any(column.is_prose or (column.rank <= LIKELY and column.has_words) for column in columns):
        named = [column for column in named if column.has_words or not column.cells]
    best = min((column.rank for column in named), default=None)
    named = [column for column in named if column.rank == best]
    if len(named) != 1 or best == SURE or re.search("text|body|本文", name_key(named[0].name)):
        return named
    if name_key(named[0].name).startswith("comment") and is_ticket([column.name for column in columns]):
        return [column for column in columns if column.cells and (column in named or _free_texts([column]))]
    return named + _rivals(named[0], columns)


def _rivals(named: _Column, columns: list[_Column]) -> list[_Column]:
    """A column called "review" or "comment" may hold the headline, a choice, or nothing."""
    others = [column for column in columns if column is not named and not _ANSWER.search(name_key(column.name))]
    free = _free_texts(others)
    if named.is_choice:
        return [column for column in others if column in free or _has_answers(column)]
    return [column for column in free if column.length >= _LONGER * named.length]


def _has_answers(column: _Column) -> bool:
    return column.is_asked_for and column.has_words and column.is_varied and not is_beside_text(column.name)


def _by_content(columns: list[_Column]) -> list[_Column]:
    wordy = [column for column in columns if column.has_words]
    possible = [column for column in wordy if not is_beside_text(column.name)]
    likely = [column for column in possible if column.rank == LIKELY]
    if free := _free_texts(wordy):
        # In nested records, "review.text" is a better name than "review.body".
        nested = [column for column in free if name_key(column.name.rpartition(".")[2]) in TEXT_NAMES[SURE]]
        found = [column for column in possible if column in free or (column in likely and column.is_varied)]
        named = [column for column in found if column in likely]
        if not named and not any(column.is_asked_for for column in found):
            found += filter(_has_answers, possible)  # short answers, beside the long name of what they are about
        if any(_ANSWER.search(name_key(column.name)) for column in found):
            return found  # a response may be the customer's or the shop's
        if len(named) == 1 and all(named[0].length >= column.length for column in found):
            return named
        return nested if len(nested) == 1 and len(named) == len(found) else found
    # Short answers, which a product's long name must not beat.
    prose = [column for column in wordy if column.is_prose]
    if likely or not prose:
        return likely or possible or [column for column in wordy if name_key(column.name) not in _NEVER_TEXT]
    is_unsure = all(is_beside_text(column.name) for column in prose)
    return prose + [
        column
        for column in possible
        if column not in prose and column.is_varied and (is_unsure or any(" " in cell for cell in column.cells))
    ]


def _free_texts(columns: list[_Column]) -> list[_Column]:
    return [column for column in columns if column.is_prose and column.is_varied and not is_beside_text(column.name)]


def _columns(table: Table) -> list[_Column]:
    """Without those that only hold others, as "review" holds "review.text"."""
    holders = {name.rpartition(".")[0] for name in table.columns}
    columns = (
        _Column(index, name, name_rank(name), filled_cells(table, index)) for index, name in enumerate(table.columns)
    )
    return [column for column in columns if column.cells or column.name not in holders]
