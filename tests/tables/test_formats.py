import gzip
import io
import json
import subprocess
import sys
import tracemalloc
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.texts import read_texts
from support.workbooks import workbook
from xopen import xopen

from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.tables.reader import open_table

TEXTS = ["Wäre es nur leiser.", "null", "軽ければよかった。"]
EXPECTED = list(enumerate(TEXTS))
RECORDS = [{"id": index, "text": text} for index, text in EXPECTED]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)


def parquet():
    out = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(RECORDS), out)
    return out.getvalue()


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "document",
    [
        RECORDS,
        TEXTS,
        {"id": [0, 1, 2], "text": TEXTS},
        {"count": 3, "tags": ["a"], "items": RECORDS},
        {"response": {"reviews": TEXTS}},
        {"id": {"0": 0, "1": 1, "2": 2}, "text": dict(EXPECTED)},
        {"columns": ["id", "text"], "index": [0, 1, 2], "data": EXPECTED},
        {f"r{record['id']}": record for record in RECORDS},
        [{"id": index, "item": {"text": text}} for index, text in EXPECTED],
        [{"text": TEXTS[0]}, {"Text": TEXTS[1]}, {"text": TEXTS[2]}],
    ],
)
def test_json_shapes(write, document, indent):
    assert list(read_texts(write("a.json", json.dumps(document, indent=indent)))) == EXPECTED


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.jsonl", LINES.encode),
        ("lines.json", LINES.encode),
        ("no-extension", LINES.encode),
        ("array.jsonl", lambda: json.dumps(RECORDS, indent=1).encode()),
        ("A.TXT", "\n".join(TEXTS).encode),
        ("a.parquet", parquet),
        ("a.xlsx", lambda: workbook(Notes=[["Read me"]], Data=[["March"], [], ["id", "text"], *EXPECTED])),
    ],
)
def test_formats(write, name, make, zipped):
    path = write(name + ".gz", gzip.compress(make())) if zipped else write(name, make())
    assert list(read_texts(path)) == EXPECTED


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz", "zst"])
def test_the_content_tells_the_compression(write, tmp_path, ending):
    path = tmp_path / f"a.csv.{ending}"
    with xopen(path, "wt", threads=0) as file:
        file.write("id,text\n" + "".join(f"{index},{text}\n" for index, text in EXPECTED))
    packed = path.read_bytes()
    for same in (path, write("packed.csv", packed), write(f"plain.jsonl.{ending}", LINES)):
        assert list(read_texts(same)) == EXPECTED
    with pytest.raises(InputError, match=r"cut\.csv is damaged or cut short"):
        list(read_texts(write("cut.csv", packed[:-12])))


def test_a_workbooks_cells_keep_their_type_and_place(write):
    cells = [None, "007", 7, 7.5, True, datetime(2024, 3, 1), datetime(2024, 3, 1, 9, 30), None]
    rows = [[], [None, "text", *"abcdefg"], [*cells, "one_x000D_\ntwo"]]
    (row,) = open_table(write("a.xlsx", workbook(Data=rows)))
    assert (row.position, repr(row.cells)) == (3, repr([*cells, "one\ntwo"]))


def test_half_an_emoji_is_replaced(write):
    assert list(read_texts(write("a.jsonl", '{"text": "cut \\ud83d"}'))) == [(0, "cut \ufffd")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "id,text\n\n", "is empty|column 'text' is empty"),
        ("a.json", "[]", "is empty"),
        ("a.jsonl", '{"text": "a"}\n{"text": \n', "line 2, column 10: not valid JSON"),
        ("a.json", "[" * 5000, "nested more than 100"),
        ("a.json", '{"train": [{"text": "a"}], "test": [{"text": "b"}]}', "several lists.*'train', 'test'"),
        ("a.json", '{"text": ["a", "b"], "label": [1]}', "differ in length"),
        ("a.json", '[{"text": ["a", "b"]}]', "record 1: column 'text' holds a list"),
        ("a.csv", "review,comment\na,b\n", "'review', 'comment' could each hold the text.*--text-column"),
        ("a.csv", "pros,cons\nIt is very light.,It is very loud.\n", "--text-column to one of: 'pros', 'cons'"),
        ("a.csv.gz", gzip.compress(b"text\nabc\n" * 99, mtime=0)[:-9], "cut short"),
        ("a.csv", bytes(range(256)), "not a text file"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "Save it as xlsx"),
        ("a.xlsx", b"PK\x03\x04 broken", "not a readable workbook"),
        ("a.parquet", b"PAR1 broken", "not readable Parquet"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_mistakes_name_the_file_and_the_cause(write, name, content, message):
    with pytest.raises(InputError, match=message) as raised:
        list(read_texts(write(name, content)))
    assert name in str(raised.value)


def test_a_wrong_path_or_column_is_reported_before_iterating(write, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_texts(tmp_path / "missing.csv")
    with pytest.raises(InputError, match="holds no CSV"):
        read_texts(tmp_path)
    with pytest.raises(InputError, match=r"no column 'body'\. Set --text-column to one of: 'id', 'text'"):
        read_texts(write("a.jsonl", LINES), "body")


def test_empty_rows_keep_their_number_and_are_counted(write, caplog):
    assert list(read_texts(write("a.csv", "id,text\n1,a\n\n2, \n3,b\n"))) == [(0, "a"), (3, "b")]
    assert "2 rows skipped for having no text (lines 3, 4)" in caplog.text


def test_standard_input_is_plain_text(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("text,label\n\nSchöne Tür\n".encode("cp1252"))))
    assert list(read_texts("-")) == [(0, "text,label"), (2, "Schöne Tür")]
    assert not sys.stdin.closed


@pytest.mark.parametrize(
    ("name", "line"), [("a.txt", "{}\n"), ("a.csv", '1,"{}"\n'), ("a.jsonl", '{{"text": "{}"}}\n')]
)
def test_reading_streams(write, name, line):
    path = write(name, line.format("many words here " * 60) * 10_000)  # 10 MB
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_texts(path)) == 10_000
        assert tracemalloc.get_traced_memory()[1] < 4_000_000
    finally:
        tracemalloc.stop()


def test_the_reader_imports_nothing_heavy():
    heavy = {
        "datasets",
        "pandas",
        "pyarrow",
        "openpyxl",
        "torch",
        "transformers",
        "charset_normalizer",
        "python_calamine",
    }
    code = f"import sys, modeling_topic_cfd.tables.documents; print(sorted({heavy!r} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"


@pytest.mark.parametrize("days", [2e9, -1e300])
def test_a_duration_beyond_any_clock_is_refused_with_its_row(tmp_path, days):
    book = openpyxl.Workbook()
    book.active.append(["text", "time spent"])
    book.active.append(["Fine.", days])
    book.active["B2"].number_format = "[h]:mm:ss"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="row 2: a cell holds a duration"):
        read_texts(tmp_path / "a.xlsx")
