"""Parsing JSON, JSON Lines, and records that Python printed in their place."""

import ast
import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from ..errors import InputError
from .nested_records import Item, document_records, record_table, too_deep
from .table import HEAD_ROWS, MAX_ROW_CHARS, LongLine, Table, too_long

MAX_DOCUMENT_CHARS = 500_000_000  # a JSON document, unlike JSON Lines, is held in memory
MAX_EXPANSION = 50  # reviews shrink to about a fifth when they are compressed
_MAX_LITERAL_CHARS = 2_000_000  # Python's parser takes a hundred times the memory of its text

_DECODER = json.JSONDecoder(strict=False)  # people paste real tabs and line breaks into strings
_SPACE = re.compile(r"\s*")
_LITERAL_START = re.compile(r"\s*(\(|[\[{][-\s\d.,\[{(]*u?')")


def document_limit(stored_bytes: int | None) -> int:
    """A small compressed file may not take gigabytes."""
    if stored_bytes is None:
        return MAX_DOCUMENT_CHARS
    return min(MAX_DOCUMENT_CHARS, max(MAX_ROW_CHARS, MAX_EXPANSION * stored_bytes))


def json_table(
    name: str,
    lines: Iterator[str],
    expected: Collection[str],
    lines_expected: bool,
    limit: int,
    again: Callable[[], Iterator[str]] | None,
) -> Table:
    """The content decides between JSON and JSON Lines, because each is often saved under the other's extension.

    `again` gives the lines once more, unless they come from a pipe.
    """
    head: list[str] = []
    filled: list[str] = []
    for line in islice(lines, MAX_ROW_CHARS // HEAD_ROWS):
        head.append(line)
        if line.strip() or isinstance(line, LongLine):
            filled.append(line)
            if len(filled) == 2:
                break
    lines = chain(head, lines)
    # With the first line broken, a whole second line still shows that a .jsonl file is what it says.
    telling = filled[: 1 + (lines_expected or any(len(line) > MAX_ROW_CHARS or not line for line in filled[:1]))]
    if not filled or (len(filled) == 2 and any(map(_is_whole, telling))):
        items_again = (lambda: _line_items(name, again())) if again else None
        return record_table(name, _line_items(name, lines), expected, "line", items_again)
    values = _parse(name, _document(name, lines, limit), 1)
    records = document_records(name, values[0], expected) if len(values) == 1 else values
    return record_table(name, enumerate(records, 1), expected, "record", lambda: enumerate(records, 1))


def json_objects(name: str, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Of JSON Lines that this package wrote, each with its line."""
    for position, line in enumerate(lines, 1):
        record = None
        with suppress(ValueError, RecursionError):
            record = json.loads(line)
        if isinstance(record, dict):
            yield position, record
        elif line.strip():
            raise InputError(f"{name}, line {position}: not a whole JSON object. The file was cut off or edited.")


def _is_whole(line: str) -> bool:
    with suppress(InputError):
        return len(line) <= MAX_ROW_CHARS and len(_parse("", line, 1)) == 1
    return False


def _document(name: str, lines: Iterable[str], limit: int) -> str:
    text, size = io.StringIO(), -1
    for line in lines:
        separator = "\n" if size >= 0 else ""
        size += len(line) + 1
        if size > limit or isinstance(line, LongLine):
            fix = "Save it as JSON Lines" if limit == MAX_DOCUMENT_CHARS else "Unpack it, or save it as JSON Lines"
            raise InputError(f"{name} is a JSON document over the limit of {limit:,} characters for this file. {fix}.")
        text.write(separator + line)
    return text.getvalue()


def _parse(name: str, text: str, first_line: int) -> list[Any]:
    """Every value in the text: jq writes several, one after another."""
    values, end = [], 0
    try:
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            value, end = _DECODER.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        if _LITERAL_START.match(text):
            return [_literal(f"{name}, line {first_line}", text)]
        raise InputError(
            f"{name}, line {first_line + error.lineno - 1}, column {error.colno}: not valid JSON ({error.msg}). "
            "Correct it there, or export the file again."
        ) from None
    except RecursionError:
        raise too_deep(f"{name}, line {first_line}") from None
    except ValueError:  # Python refuses integers of thousands of digits
        raise InputError(f"{name}, from line {first_line}: a number is too long. Put it in quotes.") from None
    return values


def _literal(place: str, text: str) -> Any:
    """Nothing in it is run."""
    if len(text) <= _MAX_LITERAL_CHARS:
        with suppress(SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
            value = ast.literal_eval(text.strip())
            return list(value) if isinstance(value, tuple) else value
    raise InputError(f"{place}: printed Python values that are too long or not plain data. Save them with json.dump.")


def _line_items(name: str, lines: Iterable[str]) -> Iterator[Item]:
    for position, line in enumerate(lines, 1):
        try:
            if len(line) > MAX_ROW_CHARS or isinstance(line, LongLine):
                raise InputError(too_long(f"{name}, line {position}"))
            values = _parse(name, line, position) or [None]
        except InputError as error:
            values = [InputError(str(error))]  # without its traceback, which holds the line
        for value in values:
            yield position, value
