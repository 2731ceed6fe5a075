"""Columns' names, what their cells look like, and finding the label column."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from ..errors import InputError, listed
from .table import HEAD_CHARS, Table, cell_text

PAIR_NAMES = (
    ("text", "textpair"),
    ("sentence1", "sentence2"),
    ("text1", "text2"),
    ("texta", "textb"),
    ("premise", "hypothesis"),
    ("question1", "question2"),
)

_NUMBER = re.compile(
    r"[-+]?\d[\d.,:/ -]*|true|false|yes|no"
    r"|\d[\d./-]+[ T][\d:.]+ ?([ap]m)? ?(z|utc|gmt|[a-z]{1,2}[sd]t)?[-+\d:]*|\d\d?-[a-z]{3}-\d+",
    re.IGNORECASE,
)
_WORD = re.compile(r"[A-ZÀ-Þ]?[a-zß-ÿ]+|[A-ZÀ-Þ]+(?![a-zß-ÿ])|[^\W\d_A-Za-z]+")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")


def name_key(name: str) -> str:
    """A name without case, spaces or punctuation: "Review Text", "review_text" and "reviewText" are one name."""
    folded = unicodedata.normalize("NFKC", name).casefold().strip()
    return re.sub(r"[\W_]+", "", folded) or folded


def name_words(name: str) -> list[str]:
    """Those of "reviewCreatedVersion" or "review_id", in small letters."""
    return [word.casefold() for word in _WORD.findall(name)]


def _keys(names: str) -> frozenset[str]:
    return frozenset(map(name_key, names.split()))


# In each of these, a name from an earlier group wins over one from a later group.
TEXT_NAMES = (
    _keys("text sentence texts sentences satz 文 テキスト"),
    _keys(
        "review_text review_body review_content comment_text full_text body_text review reviews comment comments body "
        "content message tweet feedback utterance document rezension bewertungstext kommentar inhalt "
        "本文 文章 レビュー レビュー本文 コメント"
    ),
)
LABEL_NAMES = (
    _keys("label labels gold_label is_counterfactual counterfactual ラベル"),
    _keys("class target gold y klasse kontrafaktisch 正解"),
)
ID_NAMES = _keys("id idx index row nr sentence_id review_id unnamed:0 番号")
HEADER_NAMES = frozenset().union(*TEXT_NAMES, *LABEL_NAMES, *PAIR_NAMES, ID_NAMES, _keys("antecedent consequent"))


def is_value(cell: str) -> bool:
    """A number, date or truth value, which no column is called."""
    return bool(_NUMBER.fullmatch(cell.strip()))


def all_values(rows: Sequence[list[str]], column: int) -> bool:
    cells = [row[column] for row in rows if column < len(row) and row[column]]
    return bool(cells) and all(map(is_value, cells))


def heads_values(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether a word in this row stands above a column of numbers."""
    return any(cell and not is_value(cell) and all_values(below, column) for column, cell in enumerate(row))


def is_prose(cell: str) -> bool:
    """More like a sentence than like a name or a code."""
    cell = cell.strip()
    words = len(cell.split())
    if cell.endswith(("。", "！", "？")) or (words >= 2 and cell.endswith((".", "!", "?"))):
        return True
    return words >= 4 or len(_UNSPACED_SCRIPT.findall(cell)) >= 10


def is_mostly_prose(cells: Collection[str]) -> bool:
    return sum(map(is_prose, cells)) > len(cells) / 3


def positions_named(names: Sequence[str], wanted: str) -> list[int]:
    """Of this name exactly, or else apart from case and punctuation."""
    exact = [index for index, name in enumerate(names) if name == wanted]
    return exact or [index for index, name in enumerate(names) if name_key(name) == name_key(wanted)]


def match_column(table: Table, name: str) -> int | None:
    matches = positions_named(table.columns, name)
    if len(matches) > 1:
        raise InputError(f"{table.name} has {len(matches)} columns called {name!r}. Rename all but one.")
    return matches[0] if matches else None


def named_column(table: Table, name: str, option: str) -> int:
    index = match_column(table, name)
    if index is None:
        raise InputError(f"{table.name} has no column {name!r}. Set {option} to one of: {listed(table.columns)}.")
    return index


def named_columns(table: Table, wanted: Sequence[str], option: str) -> list[int]:
    """Each of `wanted` is a name, or several with commas between them."""
    has_commas = any("," in column for column in table.columns)
    names = ([name] if has_commas and positions_named(table.columns, name) else split_names(name) for name in wanted)
    return list(dict.fromkeys(named_column(table, name, option) for parts in names for name in parts))


def split_names(names: str) -> list[str]:
    return [name.strip() for name in names.split(",") if name.strip()] or [names]


def find_pair_columns(table: Table) -> list[int] | None:
    for pair in PAIR_NAMES:
        found = [index for name in pair if (index := match_column(table, name)) is not None]
        if len(found) == 2:
            return found
    return None


def find_label_column(table: Table, text_columns: Collection[int], option: str, guess: bool) -> int | None:
    """The column named like a label. With `guess`, the only column left over also counts."""
    others = [index for index in range(len(table.columns)) if index not in text_columns]
    found = _named_label(table, others, option)
    if found is not None or not guess:
        return found
    others = [index for index in others if name_key(table.columns[index]) not in ID_NAMES and _is_class(table, index)]
    return others[0] if len(others) == 1 else None


def _named_label(table: Table, candidates: list[int], option: str) -> int | None:
    for names in LABEL_NAMES:
        # Nested JSON fields have dotted names, such as "review.label".
        found = [index for index in candidates if name_key(table.columns[index]) in names]
        found = found or [index for index in candidates if name_key(table.columns[index].rpartition(".")[2]) in names]
        if len(found) > 1:
            columns = [table.columns[index] for index in found]
            fix = f"Choose one with {option}" if len(set(columns)) > 1 else "Rename all but one"
            raise InputError(f"{table.name}: columns {listed(columns)} could each hold the label. {fix}.")
        if found:
            return found[0]
    return None


def filled_cells(table: Table, column: int) -> list[str]:
    cells = (row.cells[column] for row in table.head)
    return [
        text for cell in cells if not isinstance(cell, list | dict) and (text := cell_text(cell)[:HEAD_CHARS].strip())
    ]


def _is_class(table: Table, column: int) -> bool:
    """Few distinct short values, unlike an id or a date."""
    cells = filled_cells(table, column)
    return 0 < len(set(cells)) <= max(2, len(cells) / 2) and not is_mostly_prose(cells)
