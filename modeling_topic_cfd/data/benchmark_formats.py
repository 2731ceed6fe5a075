"""Named sets with a layout of their own."""

import csv
import html
from pathlib import Path

from modeling_topic_cfd.data.reader import open_table
from modeling_topic_cfd.data.table import Row, Table
from modeling_topic_cfd.errors import InputError

_SENTIMENTS = {"0": "positive", "1": "neutral", "2": "negative"}


def read_amcd(path: Path) -> Table:
    """One German sentence in seventeen has HTML entities, whose names would become a topic."""
    table = open_table(path)
    rows = (row._replace(cells=[html.unescape(cell) for cell in row.cells]) for row in table)
    return Table(table.name, table.columns, rows)


def read_mrpc(path: Path) -> Table:
    """Separated by tabs, with every quote literal."""
    header, *lines = _lines(path)
    rows = [Row(number, number + 2, line.split("\t")) for number, line in enumerate(lines)]
    columns = header.split("\t")
    if short := next((row for row in rows if len(row.cells) != len(columns)), None):
        raise InputError(f"{path}, line {short.position}: expected {len(columns)} cells. Download the file again.")
    return Table(str(path), columns, rows)


def read_clipeval(path: Path) -> Table:
    """A line of text, quoted as in CSV where it has a comma or a quote, and then a line with its label."""
    lines = _lines(path)
    if len(lines) % 2 or not set(map(str.strip, lines[1::2])) <= _SENTIMENTS.keys():
        raise InputError(f"{path} does not alternate a text and a label from 0 to 2. Download the file again.")
    texts = [",".join(next(csv.reader([line]), [])) for line in lines[::2]]
    rows = [Row(n, 2 * n + 1, [text, _SENTIMENTS[lines[2 * n + 1].strip()]]) for n, text in enumerate(texts)]
    return Table(str(path), ["text", "label"], rows)


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig", errors="replace").rstrip("\n").split("\n")
