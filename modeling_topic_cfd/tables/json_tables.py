"""JSON and JSON Lines, in the shapes that scripts, APIs and pandas write."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ..errors import InputError, listed
from .columns import HEADER_NAMES, TEXT_NAMES, name_key
from .header import grid_table
from .table import MAX_ROW_CHARS, Row, Table

MAX_DOCUMENT_CHARS = 500_000_000  # a JSON document, unlike JSON Lines, is held in memory
MAX_NESTING = 100
_KEY_SAMPLE = 1000  # records whose keys become the columns

_DECODER = json.JSONDecoder(strict=False)  # people paste real tabs and line breaks into strings
_SPACE = re.compile(r"\s*")

Item = tuple[int, Any]  # position in the file, and the value or the InputError that says why there is none


def json_table(name: str, lines: Iterator[str], expected: Collection[str], lines_expected: bool) -> Table:
    """The content decides between JSON and JSON Lines, because each is often saved under the other's extension."""
    head: list[str] = []
    filled: list[str] = []
    for line in lines:
        head.append(line)
        if line.strip():
            filled.append(line)
            if len(filled) == 2:
                break
    lines = chain(head, lines)
    # With the first line broken, a whole second line still shows that a .jsonl file is what it says.
    if not filled or (len(filled) == 2 and any(map(_is_json, filled[: 1 + lines_expected]))):
        return _table(name, _line_items(name, lines), expected, "line")
    values = _parse(name, _document(name, lines), 1)
    records = _records(name, values[0], expected) if len(values) == 1 else values
    return _table(name, enumerate(records, 1), expected, "record")


def _is_json(line: str) -> bool:
    try:
        _DECODER.decode(line)
    except (ValueError, RecursionError):
        return False
    return True


def _document(name: str, lines: Iterable[str]) -> str:
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line) + 1
        if size > MAX_DOCUMENT_CHARS:
            raise InputError(f"{name} is over the limit of {MAX_DOCUMENT_CHARS:,} characters. Save it as JSON Lines.")
    return "\n".join(kept)


def _parse(name: str, text: str, first_line: int) -> list[Any]:
    """Every value in the text: jq writes several, one after another."""
    values, end = [], 0
    try:
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            value, end = _DECODER.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {first_line + error.lineno - 1}, column {error.colno}: not valid JSON ({error.msg}). "
            "Correct it there, or export the file again."
        ) from None
    except RecursionError:
        raise _too_deep(f"{name}, line {first_line}") from None
    except ValueError:  # Python refuses integers of thousands of digits
        raise InputError(f"{name}, from line {first_line}: a number is too long. Put it in quotes.") from None
    return values


def _too_deep(place: str) -> InputError:
    return InputError(f"{place}: JSON is nested more than {MAX_NESTING} levels deep. Save flat records.")


def _line_items(name: str, lines: Iterable[str]) -> Iterator[Item]:
    for position, line in enumerate(lines, 1):
        if len(line) > MAX_ROW_CHARS:
            raise InputError(f"{name}, line {position}: longer than the limit of {MAX_ROW_CHARS:,} characters.")
        try:
            values = _parse(name, line, position) or [None]
        except InputError as error:
            values = [error]
        for value in values:
            yield position, value


def _records(name: str, document: Any, expected: Collection[str], depth: int = 0) -> list[Any]:
    """The list of records in a document."""
    if depth > MAX_NESTING:
        raise _too_deep(name)
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    arrays = {key: value for key, value in document.items() if isinstance(value, list)}
    objects = {key: value for key, value in document.items() if isinstance(value, dict)}
    text_names = {name_key(column) for column in expected}.union(*TEXT_NAMES)
    if any(isinstance(value, str) and name_key(key) in text_names for key, value in document.items()):
        return [document]
    if {"columns", "data"} <= arrays.keys():  # pandas, orient="split"
        return [arrays["columns"], *arrays["data"]]
    if "schema" in objects and "data" in arrays:  # pandas, orient="table"
        return arrays["data"]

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
        return _records(name, holders[0], expected, depth + 1)
    if objects and len(objects) == len(document):
        inner = list(dict.fromkeys(key for value in objects.values() for key in value))
        if all(key.isdigit() for key in inner) or any(name_key(key) in HEADER_NAMES for key in objects):
            return [{column: values.get(key) for column, values in objects.items()} for key in inner]  # pandas' default
        return list(objects.values())  # records keyed by id
    return [document] if document else []


def _table(name: str, items: Iterator[Item], expected: Collection[str], unit: str) -> Table:
    head = list(islice(items, _KEY_SAMPLE))
    items = chain(head, items)
    if any(isinstance(value, list) for _, value in head) and not any(isinstance(value, dict) for _, value in head):
        return grid_table(name, ((position, _cells(value)) for position, value in items), expected, unit)

    columns: list[str] = []
    index: dict[str, int] = {}
    for position, value in head:
        fields = _fields(value, name, unit, position)
        for key in fields:
            if key not in index:
                # "Text" in one record and "text" in another are one column; in the same record they are two.
                twin = next((old for old in columns if old.casefold() == key.strip().casefold()), None)
                if twin is None or twin in fields:
                    columns.append(key.strip())
                    index[key] = len(columns) - 1
                else:
                    index[key] = columns.index(twin)
                if len(columns) > _KEY_SAMPLE:
                    raise InputError(f"{name} has over {_KEY_SAMPLE:,} different keys. Save a list of flat records.")
    if not columns:
        columns, index = ["text"], {"text": 0}

    def rows() -> Iterator[Row]:
        for number, (position, value) in enumerate(items):
            row: list[Any] = [None] * len(columns)
            for key, cell in _fields(value, name, unit, position).items():
                if key in index:
                    row[index[key]] = cell
            yield Row(number, position, row, str(value) if isinstance(value, InputError) else None)

    return Table(name, columns, rows(), unit)


def _cells(value: Any) -> list[Any]:
    if isinstance(value, InputError):
        raise value
    return value if isinstance(value, list) else [value]


def _fields(value: Any, name: str, unit: str, position: int, depth: int = 0) -> dict[str, Any]:
    """A record's fields, nested objects flattened to dotted names."""
    if depth > MAX_NESTING:
        raise _too_deep(f"{name}, {unit} {position}")
    if not isinstance(value, dict):
        return {} if value is None or isinstance(value, InputError) else {"text": value}
    fields = {}
    for key, cell in value.items():
        if isinstance(cell, dict):
            inner = _fields(cell, name, unit, position, depth + 1)
            fields.update({f"{key}.{inner_key}": inner_cell for inner_key, inner_cell in inner.items()})
        else:
            fields[key] = cell
    return fields
