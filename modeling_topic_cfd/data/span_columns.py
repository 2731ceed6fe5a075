"""Read the antecedents and consequents of a table that has them."""

from modeling_topic_cfd.data.columns import match_column
from modeling_topic_cfd.data.table import Row, Table, cell_text, listed
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.model.spans import SPAN_NAMES, Span, trimmed

# How CSV writers and SemEval spell a span that isn't there.
_ABSENT = ("", "{}", "-1", "-1.0")


class SpanColumns:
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

    @property
    def indices(self) -> list[int]:
        return list(self._columns.values())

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
        offsets = [self._cell(row, name, part + "id" * inclusive) for part in ("start", "end")]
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
