"""What a column holds, judged by its name and its values: ratings, authors, languages, dates, or personal facts."""

import re

import numpy as np

from ..tables.columns import name_key
from .column import Column
from .dates import parse_dates

LONGEST_VALUE = 120
PROBED_VALUES = 200

_RATING = re.compile("(reviews?|overall|user|customer|star)?(rating|stars?|score|overall)|sterne|bewertung|評価|星")
_FIRST_NUMBER = re.compile(r"(?:5つ星のうち)?(-?\d+(?:[.,]\d+)?)")  # also of "4,0 von 5 Sternen"
_AUTHOR = re.compile(
    "(author|user|reviewer|customer|writer|autor|verfasser|kunde|nutzer|投稿者|著者|ユーザー)(id|name|名)?"
)
_ANONYMOUS = re.compile("anonym(ous)?|guest|gast|unknown|匿名|(amazon|kindle)?(customer|kunde|カスタマー)")
_LANGUAGE = re.compile("language|locale|sprache|言語|^lang|lang$")
_DATE = re.compile("date|time|datum|created|日")
_DATE_SIGN = re.compile(r"(?<!\d)\d{4}(?!\d)|\d-[A-Za-z]{3}-\d")
_BIRTHDAY = re.compile("birth|born|^dob$|geburt|生年")
_PERSONAL = re.compile(
    "ages?|birth.*|born|dob|gender|sex|ethnic.*|race|religion|income|e?mail|phone|address|zip|post(al|code)|city|ip|"
    "(first|last|sur|full|nick|user)name|author|user|reviewer|customer|height|weight|body|bust|"
    "alter|geschlecht|geburt.*|plz|年齢|年代|性別|生年月日|氏名|住所"
)


def is_rating(column: Column) -> bool:
    return bool(_RATING.fullmatch(name_key(column.name))) and holds_numbers(column)


def numbers_in(column: Column) -> np.ndarray:
    """For each document, or NaN."""
    matches = map(_FIRST_NUMBER.match, column.values)
    return np.array([float(match[1].replace(",", ".")) if match else np.nan for match in matches])[column.codes]


def holds_numbers(column: Column) -> bool:
    return bool(np.isfinite(numbers_in(column)).sum() > filled_count(column) / 2)


def filled_count(column: Column) -> int:
    return int(np.array(list(map(bool, column.values)), bool)[column.codes].sum())


def is_author(column: Column) -> bool:
    return bool(_AUTHOR.fullmatch(name_key(column.name)))


def cluster_numbers(column: Column) -> np.ndarray:
    """Documents without an author, or under a shop's name for anonymous ones, are not all by one."""
    is_nobody = np.array([not value or bool(_ANONYMOUS.fullmatch(name_key(value))) for value in column.values], bool)
    return np.where(is_nobody[column.codes], len(column.values) + np.arange(len(column.codes)), column.codes)


def is_language(column: Column) -> bool:
    return bool(_LANGUAGE.search(name_key(column.name)))


def holds_dates(column: Column) -> bool:
    probed = [value for value in column.values[:PROBED_VALUES] if value]
    is_named = bool(_DATE.search(name_key(column.name)))
    if not is_named and not any(map(_DATE_SIGN.search, probed)):
        return False  # long ids look like Unix times, and versions like 1.2.10
    if any(len(value) > LONGEST_VALUE for value in probed):
        return False
    dates = parse_dates(probed)
    # A column of numbers may hold years, or anything else.
    shows_enough = is_named or dates.is_ambiguous or dates.finest == "day" or not any(map(str.isdigit, probed))
    return shows_enough and sum(map(bool, dates.days)) > len(probed) / 2


def is_personal(column: Column) -> bool:
    """Such a column reaches a page only if the user asks for it."""
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", column.name).casefold())
    return not is_rating(column) and (words == ["name"] or any(map(_PERSONAL.fullmatch, words)))


def is_birthday(column: Column) -> bool:
    return bool(_BIRTHDAY.search(name_key(column.name)))
