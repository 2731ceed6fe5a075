"""The columns of an output: a detection's own, and those carried over from the input."""

import datetime
import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..errors import InputError
from ..model.spans import SPAN_NAMES
from ..tables.columns import named_column
from ..tables.documents import TEXT_COLUMN, Texts
from ..tables.nested_records import MAX_NESTING
from ..tables.table import cell_text

Result = dict[str, Any]  # one sentence, as `Detector.detect` gives it
Finding = tuple[Result, Sequence[Any]]  # a sentence's result, and all the cells of its input row

# A detection's own columns, with the type of each. JSON Lines nests a span's three columns in one object.
SENTENCE_COLUMNS = {
    "row": int,
    "sentence": str,
    "start": int,
    "end": int,
    "label": str,
    "probability": float,
    "topic": int,
}
SPAN_COLUMNS = {name + part: kind for name in SPAN_NAMES for part, kind in (("", str), ("_start", int), ("_end", int))}
OWN_COLUMNS = SENTENCE_COLUMNS | SPAN_COLUMNS
# An output that has lost the others can still be read back.
REQUIRED_COLUMNS = ("row", "sentence", "start", "label", "probability")
# It describes a document, so it is written and read like a column of the input, after those.
DETECTED_LANGUAGE = "detected_language"
# Only a screened output has it. It too comes after the input's columns, so that those have the same place in all.
SCORED_BY = "scored_by"


class KeptColumn(NamedTuple):
    name: str  # in the output
    position: int  # in the input
    arrow_type: Any = None


SCORER_CELL, LANGUAGE_CELL = KeptColumn(SCORED_BY, -2), KeptColumn(DETECTED_LANGUAGE, -1)


@dataclass(frozen=True)
class Columns:
    has_spans: bool
    kept: Sequence[KeptColumn]

    @property
    def own(self) -> Mapping[str, type]:
        return OWN_COLUMNS if self.has_spans else SENTENCE_COLUMNS

    @property
    def flat_names(self) -> list[str]:
        return [*self.own, *(column.name for column in self.kept)]

    def flat_result(self, result: Result) -> list[Any]:
        values = [result[name] for name in SENTENCE_COLUMNS]
        for name in SPAN_NAMES * self.has_spans:
            span = result[name]
            values += (span["text"], span["start"], span["end"]) if span else (None, None, None)
        return values


def added_columns(is_screened: bool, has_language: bool) -> list[KeptColumn]:
    return [SCORER_CELL] * is_screened + [LANGUAGE_CELL] * has_language


def flat_record(record: Mapping[str, Any]) -> dict[str, Any]:
    """With three columns for a span, also where JSON Lines nests them."""
    flat = dict(record)
    for name in SPAN_NAMES:
        if name in record and f"{name}_start" not in record:
            span = record[name] or {}
            flat |= {name: span.get("text"), f"{name}_start": span.get("start"), f"{name}_end": span.get("end")}
    return flat


def kept_columns(texts: Texts, wanted: str | None, added: Sequence[KeptColumn]) -> list[KeptColumn]:
    """`wanted` is names with commas between them, or "none". By default all but the text are kept.

    The fields that say where a sentence is from come first, and are always kept. `added` will follow these columns.
    """
    table = texts.table
    width = len(table.columns) - table.added
    origin = [*table.columns[width:], *[TEXT_COLUMN] * (len(texts.columns) > 1)]
    if wanted is None:
        # A Parquet struct around the text would repeat it.
        holders = [table.columns[column] for column in texts.columns]
        positions = [
            index
            for index, name in enumerate(table.columns[:width])
            if index not in texts.columns
            and not (table.arrow_types and any(holder.startswith(f"{name}.") for holder in holders))
        ]
    elif wanted.strip().lower() in ("none", ""):
        positions = []
    else:
        is_one_name = "," in wanted and wanted in table.columns
        names = [wanted] if is_one_name else [name.strip() for name in wanted.split(",") if name.strip()]
        positions = list(dict.fromkeys(named_column(table, name, "--keep-columns") for name in names))
        positions = [position for position in positions if position < width]

    # Without case, as SQL engines and our own reader compare names.
    originals = {table.columns[position].casefold() for position in positions}
    ours = {*OWN_COLUMNS, *origin, *(column.name for column in added)}
    taken, kept = set(ours), [KeptColumn(name, position) for position, name in enumerate(origin, width)]
    for position in positions:
        original = cell_text(table.columns[position])
        name = stem = f"input_{original}" if original.casefold() in ours else original
        copies = 1
        while name.casefold() in taken or (name != original and name.casefold() in originals):
            copies += 1
            name = f"{stem}_{copies}"
        taken.add(name.casefold())
        kept.append(KeptColumn(name, position, table.arrow_types[position] if table.arrow_types else None))
    return kept


def json_value(cell: Any, depth: int = 0) -> Any:
    """A cell as JSON can hold it. Numbers, truth values and lists stay what they are."""
    if isinstance(cell, str):
        return cell_text(cell)
    if cell is None or isinstance(cell, int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    if depth > MAX_NESTING:
        raise InputError(f"A column is nested more than {MAX_NESTING} levels deep. Leave it out of --keep-columns.")
    if isinstance(cell, list | tuple):
        return [json_value(item, depth + 1) for item in cell]
    if isinstance(cell, dict):
        return {cell_text(key): json_value(item, depth + 1) for key, item in cell.items()}
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return cell_text(cell)


def text_value(cell: Any) -> str | None:
    value = json_value(cell)
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)
