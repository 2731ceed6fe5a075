"""Small files that unfold into large ones, and single rows that are far too long."""

import gzip
import io
import json
import tracemalloc

import openpyxl
import pytest

from modeling_topic_cfd.detections.schema import SENTENCE_FIELDS, Columns, KeptColumn
from modeling_topic_cfd.detections.writers import JsonLines
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.tables.csv_cells import as_csv_cell, from_csv_cell
from modeling_topic_cfd.tables.documents import Texts
from modeling_topic_cfd.tables.reader import open_table
from modeling_topic_cfd.tables.table import MAX_ROW_CHARS

LONG = "x" * (MAX_ROW_CHARS + 1)
FILES = {
    "one-line.csv": lambda: f"id,text\n1,a\n2,{LONG}\n3,b\n",
    "quoted.csv": lambda: f'id,text\n1,a\n2,"{LONG}"\n3,b\n',
    "long-first-line.csv": lambda: f'id,text\n1,a\n2,"{LONG}\nmore"\n3,b\n',
    "long-last-line.tsv": lambda: f'id\ttext\n1\ta\n2\t"more\n{LONG}"\n3\tb\n',
    "many-lines.csv": lambda: 'id,text\n1,a\n2,"' + (LONG[:5000] + "\n") * 2100 + '"\n3,b\n',
    "a.txt": lambda: f"a\n{LONG}\nb\n",
    "a.jsonl": lambda: "".join(json.dumps({"text": text}) + "\n" for text in ("a", LONG, "b")),
    "a.json": lambda: json.dumps(["a", LONG, "b"]),
}


@pytest.mark.parametrize("name", FILES)
def test_a_row_over_the_limit_is_skipped_and_counted(write, name):
    texts = Texts.open(write(name, FILES[name]()))
    assert [(row, text) for row, text, _ in texts.documents()] == [(0, "a"), (2, "b")]
    assert (texts.unreadable.rows, texts.empty.rows) == ([1], [])


def test_a_stray_quote_far_from_the_end_swallows_nothing(write):
    path = write("a.csv", 'id,text\n1,"Best\n' + f"2,{LONG[:5000]}\n" * 2100)
    assert sum(1 for _ in open_table(path)) == 2101


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_small_compressed_document_takes_little_memory(write, gap):
    path = write("a.json.gz", gzip.compress(("[" + ("{}," * 1000 + gap) * 10_000 + "{}]").encode()))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"over the limit of 10,000,000 characters for this file\. Unpack it"):
            open_table(path)
        assert tracemalloc.get_traced_memory()[1] < 60_000_000
    finally:
        tracemalloc.stop()


def test_empty_columns_far_to_the_right_are_dropped(write):
    book = openpyxl.Workbook()
    for row in (["id", "text"], [1, "a"], [2, "b"]):
        book.active.append(row)
    book.active["XFD3"] = "note"
    book.save(saved := io.BytesIO())
    assert open_table(write("a.xlsx", saved.getvalue())).head[1].cells == [2, "b", "note"]
    assert open_table(write("a.csv", "".join(row + "," * 16_382 + "\n" for row in ("id,text", "1,a")))).columns == [
        "id",
        "text",
    ]


def test_a_long_kept_cell_is_written_in_pieces():
    findings = [dict.fromkeys(SENTENCE_FIELDS, 0) | {"start": start, "page": "x" * 200_000} for start in range(100)]
    writer = JsonLines(Columns(False, [KeptColumn("page", 0)]))
    pieces = list(writer.pieces(findings))
    assert b"".join(pieces) == writer.encode(findings)
    assert max(map(len, pieces)) < 5_000_000


@pytest.mark.parametrize("text", ["＝1+1", " =1+1", "\u3000＋1", "  @a", "\xa0－1", "a;＝1"])
def test_full_width_signs_and_spaces_start_no_formula(text):
    cell = as_csv_cell(text)
    assert (cell, from_csv_cell(cell)) == (text.replace(";", ";'") if ";" in text else f"'{text}", text)
