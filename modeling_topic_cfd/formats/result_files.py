"""Small tables of results, such as rates and wishes, as CSV or JSON Lines."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import check_output, write_whole
from ..tables.csv_cells import as_csv_cell
from .writers import json_lines


def check_result_file(
    path: Path, inputs: Iterable[Path], what: str, first_fields: Sequence[str], flag: str = "--output"
) -> None:
    """Earlier results of the same sort may be replaced. Anything else could be a labelled sample."""
    check_output(path, (".csv", ".jsonl"), inputs, flag)
    if path.exists():
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            start = file.read(100)
        if start and not start.startswith((",".join(first_fields) + ",", f'{{"{first_fields[0]}": ')):
            raise InputError(f"{flag} {path} holds something other than {what}. Name another, or delete it first.")


def write_results(path: Path, fields: Sequence[str], records: Iterable[Mapping[str, Any]]) -> None:
    if path.suffix.lower() != ".csv":
        write_whole(path, json_lines({field: record[field] for field in fields} for record in records))
        return
    text = io.StringIO()
    csv.writer(text).writerows([fields, *([_cell(record[field]) for field in fields] for record in records)])
    write_whole(path, text.getvalue())


def _cell(value: Any) -> Any:
    return as_csv_cell(json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value)
