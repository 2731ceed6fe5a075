"""Results as bytes, in the format asked for. Each chunk is encoded alone, so an output can continue after any."""

import codecs
import csv
import io
import json
import os
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import InputError
from ..model.spans import SPAN_NAMES
from ..tables.csv_cells import as_csv_cell
from .schema import LANGUAGE_CELL, SCORER_CELL, Columns, Finding, json_value, text_value

# Some readers end a line at these, though JSON allows them in a string.
_LINE_SEPARATORS = re.compile("[\x85\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")

_PIECE_CHARACTERS = 4_000_000
_EXTENSIONS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".parquet": "parquet", ".xlsx": "xlsx"}


class Format(ABC):
    # Whether the header and the chunks, joined, are the file. If not, `convert` makes it of them.
    is_appendable = True

    def __init__(self, columns: Columns) -> None:
        self.columns = columns

    def header(self) -> bytes:
        return b""

    @abstractmethod
    def encode(self, findings: Sequence[Finding]) -> bytes: ...

    def pieces(self, findings: Sequence[Finding]) -> Iterator[bytes]:
        """A chunk in parts, because a long kept cell is repeated for every sentence of its row."""
        start, size, cells_size, last_cells = 0, 0, 0, None
        for end, (_, cells) in enumerate(findings, 1):
            if cells is not last_cells:
                last_cells, cells_size = cells, sum(len(str(cells[column.position])) for column in self.columns.kept)
            size += cells_size
            if size > _PIECE_CHARACTERS or end == len(findings):
                yield self.encode(findings[start:end])
                start, size = end, 0

    def convert(self, chunks: BinaryIO, target: BinaryIO) -> None:
        raise TypeError(f"{type(self).__name__} needs no conversion.")


class JsonLines(Format):
    def encode(self, findings: Sequence[Finding]) -> bytes:
        kept = self.columns.kept
        return json_lines(
            result | {name: json_value(cells[position]) for name, position, _ in kept} for result, cells in findings
        ).encode()


class Csv(Format):
    def __init__(self, columns: Columns, bom: bool = False) -> None:
        super().__init__(columns)
        self._bom = bom

    def header(self) -> bytes:
        return codecs.BOM_UTF8 * self._bom + _csv_lines([self.columns.flat_names])

    def encode(self, findings: Sequence[Finding]) -> bytes:
        kept = self.columns.kept
        return _csv_lines(
            self.columns.flat_result(result) + [_csv_value(cells[column.position]) for column in kept]
            for result, cells in findings
        )


class TerminalTable(Format):
    """The sentence comes last, so that it needs no cutting and wide characters move no column."""

    def __init__(self, columns: Columns, labels: Sequence[str]) -> None:
        super().__init__(columns)
        self._label_width = max(map(len, ["label", *labels]))
        self._details = [column for column in columns.kept if column not in (SCORER_CELL, LANGUAGE_CELL)]

    def header(self) -> bytes:
        return self._line("row", "label", "probability", "topic", "language", "sentence").encode()

    def encode(self, findings: Sequence[Finding]) -> bytes:
        lines = []
        for result, cells in findings:
            topic = "" if result["topic"] is None else result["topic"]
            probability, language = f"{result['probability']:.3f}", cells[LANGUAGE_CELL.position]
            lines.append(self._line(result["row"], result["label"], probability, topic, language, result["sentence"]))
            details = [(name, result[name]["text"]) for name in SPAN_NAMES if result.get(name)]
            details += [(name, text_value(cells[position]) or "") for name, position, _ in self._details]
            lines += [self._line("", "", "", "", "", f"└ {name}: {text}") for name, text in details]
        return "".join(lines).encode()

    def _line(self, row: object, label: str, probability: str, topic: object, language: str, text: str) -> str:
        line = f"{row:>7}  {label:<{self._label_width}}  {probability:>11}  {topic:>5}  {language:<8}  "
        line += " ".join(text.split())
        # A terminal would obey the escape sequences in a text.
        return _CONTROLS.sub("\ufffd", line) + "\n"


def json_lines(records: Iterable[dict[str, Any]]) -> str:
    dumps = json.JSONEncoder(ensure_ascii=False).encode
    lines = "".join(dumps(record) + "\n" for record in records)
    return _LINE_SEPARATORS.sub(lambda match: f"\\u{ord(match[0]):04x}", lines)


def _csv_value(cell: Any) -> Any:
    """A negative number is no text, and needs no apostrophe."""
    if isinstance(cell, Decimal):
        return cell
    return json_value(cell) if isinstance(cell, float) or type(cell) is int else text_value(cell)


def _csv_lines(rows: Iterable[Sequence[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(as_csv_cell, row) for row in rows)
    return text.getvalue().encode()


def format_name(output: Path | None, asked: str | None, input_files: Iterable[str]) -> str:
    if output is None:
        if asked == "parquet" and sys.stdout.isatty():
            raise InputError("Parquet can't be shown in a terminal. Add --output found.parquet.")
        return asked or ("table" if sys.stdout.isatty() else "jsonl")
    if output.exists() and not output.is_file():
        raise InputError(f"--output {output} is a folder or a device. Name a file, such as found.jsonl.")
    if output.exists() and any(_is_input(output, file) for file in input_files):
        raise InputError(f"--output {output} is the input file. Name another.")
    name = _EXTENSIONS.get(output.suffix.lower())
    if name is None:
        raise InputError(
            f"--output {output}: the results are JSON Lines, CSV, Parquet or Excel. "
            "Name a .jsonl, .csv, .parquet or .xlsx file."
        )
    if asked not in (None, name):
        raise InputError(f"--format {asked} is for standard output. {output} gets its format from its extension.")
    return name


def _is_input(output: Path, input_file: str) -> bool:
    if input_file != "-":
        return output.samefile(Path(input_file).expanduser())
    with suppress(OSError, ValueError):  # a notebook's standard input is no file
        return os.path.samestat(os.fstat(sys.stdin.fileno()), output.stat())
    return False
