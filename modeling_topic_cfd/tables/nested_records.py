"""Records as a table: finding them in the shapes that scripts, APIs and pandas write, and flattening them."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import chain, islice
from typing import Any

from ..errors import InputError, listed
from .columns import HEADER_NAMES, is_prose, name_key
from .header import grid_table
from .table import Row, Table, quiet
from .text_column import LIKELY, USUAL, is_beside_text, is_ticket, name_rank

logger = logging.getLogger(__name__)

MAX_NESTING = 100
_RECORD_SAMPLE = 1000  # that show the layout
_MOST_KEYS = 1000
_LIST_SAMPLE = 20  # items that show what a list holds

Item = tuple[int, Any]  # position in the file, and the value or the InputError that says why there is none
Fields = dict[str, Any]


def too_deep(place: str) -> InputError:
    return InputError(f"{place}: JSON is nested more than {MAX_NESTING} levels deep. Save flat records.")


def document_records(name: str, document: Any, expected: Collection[str], depth: int = 0) -> list[Any]:
    """The list of records in a document."""
    if depth > MAX_NESTING:
        raise too_deep(name)
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    arrays = {key: value for key, value in document.items() if isinstance(value, list)}
    objects = {key: value for key, value in document.items() if isinstance(value, dict)}
    if {"columns", "data"} <= arrays.keys():  # pandas, orient="split"
        return [arrays["columns"], *arrays["data"]]
    if "schema" in objects and "data" in arrays:  # pandas, orient="table"
        return arrays["data"]
    fields = _fields(document, name)
    lists = _lists_of_texts(fields, expected)
    if _has_own_text(document, expected, lists):
        return [document]
    if len(lists) == 1 and any(isinstance(item, dict) for item in fields[lists[0]]):  # beside links and the like
        return fields[lists[0]]

    wrapped = [key for key, array in arrays.items() if any(isinstance(item, dict) for item in array)]
    if len(wrapped) > 1:
        raise InputError(f"{name} holds several lists of records ({listed(wrapped)}). Save each as its own file.")
    if wrapped or len(arrays) == 1:
        key = (wrapped or list(arrays))[0]
        return [item if isinstance(item, dict | list) else {key: item} for item in arrays[key]]
    if arrays:
        if len({len(array) for array in arrays.values()}) > 1:
            lengths = listed(f"{key}: {len(array)}" for key, array in arrays.items())
            raise InputError(f"{name}: the columns differ in length ({lengths}). Give each one value for every row.")
        return [dict(zip(arrays, values, strict=True)) for values in zip(*arrays.values(), strict=True)]

    holders = [value for value in objects.values() if any(isinstance(item, list) for item in value.values())]
    if len(holders) == 1:  # a wrapper in a wrapper
        return document_records(name, holders[0], expected, depth + 1)
    if objects and len(objects) == len(document):
        inner = list(dict.fromkeys(key for value in objects.values() for key in map(str, value)))
        if all(key.isdigit() for key in inner) or any(name_key(str(key)) in HEADER_NAMES for key in objects):
            indices = dict.fromkeys(key for value in objects.values() for key in value)
            return [{column: values.get(key) for column, values in objects.items()} for key in indices]  # pandas'
        return list(objects.values())  # records keyed by id
    return [document] if document else []


def record_table(
    name: str,
    items: Iterable[Item],
    expected: Collection[str],
    unit: str,
    again: Callable[[], Iterable[Item]] | None = None,
) -> Table:
    """`again` gives the items once more, so that a key is a column however late it first occurs."""
    head, items = _peek(items)
    steps: list[Callable[[Iterable[Item]], Iterator[Item]]] = []
    if any(isinstance(value, list) for _, value in head):
        if not any(isinstance(cell, dict) for _, value in head for cell in _cells(value, strict=False)):
            return grid_table(name, ((position, _cells(value)) for position, value in items), expected, unit)
        if not any(isinstance(value, dict) for _, value in head):
            steps.append(_unpaged)
            items = _unpaged(items)

    steps.append(partial(_flattened, name, unit))
    head, items = _peek(steps[-1](items))
    while key := inner_list([fields for _, fields in head if isinstance(fields, dict)], expected):
        logger.info(f"{name}: reading a row for each item of {key!r}.")
        outer = {field for _, fields in head if isinstance(fields, dict) for field in fields}
        steps.append(partial(_unnested, f"{name}, {unit}", key, outer, expected))
        head, items = _peek(steps[-1](items))
    seen: Iterable[Item] = head
    if again and len(head) == _RECORD_SAMPLE:
        seen = reduce(lambda items, step: step(items), steps, again())
    with quiet():
        columns, index = _columns(name, (fields for _, fields in seen if isinstance(fields, dict)))

    def rows() -> Iterator[Row]:
        lost: dict[str, None] = {}
        for number, (position, fields) in enumerate(items):
            row: list[Any] = [None] * len(columns)
            if isinstance(fields, InputError):
                yield Row(number, position, row, str(fields))
                continue
            for key, cell in fields.items():
                if key in index:
                    row[index[key]] = cell
                elif len(lost) < _MOST_KEYS:
                    lost[key] = None
            yield Row(number, position, row)
        if lost:
            logger.warning(f"{name}: left out {listed(lost, 5)}, which first occur too late to become columns.")

    return Table(name, columns, rows(), unit)


def inner_list(records: Sequence[Fields], expected: Collection[str]) -> str | None:
    """The field under which these records, such as products or an API's pages, hold the ones with the texts."""
    lists = list(dict.fromkeys(key for fields in records for key in _lists_of_texts(fields, expected)))
    lists = [key for key in lists if "review" in name_key(key)] or lists
    if len(lists) != 1 or any(_has_own_text(fields, expected, lists) for fields in records):
        return None
    return lists[0]


def _has_own_text(fields: Fields, expected: Collection[str], lists: Collection[str]) -> bool:
    given = set(map(name_key, expected))
    names = (str(key) for key, value in fields.items() if isinstance(value, str))
    # Beside a list of texts, a message is the API's own.
    names = (name for name in names if not (lists and name_key(name) == "message"))
    if given and lists:
        return any(name_key(name) in given for name in names)
    # Beside reviews, a field such as "description.text" is about the product.
    has_comments = bool(lists) and not any("review" in name_key(key) for key in lists)
    if has_comments and is_ticket(list(map(str, fields))):
        return True
    return any(name_key(name) in given or name_rank(name) <= (LIKELY if has_comments else USUAL) for name in names)


def _lists_of_texts(fields: Fields, expected: Collection[str], depth: int = 0) -> list[str]:
    def holds_text(key: str, item: Any) -> bool:
        if not isinstance(item, dict):
            return isinstance(item, str) and key.endswith("s") and name_rank(key) <= LIKELY
        inner = _fields(item, repr(key))
        texts = {name: value for name, value in inner.items() if isinstance(value, str)}
        return (
            any(name in expected or f"{key}.{name}" in expected or name_rank(name) <= LIKELY for name in texts)
            or any(is_prose(text) and not is_beside_text(name) for name, text in texts.items())
            or (depth < MAX_NESTING and bool(_lists_of_texts(inner, expected, depth + 1)))
        )

    return [
        key
        for key, value in fields.items()
        if isinstance(value, list)
        and not name_key(key).endswith(("replies", "errors", "warnings"))
        and any(holds_text(key, item) for item in value[:_LIST_SAMPLE])
    ]


def _unpaged(pages: Iterable[Item]) -> Iterator[Item]:
    return ((position, record) for position, value in pages for record in _cells(value, strict=False))


def _unnested(
    place: str, key: str, outer: Collection[str], expected: Collection[str], items: Iterable[Item]
) -> Iterator[Item]:
    """An inner field keeps its short name, unless that is taken or the user gave the long one."""
    for position, fields in items:
        if isinstance(fields, InputError):
            yield position, fields
            continue
        inner = fields.pop(key, None)
        for item in (inner if isinstance(inner, list) else [inner]) or [None]:
            own = _fields(item, f"{place} {position}") if isinstance(item, dict) else {}
            named = {
                f"{key}.{name}" if name in outer or f"{key}.{name}" in expected else name: cell
                for name, cell in own.items()
            }
            yield position, fields | (named if isinstance(item, dict | None) else {key: item})


def _columns(name: str, records: Iterable[Fields]) -> tuple[list[str], dict[str, int]]:
    """Their names, and the column of each key."""
    columns: list[str] = []
    index: dict[str, int] = {}
    for number, fields in enumerate(records):
        for key in fields:
            if key not in index:
                if len(columns) == _MOST_KEYS:
                    if number < _RECORD_SAMPLE:
                        raise InputError(f"{name} has over {_MOST_KEYS:,} different keys. Save a list of flat records.")
                    return columns, index
                # "Text" in one record and "text" in another are one column; in the same record they are two.
                twin = next((old for old in columns if old.casefold() == key.strip().casefold()), None)
                if twin is None or twin in fields:
                    columns.append(key.strip())
                    index[key] = len(columns) - 1
                else:
                    index[key] = columns.index(twin)
    return (columns, index) if columns else (["text"], {"text": 0})


def _peek(items: Iterable[Item]) -> tuple[list[Item], Iterator[Item]]:
    rest = iter(items)
    head = list(islice(rest, _RECORD_SAMPLE))
    return head, chain(head, rest)


def _cells(value: Any, strict: bool = True) -> list[Any]:
    if strict and isinstance(value, InputError):
        raise value
    return (value or [None]) if isinstance(value, list) else [value]


def _flattened(name: str, unit: str, items: Iterable[Item]) -> Iterator[Item]:
    for position, value in items:
        yield position, value if isinstance(value, InputError) else _fields(value, f"{name}, {unit} {position}")


def _fields(value: Any, place: str, depth: int = 0) -> Fields:
    """A record's fields, nested objects flattened to dotted names."""
    if depth > MAX_NESTING:
        raise too_deep(place)
    if not isinstance(value, dict):
        return {} if value is None else {"text": value}
    fields = {}
    for key, cell in value.items():
        if isinstance(cell, dict):
            fields.update({f"{key}.{name}": inner for name, inner in _fields(cell, place, depth + 1).items()})
        else:
            fields[str(key)] = cell
    return fields
