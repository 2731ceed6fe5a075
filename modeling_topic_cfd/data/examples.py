"""Reading a table as examples, with their labels and spans, for training, evaluation or prediction."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import InputError, counted, listed
from ..model.spans import SPAN_NAMES, Span, trimmed
from ..tables.columns import find_label_column, find_pair_columns, match_column, named_column
from ..tables.table import Row, Table, Tally, cell_text
from ..tables.text_column import find_text_column

_TEXT_OPTION, _LABEL_OPTION = "--text_column_names", "--label_column_name"

# How CSV writers and SemEval spell a span that isn't there.
_ABSENT = ("", "{}", "-1", "-1.0")
# As pandas, NumPy and JSON write one into a cell.
_PRINTED_LIST = re.compile(r"""\[(['"].*['"]|[\d\s.,]*)\]""", re.DOTALL)


class Example(NamedTuple):
    texts: tuple[str, ...]  # one, or two for a pair
    label: str | None  # as written; None where there is no label column
    source: str
    place: str  # file and line, for messages
    spans: tuple[Span, Span | None] | None = None  # antecedent and consequent


@dataclass
class Examples:
    """One split of one source."""

    rows: list[Example]
    notes: list[str] = field(default_factory=list)
    label_column: str | None = None
    declared_labels: list[str] | None = None  # the class names of a `ClassLabel` column


def read_examples(
    table: Table,
    source: str,
    split: str,
    text_names: Sequence[str] = (),
    label_name: str | None = None,
    likely_label_name: str | None = None,
) -> Examples:
    """`likely_label_name` is the training file's label column, which the other splits may share."""
    if not table.head:
        raise _empty(table)
    spans = _SpanColumns(table)
    text_columns, label_column = _columns(table, split, text_names, label_name, likely_label_name, spans.indices)
    result = Examples([], label_column=None if label_column is None else table.columns[label_column])
    result.declared_labels = table.class_names.get(result.label_column or "")
    blank, textless = Tally(table.unit), Tally(table.unit)
    for row in table:
        texts = tuple(table.text(row, column) for column in text_columns)
        if not all(text.strip() for text in texts):
            if row.is_blank:
                blank.add(row.position)
                continue
            textless.add(row.position)
            if split != "test":  # predictions must line up with the file's rows
                continue
            texts = tuple(text if text.strip() else "" for text in texts)
        label = None if label_column is None else _label(table, row, label_column)
        marked = spans.read(row, texts[0]) if spans.indices and len(texts) == 1 else None
        result.rows.append(Example(texts, label, source, table.place(row), marked))
    if not any(any(example.texts) for example in result.rows):
        if not textless.count:
            raise _empty(table)
        names = listed(table.columns[column] for column in text_columns)
        raise InputError(f"{table.name}: column {names} is empty in every row. Choose another with {_TEXT_OPTION}.")

    if blank.count:
        result.notes.append(f"Skipped {counted(blank.count, 'blank row')} of {source} ({blank}).")
    if textless.count:
        verb = "Kept" if split == "test" else "Skipped"
        result.notes.append(f"{verb} {counted(textless.count, 'row')} of {source} with an empty text ({textless}).")
    if label_column is None and label_name:
        result.notes.append(f"{source} has no column {label_name!r}, so it is read as unlabelled.")
    return result


def _label(table: Table, row: Row, column: int) -> str:
    cell, name = row.cells[column], table.columns[column]
    label = cell_text(cell).strip()
    if isinstance(cell, list | dict) or _PRINTED_LIST.fullmatch(label):
        raise InputError(
            f"{table.place(row)}: the label {listed([label])} is a list or an object, and this model gives a sentence "
            "one class. Keep one label for each row, or train a model for each class."
        )
    if (names := table.class_names.get(name)) and isinstance(cell, int):
        return names[cell] if 0 <= cell < len(names) else "" if cell == -1 else label
    return label


def _empty(table: Table) -> InputError:
    return InputError(f"{table.name} is empty: it has no rows with text.")


def _columns(
    table: Table,
    split: str,
    text_names: Sequence[str],
    label_name: str | None,
    likely_label_name: str | None,
    span_columns: Sequence[int],
) -> tuple[list[int], int | None]:
    needs_label = split != "test" and (bool(label_name) or not span_columns)
    label = None
    if label_name:
        label = named_column(table, label_name, _LABEL_OPTION) if needs_label else match_column(table, label_name)
    elif likely_label_name and table.has_header:
        label = match_column(table, likely_label_name)

    if len(text_names) == len(table.columns) == 1 and not needs_label and table.columns[0] in ("text", "1"):
        texts = [0]  # plain text to predict, whatever the training file called its column
    elif text_names:
        texts = [named_column(table, name, _TEXT_OPTION) for name in text_names]
    else:
        texts = find_pair_columns(table) or [find_text_column(table, _TEXT_OPTION, exclude=[label, *span_columns])]
    if label in texts:
        raise InputError(f"{table.name}: the text and the label can't be the same column. Check {_LABEL_OPTION}.")

    if label is None and not label_name:
        # In a file to predict, a spare yes/no column is as likely to be "verified purchase" as a label.
        label = find_label_column(table, texts, _LABEL_OPTION, guess=needs_label or not table.has_header)
    if label is None and needs_label:
        fix = f"Set {_LABEL_OPTION} to one of: {listed(table.columns)}"
        if len(table.columns) == len(texts):
            fix = "Add a column called 'label'"
        raise InputError(f"{table.name}: found no label column. {fix}.")
    return texts, label


class _SpanColumns:
    """A span is its text (`antecedent`), its slice offsets (`antecedent_start`, `antecedent_end`), or both.

    SemEval's `antecedent_startid` and `antecedent_endid` are read too. Their end is inclusive.
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._columns = {
            (name, part): index
            for name in SPAN_NAMES
            for part in ("", "text", "start", "end", "startid", "endid")
            if (index := match_column(table, f"{name}_{part}")) is not None
        }
        self.indices = list(self._columns.values())

    def read(self, row: Row, text: str) -> tuple[Span, Span | None] | None:
        """None for a sentence without span labels."""
        antecedent, consequent = (self._span(row, text, name) for name in SPAN_NAMES)
        if antecedent is None and consequent is not None:
            raise InputError(f"{self._table.place(row)}: a consequent needs an antecedent. Add it, or clear both.")
        return None if antecedent is None else (antecedent, consequent)

    def _cell(self, row: Row, name: str, part: str) -> str:
        index = self._columns.get((name, part))
        cell = "" if index is None else cell_text(row.cells[index]).strip()
        return "" if cell in _ABSENT else cell

    def _span(self, row: Row, text: str, name: str) -> Span | None:
        written = self._cell(row, name, "text") or self._cell(row, name, "")
        inclusive = (name, "endid") in self._columns
        offsets = [self._cell(row, name, f"{part}id" if inclusive else part) for part in ("start", "end")]
        where = f"{self._table.place(row)}: the {name}"
        if not any(offsets):
            if written and text.count(written) != 1:
                fix = f"Add {name}_start and {name}_end" if written in text else "Copy it from the text exactly"
                raise InputError(f"{where} {listed([written])} occurs {text.count(written)} times in the text. {fix}.")
            return (text.index(written), text.index(written) + len(written)) if written else None
        try:
            start, end = (int(float(offset)) for offset in offsets)
        except (ValueError, OverflowError):
            raise InputError(f"{where} needs two whole numbers as offsets, and has {listed(offsets)}.") from None
        end += inclusive
        if not 0 <= start < end <= len(text) or not text[start:end].strip():
            raise InputError(f"{where} runs from {start} to {end}, which is no part of the {len(text)} characters.")
        if written and text[start:end].strip() != written:
            raise InputError(
                f"{where} is {listed([written])}, but text[{start}:{end}] is {listed([text[start:end]])}. "
                "Offsets count from 0 and exclude the end."
            )
        return trimmed(text, start, end)
