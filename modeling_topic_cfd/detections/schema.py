"""The fields of a detection: its own, and those carried over from the input. Nothing here imports Arrow."""

import datetime
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from ..columns.column import DETECTED_LANGUAGE
from ..errors import InputError
from ..model.spans import SPAN_NAMES
from ..screen.audit import SCORED_BY
from ..tables.columns import named_columns
from ..tables.documents import TEXT_COLUMN, Texts
from ..tables.nested_records import MAX_NESTING
from ..tables.table import cell_text

Record = dict[str, Any]  # one sentence: a row of the table, by the names of its fields

# With Arrow's name for the type of each.
SENTENCE_FIELDS = {"row": "int64", "sentence": "string", "start": "int64", "end": "int64"}
SENTENCE_FIELDS |= {"label": "string", "probability": "float64", "topic": "int64"}
# JSON Lines and `Detector.detect` nest the three fields of a span in one object, under these keys.
SPAN_PARTS = {name: {"text": name, "start": f"{name}_start", "end": f"{name}_end"} for name in SPAN_NAMES}
OWN_FIELDS = SENTENCE_FIELDS | {
    field: "string" if key == "text" else "int64" for parts in SPAN_PARTS.values() for key, field in parts.items()
}


class KeptColumn(NamedTuple):
    name: str  # in the output
    position: int  # among the cells of the input's row
    arrow_type: Any = None  # where the input declares one


@dataclass(frozen=True)
class Columns:
    """Those of one run. What it adds comes after the input's columns, so that those have the same place in all."""

    has_spans: bool
    kept: Sequence[KeptColumn]
    added: Sequence[str] = ()

    @classmethod
    def of(cls, texts: Texts, wanted: Sequence[str] | None, has_spans: bool = False, screened: bool = False) -> Self:
        added = [SCORED_BY, DETECTED_LANGUAGE] if screened else [DETECTED_LANGUAGE]
        return cls(has_spans, _kept_columns(texts, wanted, added), added)

    @property
    def own(self) -> Mapping[str, str]:
        return OWN_FIELDS if self.has_spans else SENTENCE_FIELDS

    @property
    def carried(self) -> list[str]:
        return [*(column.name for column in self.kept), *self.added]

    @property
    def names(self) -> list[str]:
        return [*self.own, *self.carried]


def flat_record(nested: Mapping[str, Any]) -> Record:
    record = dict(nested)
    for name, parts in SPAN_PARTS.items():
        if isinstance(span := nested.get(name), dict):
            record |= {field: span.get(key) for key, field in parts.items()}
    return record


def _kept_columns(texts: Texts, wanted: Sequence[str] | None, added: Sequence[str]) -> list[KeptColumn]:
    """By default all but the text. The fields that say where a sentence is from come first, and are always kept."""
    table = texts.table
    width = len(table.columns) - table.added
    origin = table.columns[width:] + ([TEXT_COLUMN] if len(texts.columns) > 1 else [])
    if wanted is None:
        # A Parquet struct around the text would repeat it.
        holders = [table.columns[column] for column in texts.columns] if table.arrow_types else []
        positions = [
            index
            for index, name in enumerate(table.columns[:width])
            if index not in texts.columns and not any(holder.startswith(f"{name}.") for holder in holders)
        ]
    elif "".join(wanted).strip().lower() in ("none", ""):
        positions = []
    else:
        positions = [position for position in named_columns(table, wanted, "--keep-columns") if position < width]

    # Without case, as SQL engines and our own reader compare names.
    originals = {table.columns[position].casefold() for position in positions}
    ours = {*OWN_FIELDS, *origin, *added}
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
    return cell.isoformat() if isinstance(cell, datetime.date | datetime.time) else cell_text(cell)
