"""Records as bytes, in the format asked for. Each chunk is encoded alone, so an output can continue after any."""

import codecs
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO

from ..columns.cell_types import ColumnType
from ..columns.column import DETECTED_LANGUAGE
from ..errors import InputError, printable
from ..outputs import workbook
from ..outputs.results import csv_lines, json_lines
from .schema import SENTENCE_FIELDS, SPAN_PARTS, Columns, Record, json_value

_PIECE_CHARACTERS = 4_000_000
_ROW_GROUP_BYTES = 4_000_000  # held in memory, so it is the same for small and large files


class Format(ABC):
    # Whether the header and the chunks, joined, are the file. If not, `convert` makes it of them.
    is_appendable = True
    header = b""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns

    @abstractmethod
    def encode(self, records: Sequence[Record]) -> bytes: ...

    def pieces(self, records: Sequence[Record]) -> Iterator[bytes]:
        """A chunk in parts, because a long kept cell is repeated for every sentence of its row."""
        start, size, row_size, row = 0, 0, 0, None
        for end, record in enumerate(records, 1):
            if record["row"] != row:
                row, row_size = record["row"], sum(len(str(record[column.name])) for column in self.columns.kept)
            if (size := size + row_size) > _PIECE_CHARACTERS or end == len(records):
                yield self.encode(records[start:end])
                start, size = end, 0

    def convert(self, chunks: BinaryIO, target: BinaryIO) -> None:
        raise TypeError(f"{type(self).__name__} needs no conversion.")

    def _rows(self, records: Sequence[Record]) -> Iterator[list[Any]]:
        """With numbers as they are, and any other cell of the input as text."""
        own, carried = self.columns.own, self.columns.carried
        return ([*map(record.get, own), *(_number_or_text(record[name]) for name in carried)] for record in records)


class JsonLines(Format):
    def encode(self, records: Sequence[Record]) -> bytes:
        spans, carried = SPAN_PARTS if self.columns.has_spans else {}, self.columns.carried
        return json_lines(
            {name: record[name] for name in SENTENCE_FIELDS}
            | {name: record[name] and {key: record[one] for key, one in parts.items()} for name, parts in spans.items()}
            | {name: json_value(record[name]) for name in carried}
            for record in records
        ).encode()


class Csv(Format):
    def __init__(self, columns: Columns, bom: bool) -> None:
        super().__init__(columns)
        self.header = (codecs.BOM_UTF8 if bom else b"") + csv_lines([columns.names]).encode()

    def encode(self, records: Sequence[Record]) -> bytes:
        rows = ([json.dumps(cell) if type(cell) is bool else cell for cell in row] for row in self._rows(records))
        return csv_lines(rows).encode()


class Parquet(Format):
    """Chunks are saved as Arrow streams."""

    is_appendable = False

    def __init__(self, columns: Columns) -> None:
        import pyarrow as pa

        super().__init__(columns)
        # Only Parquet says what a whole column holds. In other inputs the last row may differ from all before it.
        plain = (pa.types.is_primitive, pa.types.is_decimal)
        declared = {name: kind for name, _, kind in columns.kept if kind and any(test(kind) for test in plain)}
        self._as_text = [name for name in columns.carried if name not in declared]
        self._schema = pa.schema((dict.fromkeys(columns.names, "string") | dict(columns.own) | declared).items())

    def encode(self, records: Sequence[Record]) -> bytes:
        import pyarrow as pa

        rows = [record | {name: _text(record[name]) for name in self._as_text} for record in records]
        with pa.ipc.new_stream(sink := pa.BufferOutputStream(), self._schema) as stream:
            stream.write_table(pa.Table.from_pylist(rows, self._schema))
        return sink.getvalue().to_pybytes()

    def convert(self, chunks: BinaryIO, target: BinaryIO) -> None:
        import pyarrow as pa
        import pyarrow.parquet as pq

        end = chunks.seek(0, 2)
        chunks.seek(0)
        with pq.ParquetWriter(target, self._schema) as writer:
            while (start := chunks.tell()) < end:
                group = []
                while chunks.tell() < min(end, start + _ROW_GROUP_BYTES):
                    group.append(pa.ipc.open_stream(chunks).read_all())
                writer.write_table(pa.concat_tables(group))


class Excel(Format):
    """Chunks are saved as JSON."""

    is_appendable = False
    # What people read comes before the input's columns, and what programs read comes after them.
    first = ("sentence", "label", "probability")

    def encode(self, records: Sequence[Record]) -> bytes:
        return "".join(json.dumps(row, default=float) + "\n" for row in self._rows(records)).encode()

    def convert(self, chunks: BinaryIO, target: BinaryIO) -> None:
        def records() -> Iterator[Record]:
            chunks.seek(0)
            return (dict(zip(self.columns.names, json.loads(line), strict=True)) for line in chunks)

        types = {name: ColumnType(name) for name in self.columns.carried}
        for record in records():
            for name, column in types.items():
                column.see(record[name])
        names = list(dict.fromkeys([*self.first, *types, *self.columns.own]))
        fields = [workbook.Field(name, "0.000" if name == "probability" else None) for name in names]
        rows = ([types[name].convert(one[name]) if name in types else one[name] for name in names] for one in records())
        workbook.write_workbook(target, "detections", [workbook.Sheet("Sentences", fields, rows)])


class TerminalTable(Format):
    """The sentence comes last, so that it needs no cutting and wide characters move no column."""

    def __init__(self, columns: Columns, labels: Sequence[str]) -> None:
        super().__init__(columns)
        self._label_width = max(map(len, ["label", *labels]))
        self.header = self._line("sentence", "row", "label", "probability", "topic", "language").encode()

    def encode(self, records: Sequence[Record]) -> bytes:
        lines = []
        for record in records:
            figures = (f"{record['probability']:.3f}", _text(record["topic"]) or "", record[DETECTED_LANGUAGE])
            lines.append(self._line(record["sentence"], record["row"], record["label"], *figures))
            details = [*filter(record.get, SPAN_PARTS), *(column.name for column in self.columns.kept)]
            lines += [self._line(f"└ {name}: {_text(record[name]) or ''}", "", "", "", "", "") for name in details]
        return "".join(lines).encode()

    def _line(self, text: str, row: object, label: str, probability: str, topic: str, language: str) -> str:
        line = f"{row:>7}  {label:<{self._label_width}}  {probability:>11}  {topic:>5}  {language:<8}  "
        return printable(line + " ".join(text.split())) + "\n"


def format_name(output: Path | None, asked: str | None, is_terminal: bool) -> str:
    if output is None:
        if asked == "parquet" and is_terminal:
            raise InputError("Parquet can't be shown in a terminal. Add --output found.parquet.")
        return asked or ("table" if is_terminal else "jsonl")
    name = output.suffix.lower().removeprefix(".").replace("ndjson", "jsonl")
    if asked not in (None, name):
        raise InputError(f"--format {asked} is for standard output. {output} gets its format from its extension.")
    return name


def open_format(name: str, columns: Columns, labels: Sequence[str], bom: bool) -> Format:
    if name in ("table", "csv"):
        return Csv(columns, bom) if name == "csv" else TerminalTable(columns, labels)
    return Parquet(columns) if name == "parquet" else Excel(columns) if name == "xlsx" else JsonLines(columns)


def check_row_limit(sentence_counts: Iterable[int]) -> None:
    """Stops counting at the limit."""
    if any(total > workbook.MOST_ROWS for total in accumulate(sentence_counts)):
        raise InputError(
            f"The input has more than the {workbook.MOST_ROWS:,} sentences that an Excel sheet holds. "
            "Add --only-counterfactuals, or name a .csv, .jsonl or .parquet file."
        )


def _number_or_text(cell: Any) -> Any:
    """A negative number is no text, and needs no apostrophe."""
    return cell if isinstance(cell, Decimal) else json_value(cell) if isinstance(cell, int | float) else _text(cell)


def _text(cell: Any) -> str | None:
    value = json_value(cell)
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)
