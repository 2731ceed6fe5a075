"""What a column holds, judged by its name and its values: languages, authors, subjects, versions, ids or dates."""

import re

import numpy as np

from ..tables.columns import name_key, name_words
from .column import Column
from .dates import parse_dates

LONGEST_VALUE = 120
PROBED_VALUES = 200

_AUTHOR = re.compile(
    "(reviews?)?(author|user|reviewer|customer|writer|profile|nick|autor|verfasser|kunde|nutzer"
    "|投稿者|著者|ユーザー)(id|name|名)?"
)
_LANGUAGE = re.compile("language|locale|sprache|言語|^lang|lang$")
# What reviews are about, or where they are from. The earlier, the more a reader wants to compare them.
_SUBJECTS = (
    "categor(y|ies)|class|genre|topic|kategorie|cat[eé]gor[ií][ea]|カテゴリー?|分类|类别|카테고리",
    "product|item|model|variation|variant|version|sku|asin|app|game|hotel|restaurant|colou?r|style|produkt|artikel"
    "|produit|produc?to|prodotto|商品|製品|产品|상품|제품|バージョン|版本",
    "department|division|brand|type|abteilung|marke|marque|marca|ブランド|品牌",
    "lang(uage)?|locale|country|market(place)?|region|store|shop|branch|channel|platform|source|device|os|subreddit"
    "|sprache|land|filiale|pays|pa[ií]s|言語|国|店舗",
)
# With any other word a name may be about a person: "product owner", "blood type", "country of birth".
_NEUTRAL = "name|title|id|code|group|line|sub|main|parent|reviews?|reviewer(?=lang)|created|detected|gruppe|名|名称"
_ABOUT_SUBJECT = re.compile(f"(?:{'|'.join(_SUBJECTS)}|{_NEUTRAL}){{1,5}}")
_CONTACT = re.compile(r"\S@\S+\.\w|^\+\d[\d ()/-]{6}")
_VERSION = re.compile("version|^(ver|build|firmware|release)$|バージョン|版本|버전")
_CODE = re.compile(r"g?u*id|idx|code|key|sku|asin|ean|upc|isbn|gtin|zip|phone|no|nr|.*(number|nummer|番号)")
_DATE = re.compile(r"date|time(stamp)?$|datum|created|^(at|on|ts|day|month|year|fecha|data)$|日|时间|날짜")
_DATE_SIGN = re.compile(r"(?<!\d)\d{4}(?!\d)|\d-[A-Za-z]{3}-\d")
_AMOUNT = re.compile("spent|taken|count|total|duration|elapsed|seconds|minutes|hours|playtime|lifetime")
_DOTTED = re.compile(r"\d\d?\.\d\d?\.\d\d")


def is_author(column: Column) -> bool:
    return bool(_AUTHOR.fullmatch(name_key(column.name)))


def is_language(column: Column) -> bool:
    return bool(_LANGUAGE.search(name_key(column.name)))


def subject_rank(column: Column) -> int | None:
    """From 0 for categories. None unless the column is known to say nothing about a person."""
    name = name_key(column.name)
    if not _ABOUT_SUBJECT.fullmatch(name) or any(map(_CONTACT.search, column.values)):
        return None
    return next((rank for rank, names in enumerate(_SUBJECTS) if re.search(names, name)), None)


def names_versions(name: str) -> bool:
    words = name_words(name)
    return any(map(_VERSION.search, words)) and not names_dates(words[-1])


def names_codes(name: str) -> bool:
    return any(map(_CODE.fullmatch, name_words(name)[-1:]))


def names_dates(name: str) -> bool:
    return any(map(_DATE.search, name_words(name)))


def holds_dates(column: Column) -> bool:
    """Long ids look like Unix times, and versions like 1.2.10 or 2024.3.1."""
    name, probed = column.name, [value for value in column.values[:PROBED_VALUES] if value]
    if names_versions(name) or names_codes(name) or any(map(_AMOUNT.fullmatch, name_words(name))):
        return False
    is_named = names_dates(name)
    if not (is_named or any(map(_DATE_SIGN.search, probed))) or any(len(value) > LONGEST_VALUE for value in probed):
        return False
    dates = parse_dates(probed)
    unread = [value for value, day in zip(probed, dates.days, strict=True) if day is None]
    if any(map(_DOTTED.fullmatch, probed)) and any(re.fullmatch(r"\d\.\d+\.\d", value) for value in unread):
        return False  # 2.3.14 beside 2.4.0
    # A column of numbers may hold years, or anything else.
    shows_enough = is_named or dates.is_ambiguous or dates.finest == "day" or not any(map(str.isdigit, probed))
    return shows_enough and len(unread) <= len(probed) / 2 and len(unread) < len(probed)


def follows_from(column: Column, other: Column) -> bool:
    """Whether documents that share a value of `other` always agree, as they do in a product's mean rating."""
    groups, codes = other.codes[other.is_filled], column.codes[other.is_filled]
    different, pairs = len(np.unique(groups)), len(np.unique(groups.astype(np.int64) * len(column.values) + codes))
    # Too few repeats agree by chance.
    return len(column.values) > 1 and pairs == different and len(groups) - different >= max(6, len(groups) / 20)
