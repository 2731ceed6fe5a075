"""A table written in any format is read back as it was."""

import csv
import gzip
import io
import json
import lzma

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling_topic_cfd.tables.csv_cells import as_csv_cell, from_csv_cell
from modeling_topic_cfd.tables.reader import open_table
from modeling_topic_cfd.tables.table import cell_text

COLUMNS = ["id", "text", "note"]
AWKWARD = [*"\",;\t|\n '\\=-{[", "NA", "null", "007", "1.0", "Tür", "軽い", "😀", "word", "\u2028"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.characters(categories=["L", "N", "P", "S"]), max_size=8).map("".join)
CELLS = TEXTS.map(lambda text: "x" + text)  # openpyxl would write a text that starts with = as a formula
ROWS = st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6).map(
    lambda pairs: [[str(number), *pair] for number, pair in enumerate(pairs)]
)


def delimited(delimiter, encoding):
    def written(rows):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([COLUMNS, *rows])
        return text.getvalue().encode(encoding)

    return written


def records(rows):
    return [dict(zip(COLUMNS, row, strict=True)) for row in rows]


def parquet(rows):
    pq.write_table(pa.Table.from_pylist(records(rows)), file := io.BytesIO())
    return file.getvalue()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in [COLUMNS, *rows]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


WRITERS = {
    "commas.csv": delimited(",", "utf-8"),
    "semicolons.csv": delimited(";", "utf-8-sig"),
    "tabs.tsv": delimited("\t", "utf-16"),
    "a.json": lambda rows: json.dumps(records(rows), indent=1).encode(),
    "a.jsonl": lambda rows: "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records(rows)).encode(),
    "a.parquet": parquet,
    "a.xlsx": workbook,
}


@pytest.mark.parametrize("name", WRITERS)
@settings(max_examples=40)
@given(rows=ROWS, compress=st.sampled_from([bytes, gzip.compress, lzma.compress]))
def test_a_table_comes_back_as_it_was_written(tmp_path_factory, name, rows, compress):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(compress(WRITERS[name](rows)))
    table = open_table(path)
    assert (table.columns, [list(map(cell_text, row.cells)) for row in table]) == (COLUMNS, rows)


@given(TEXTS)
def test_a_cell_that_is_guarded_against_formulas_gives_its_text_back(text):
    cell = as_csv_cell(text)
    assert from_csv_cell(cell) == text
    assert not cell.startswith(("=", "+", "-", "@"))
