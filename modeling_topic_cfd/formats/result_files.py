"""Small tables of results, such as rates and wishes, as CSV, JSON Lines or a workbook."""

import csv
import io
import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import check_output, write_whole
from ..tables.csv_cells import as_csv_cell
from .workbook import PERCENT, Field, Sheet, has_subject, is_workbook, save_workbook
from .writers import json_lines

RESULTS = "results"  # the subject of a workbook that can be made again
_SHARE = re.compile("rate|share|low|high|(corrected|precision|recall|(corrected_)?difference)(_low|_high)?")


def check_result_file(
    path: Path, inputs: Iterable[Path], what: str, first_fields: Sequence[str], flag: str = "--output"
) -> None:
    """Earlier results of the same sort may be replaced. Anything else could be a labelled sample."""
    check_output(path, (".csv", ".jsonl", ".xlsx"), inputs, flag)
    if path.exists() and not (has_subject(path, RESULTS) if is_workbook(path) else _starts_with(path, first_fields)):
        raise InputError(f"{flag} {path} holds something other than {what}. Name another, or delete it first.")


def write_results(
    path: Path, fields: Sequence[str], records: Iterable[Mapping[str, Any]], notes: Sequence[str] = ()
) -> None:
    """Only a workbook has a place for the notes."""
    if is_workbook(path):
        save_workbook(path, RESULTS, _sheets(fields, list(records), notes))
        return
    if path.suffix.lower() != ".csv":
        write_whole(path, json_lines({field: record[field] for field in fields} for record in records))
        return
    text = io.StringIO()
    csv.writer(text).writerows([fields, *([_cell(record[field]) for field in fields] for record in records)])
    write_whole(path, text.getvalue())


def filled_fields(
    fields: Sequence[str], records: Sequence[Mapping[str, Any]], always: Container[str] = ()
) -> list[str]:
    """People need no empty columns."""
    return [name for name in fields if name in always or any(record[name] is not None for record in records)]


def _starts_with(path: Path, first_fields: Sequence[str]) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(100)
    return not start or start.startswith((",".join(first_fields) + ",", f'{{"{first_fields[0]}": '))


def _sheets(fields: Sequence[str], records: Sequence[Mapping[str, Any]], notes: Sequence[str]) -> Iterator[Sheet]:
    names = filled_fields(fields, records) or fields
    formatted = [Field(name, PERCENT if _SHARE.fullmatch(name) else None) for name in names]
    yield Sheet("Results", formatted, ([record[name] for name in names] for record in records))
    if notes:
        yield Sheet("Notes", [Field("How to read the results", widest=120)], zip(notes), has_filters=False)


def _cell(value: Any) -> Any:
    return as_csv_cell(json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value)
