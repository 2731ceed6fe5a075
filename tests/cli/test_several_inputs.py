"""Several files, sheets, text columns and outputs."""

import codecs
import io
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.bulk import detect, json_lines, summary_of
from support.outputs import detection, label_truly, read_csv, reviews, write_output
from support.workbooks import workbook

from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.tables.documents import Texts


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def records(*arguments, **options):
    texts = Texts.open(*arguments, **options)
    return [(row, dict(zip(texts.table.columns, cells, strict=True))) for row, _, cells in texts.documents()]


def archive(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        for name, content in members.items():
            file.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("paths", ["in", "in/**/*.*", ["in/a.csv", "in/b/c.jsonl", "in/../in/a.csv"]])
def test_files_with_different_columns_are_one_input(write, paths):
    write("in/a.csv", "Stars,review\n5,Good\n4,\n")
    write("in/b/c.jsonl", '{"text": "Gut", "shop": "x", "stars": 1}')
    assert records(paths) == [
        (0, {"Stars": "5", "review": "Good", "shop": None, "file": "a.csv"}),
        (2, {"Stars": 1, "review": "Gut", "shop": "x", "file": "b/c.jsonl"}),
    ]


def test_a_folder_is_read_without_its_clutter_and_says_each_thing_once(write, caplog):
    for name in ("_SUCCESS", ".a.csv.crc", "~$a.xlsx", "README.txt", "logo.png", "out.csv", "out.csv.summary.json"):
        write(f"in/{name}", "not this")
    write("in/0.csv", "id,text\n")
    write("in/1.csv", "March\nid,text\n1,Good\n")
    write("in/2.csv", "2,It is far too loud.\n3,It has no lid at all.\n")  # cut from the one before
    assert [(cells["id"], cells["file"]) for _, cells in records("in")] == [
        ("1", "1.csv"),
        *zip("23", ["2.csv"] * 2, strict=True),
    ]
    assert "left out 2 files not named like data ('README.txt', 'logo.png')" in caplog.text
    assert caplog.text.count("above the header") == 1


def test_an_archive_is_like_a_folder_even_from_a_pipe(monkeypatch):
    members = {"a.csv": "text\nGood", "__MACOSX/._a.csv": "x", "b.xlsx": workbook(Data=[["text"], ["Fine"]])}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(archive(**members))))
    assert records("-") == [(0, {"text": "Good", "file": "a.csv"}), (1, {"text": "Fine", "file": "b.xlsx"})]


def test_sheets_are_chosen_by_name_or_by_their_texts(write, caplog):
    cover, pivot = [["This file has our answers."]], [["Product", "Reviews"], ["Kettle", 2]]
    months = {name: [["Nr", "Q1"], [1, f"It is loud in {name}."], [2, "It is far too big."]] for name in ("Jan", "Feb")}
    path = write("a.xlsx", workbook(Cover=cover, Pivot=pivot, **months))
    assert records(path)[0][1] == {"Nr": 1, "Q1": "It is loud in Jan."}
    assert records(path, sheet="feb")[0][1] == {"Nr": 1, "Q1": "It is loud in Feb."}
    assert [cells["sheet"] for _, cells in records(path, sheet="all")] == ["Jan", "Jan", "Feb", "Feb"]
    assert "left out 'Cover', 'Pivot'" in caplog.text


@pytest.mark.parametrize(
    ("paths", "options", "message"),
    [
        ("*.tsv", {}, r"No file matches \*\.tsv"),
        (["a.csv", "b.csv"], {"text_column": "review"}, r"b\.csv has no column 'review'"),
        ("a.csv", {"sheet": "Jan"}, "not a workbook"),
        ("c.xlsx", {"sheet": "Jan"}, "no sheet 'Jan'. Set --sheet to all, or one of: 'Sheet', 'Data'"),
        ("d.zip", {}, r"d\.zip/e\.zip is an archive in an archive"),
        ("a.csv", {"text_column": "review,title"}, "no column 'title'"),
    ],
)
def test_mistakes_name_their_cause(write, paths, options, message):
    write("a.csv", "review\nGood")
    write("b.csv", "text\nGood")
    write("c.xlsx", workbook(Data=[["text"], ["Good"]]))
    write("d.zip", archive(**{"e.zip": archive(**{"a.csv": "Good"})}))
    with pytest.raises(InputError, match=message):
        Texts.open(paths, **options)


def test_the_output_says_where_each_sentence_is_from(write, checkpoint, capsys):
    write("a.csv", "file,title,body\nx,Nice,It is red. It is big.\ny,,Too small\n")
    pq.write_table(pa.table({"body": ["Fine"], "title": ["Meh"]}), "b.parquet")
    assert detect(checkpoint, "a.csv b.parquet --text-column title,body --output found.jsonl") == 0
    fields = ("row", "file", "text_column", "start", "sentence", "input_file")
    assert [tuple(map(row.get, fields)) for row in json_lines("found.jsonl")] == [
        (0, "a.csv", "title", 0, "Nice", "x"),
        (0, "a.csv", "body", 0, "It is red.", "x"),
        (0, "a.csv", "body", 11, "It is big.", "x"),
        (1, "a.csv", "body", 0, "Too small", "y"),
        (2, "b.parquet", "title", 0, "Meh", None),
        (2, "b.parquet", "body", 0, "Fine", None),
    ]
    assert (summary_of("found.jsonl")["documents"], summary_of("found.jsonl")["text_column"]) == (3, "title,body")
    assert detect(checkpoint, "a.csv b.parquet --text-column body --keep-columns none --output found.parquet") == 0
    assert pq.read_table("found.parquet").column_names[7:] == ["file", "detected_language"]
    assert detect(checkpoint, "a.csv b.parquet --text-column body --output b.parquet") == 2
    assert "is the input file" in capsys.readouterr().err


def test_csv_gets_a_byte_order_mark_only_when_asked(checkpoint):
    assert [
        detect(checkpoint, f"--text Tür --output {name}") for name in ("a.csv", "b.csv --bom", "c.jsonl --bom")
    ] == [0, 0, 2]
    assert Path("b.csv").read_bytes() == codecs.BOM_UTF8 + Path("a.csv").read_bytes()


def test_a_title_and_its_body_are_one_document_in_rates_and_samples(command, rates):
    rows = [
        detection(row, text, "wish" in text, text_column=column)
        for row in range(40)
        for column, text in (("title", "I wish"), ("body", "Fine" if row % 2 else "I wish too"))
    ]
    write_output(Path("found.jsonl"), rows)
    command("sample", "found.jsonl", "--size", 80)
    label_truly(Path("found.sample.csv"))
    assert {row["text_column"] for row in read_csv(Path("found.sample.csv")) if row["text"] == "Fine"} == {"body"}
    found = rates("found.jsonl", "--sample", "found.sample.csv")
    assert (found["document", "all"]["total"], found["sentence", "all"]["corrected"]) == (40, pytest.approx(0.75))


def test_several_outputs_give_the_rates_of_one(command, rates, refusal, caplog):
    rows = reviews()
    write_output(Path("whole.jsonl"), rows)
    write_output(Path("part-1.jsonl"), rows[:300])
    write_output(Path("part-2.csv"), [row | {"row": row["row"] - 100} for row in rows[300:]])
    assert rates("part-1.jsonl", "part-2.csv", "--by", "product") == rates("whole.jsonl", "--by", "product")
    by_file = rates("part-*", "--by", "file")
    assert [by_file["document", name]["total"] for name in ("part-1.jsonl", "part-2.csv")] == [100, 200]
    command("report", "part-*")
    assert "part-1.jsonl and 1 other output" in Path("part-1.joined.html").read_text("utf-8")

    write_output(Path("other.jsonl"), rows, threshold=0.2)
    rates("whole.jsonl", "other.jsonl")
    assert "differ in their threshold" in caplog.text
    for version in (1, 2):
        origin = {"detector": "ready:open", "version": version, "license": "apache-2.0", "commercial": True}
        write_output(Path(f"v{version}.jsonl"), rows, model="ready:open", origin=origin)
    assert "two versions of one detector" in refusal("rates", "v1.jsonl", "v2.jsonl")
    write_output(Path("cut.jsonl"), rows[:30], rows_written=900)
    assert "cut.jsonl has 30 rows" in refusal("rates", "whole.jsonl", "cut.jsonl")
