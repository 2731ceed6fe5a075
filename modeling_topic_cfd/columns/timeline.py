"""The column that says when the documents were written, among dates of accounts, products, replies and exports."""

import re

import numpy as np

from ..errors import listed
from ..tables.columns import name_words
from .column import Column, Documents
from .dates import parse_dates
from .lookup import is_declined, named_column
from .meaning import follows_from, holds_dates, is_author, subject_rank

_WRITING = re.compile(
    "review(?!er)|post|publi|submit|written|comment|feedback|record|bewert|rezens|投稿|レビュー|评论|작성"
)
_ITS_OWN = re.compile(
    "date|time(stamp)?|datetime|at|on|ts|utc|gmt|iso|unix|day|month|year|datum|fecha|data|日付|日時|日期|时间|날짜"
)
_CREATION = re.compile("creat|erstell|作成")
_CHANGE = re.compile("updat|modif|edit|last")
# Never the day of writing, whatever else the name says.
_OF_SOMETHING_ELSE = re.compile(
    "birth|born|^dob$|geburt|生年|account|member|join|since|sign|regist|profile|releas|launch|availab|expir|repl[iy]"
    "|scrap|crawl|fetch|export|import|^seen|erschein|登録|発売|返信"
)
_OF_AN_OWNER = re.compile("user|author|reviewer|customer|owner|developer|product|item|app|listing")
_LEAST_AGREEMENT = 0.9


def date_column(documents: Documents) -> Column | None:
    """None also where several could be it and differ."""
    if (wanted := documents.date_name) is not None:
        return None if is_declined(documents, wanted) else named_column(documents, wanted, "--date")
    dated = list(filter(holds_dates, documents.columns.values()))
    ranks = {column.name: _rank(column.name) for column in dated}
    possible = [column for column in dated if ranks[column.name] is not None]
    # A date that is the same in all of an author's or a product's documents is theirs.
    owners = [other for other in documents.columns.values() if is_author(other) or subject_rank(other) == 1]
    varying = [one for one in possible if len(one.values) > 1 and not any(follows_from(one, other) for other in owners)]
    possible = varying or possible
    best = min((ranks[column.name] or 0 for column in possible), default=None)
    rivals = [column for column in possible if ranks[column.name] == best]
    if rivals and all(_agree(rivals[0], other) for other in rivals[1:]):
        documents.say(f"Taking the dates from column {rivals[0].name!r}. Change it with --date.")
        return rivals[0]
    if dated:
        names = listed(column.name for column in rivals or dated)
        documents.say(f"Going without dates: can't tell if {names} is the day of writing. Name it with --date.")
    elif unread := [one for one in documents.columns.values() if _rank(one.name) == 1 and any(one.values)]:
        examples = listed(filter(None, unread[0].values), 3)
        documents.say(f"Going without dates: column {unread[0].name!r} has none that can be read ({examples}).")
    return None


def _rank(name: str) -> int | None:
    """The lower, the likelier."""
    words = name_words(name)

    def has(pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, words))

    if has(_OF_SOMETHING_ELSE) or (any(map(_OF_AN_OWNER.fullmatch, words)) and not has(_WRITING)):
        return None
    if has(_CHANGE):
        return 3
    return 0 if has(_WRITING) else 1 if words and all(map(_ITS_OWN.fullmatch, words)) else 2 if has(_CREATION) else 4


def _agree(one: Column, other: Column) -> bool:
    """As a date and its Unix time do, or the start and the end of a survey's response."""

    def days(column: Column) -> np.ndarray:
        return np.array([day.toordinal() if day else np.nan for day in parse_dates(column.values).days])[column.codes]

    gaps = np.abs(days(one) - days(other))
    return bool((gaps <= 1).sum() >= _LEAST_AGREEMENT * np.isfinite(gaps).sum())
