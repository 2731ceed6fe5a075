"""Small tables of results, such as rates and wishes, as CSV, JSON Lines or a workbook."""

import csv
import io
import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..tables.csv_cells import as_csv_cell
from .keeping import write_whole
from .replacing import Kind
from .workbook import PERCENT, Field, Sheet, is_workbook, save_workbook

# Some readers end a line at these, though JSON allows them in a string.
_LINE_SEPARATORS = re.compile("[\x85\u2028\u2029]")
_SHARE = re.compile(
    "rate|(first_|second_)?share|low|high|(corrected|precision|recall|(corrected_)?difference)(_low|_high)?"
)


def write_results(
    path: Path, kind: Kind, fields: Sequence[str], records: Iterable[Mapping[str, Any]], notes: Sequence[str] = ()
) -> None:
    """Only a workbook has a place for the notes."""
    if is_workbook(path):
        save_workbook(path, kind.contents, _sheets(fields, list(records), notes))
    elif path.suffix.lower() == ".csv":
        write_whole(path, csv_lines([fields, *([record[field] for field in fields] for record in records)]))
    else:
        write_whole(path, json_lines({field: record[field] for field in fields} for record in records))


def json_lines(records: Iterable[Mapping[str, Any]]) -> str:
    dumps = json.JSONEncoder(ensure_ascii=False).encode
    lines = "".join(dumps(record) + "\n" for record in records)
    return _LINE_SEPARATORS.sub(lambda match: f"\\u{ord(match[0]):04x}", lines)


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    csv.writer(text := io.StringIO()).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def filled_fields(
    fields: Sequence[str], records: Sequence[Mapping[str, Any]], always: Container[str] = ()
) -> list[str]:
    """People need no empty columns."""
    return [name for name in fields if name in always or any(record[name] is not None for record in records)]


def _sheets(fields: Sequence[str], records: Sequence[Mapping[str, Any]], notes: Sequence[str]) -> Iterator[Sheet]:
    names = filled_fields(fields, records) or fields
    formatted = [Field(name, PERCENT if _SHARE.fullmatch(name) else None) for name in names]
    yield Sheet("Results", formatted, ([record[name] for name in names] for record in records))
    if notes:
        yield Sheet("Notes", [Field("How to read the results", widest=120)], zip(notes), has_filters=False)


def _cell(value: Any) -> Any:
    return as_csv_cell(json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value)
