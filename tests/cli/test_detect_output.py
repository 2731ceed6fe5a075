import csv
import datetime
import gzip
import io
import json
import sys
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.bulk import detect, json_lines, summary_of, write_reviews
from support.tiny import SENTENCES, new_model

from modeling_topic_cfd import Detector
from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.tables.reader import open_table
from modeling_topic_cfd.text.language import identify_language


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def span_model(encoder, tokenizer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("spans")
    new_model(encoder, span_head=True).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def write_records(*records):
    Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))


def csv_rows(name):
    return list(csv.DictReader(io.StringIO(Path(name).read_bytes().decode(), newline="")))


def test_the_summary_accounts_for_every_row(checkpoint, trained, capsys):
    write_reviews(12)
    assert detect(checkpoint, "reviews.csv --output all.jsonl") == 0
    assert "skipped for being unreadable (line 7)" in capsys.readouterr().err
    assert detect(checkpoint, "reviews.csv --output few.jsonl --only-counterfactuals") == 0
    rows = json_lines("all.jsonl")
    found = [row for row in rows if row["label"] == "counterfactual"]
    assert (json_lines("few.jsonl"), 0 < len(found) < 20) == (found, True)
    assert [int(row["id"]) for row in rows] == [row["row"] for row in rows] == sorted([0, 1, 2, 4, *range(6, 12)] * 2)
    assert summary_of("all.jsonl") == {
        **{"format_version": 1, "model": str(checkpoint), "origin": None, "engine": "torch", "threshold": None},
        **{"labels": ["not-counterfactual", "counterfactual"], "class_prior": trained.config.train_prior},
        **{"topic_words": trained.topic_words(10), "input": "reviews.csv", "text_column": "review"},
        "sources": [{"file": "reviews.csv", "sheet": None, "row": 0, "shown_row": 2}],
        **{"languages": Counter({row["row"]: row["detected_language"] for row in rows}.values())},
        **{"kept_columns": ["id"], "only_counterfactuals": False},
        **{"scored_by": {}, "audit_finds": 0, "finds_lost": None},
        **{"documents": 10, "sentences": 20, "counterfactuals": len(found), "rows_written": 20},
        **{"empty_rows": {"count": 1, "rows": [3]}, "unreadable_rows": {"count": 1, "rows": [5]}},
    }
    assert summary_of("few.jsonl") == summary_of("all.jsonl") | {
        "only_counterfactuals": True,
        "rows_written": len(found),
    }
    assert detect(checkpoint, "reviews.csv --output all.jsonl --no-split --class-prior 0.25") == 0
    assert (summary_of("all.jsonl")["class_prior"], len(json_lines("all.jsonl"))) == ([0.75, 0.25], 10)


def test_unreadable_json_lines_are_skipped_here_and_refused_in_training(checkpoint):
    lines = ['{"text": "a"}', '{"text": ', '{"text": ["b"]}', json.dumps({"text": "x" * 1_000_001}), '"<br>"', '"c"']
    Path("in.jsonl").write_text("\n".join(lines + [""] * 1200))
    assert detect(checkpoint, "in.jsonl --output found.jsonl") == 0
    summary = summary_of("found.jsonl")
    assert [row["row"] for row in json_lines("found.jsonl")] == [0, 5]
    assert summary["unreadable_rows"] == {"count": 3, "rows": [1, 2, 3]}
    assert summary["empty_rows"] == {"count": 1200, "rows": [4, *range(6, 1005)]}
    with pytest.raises(InputError, match=r"line 2, column 10: not valid JSON"):
        list(open_table("in.jsonl"))


@pytest.mark.parametrize("content", ["id,text\n1,a, b\n", "text\n" + "x" * 1_000_001], ids=["cells", "length"])
def test_a_file_with_no_readable_row_is_an_error(checkpoint, content, capsys):
    Path("in.csv").write_text(content)
    assert detect(checkpoint, "in.csv --output found.csv") == 2
    assert "error: in.csv, line 2" in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_the_three_formats_hold_the_same_results(span_model):
    texts = [f"😀 Tulip.\n\n{SENTENCES[0]}", f'"{SENTENCES[1]}",\r\n日本語\u2028a', *SENTENCES[2:]]
    write_records(*texts)
    middle = sorted(row["probability"] for row in Detector(span_model, engine="torch").detect(texts))[2]
    for name in ("found.jsonl", "found.csv", "found.parquet"):
        assert detect(span_model, f"in.jsonl --output {name} --threshold {middle}") == 0
    flat = json_lines("found.jsonl")
    results = Detector(span_model, engine="torch", threshold=middle).detect(texts)
    assert flat == [result | {"detected_language": identify_language(texts[result["row"]])} for result in results]
    assert {row["antecedent"] is None for row in flat} == {True, False}
    for row in flat:
        for name in ("antecedent", "consequent"):
            span = row[name] or {}
            row |= {name: span.get("text"), f"{name}_start": span.get("start"), f"{name}_end": span.get("end")}
    assert pq.read_table("found.parquet").to_pylist() == flat
    assert csv_rows("found.csv") == [{key: "" if v is None else str(v) for key, v in row.items()} for row in flat]


def test_finding_nothing_still_gives_the_columns(checkpoint):
    for name in ("found.csv", "found.parquet"):
        assert detect(checkpoint, f"--text tulip --output {name} --threshold 1 --only-counterfactuals") == 0
    table = pq.read_table("found.parquet")
    assert (Path("found.csv").read_text().strip().split(","), table.num_rows) == (table.column_names, 0)


def test_csv_cells_never_start_a_formula(checkpoint):
    cells = ["=1+1", "+1", "-1", "@a", "\ta", "\ra", "'a"]
    write_records(*({"text": "=SUM(A1)", "=note": cell, "change": -1.5} for cell in cells))
    assert detect(checkpoint, "in.jsonl --output found.csv") == 0
    found = [(row["sentence"], row["'=note"], row["change"]) for row in csv_rows("found.csv")]
    assert found == [("'=SUM(A1)", f"'{cell}", "-1.5") for cell in cells]


def test_kept_columns_never_overwrite_ours_or_each_other(checkpoint):
    Path("in.csv").write_text("text,Label,input_label,note,note,Product Name\ntulip,a,b,c,d,007\n")
    assert detect(checkpoint, "in.csv --output found.jsonl") == 0
    kept = list(json_lines("found.jsonl")[0].items())[7:-1]
    assert kept == [
        ("input_Label_2", "a"),
        ("input_label", "b"),
        ("note", "c"),
        ("note_2", "d"),
        ("Product Name", "007"),
    ]
    assert detect(checkpoint, "in.csv --output found.jsonl --keep-columns product_name,label,text") == 0
    assert summary_of("found.jsonl")["kept_columns"] == ["Product Name", "input_Label", "text"]


def test_kept_columns_keep_their_types(checkpoint):
    day = datetime.date(2024, 3, 1)
    columns = {"id": [2**60, None], "day": [day, None], "stars": [4.5, float("inf")], "tags": [["ä"], []]}
    pq.write_table(pa.table({"text": ["a", "b"], **columns}), "in.parquet")
    assert detect(checkpoint, "in.parquet --output found.parquet") == 0
    assert pq.read_table("found.parquet", columns=list(columns)).to_pydict() == columns | {"tags": ['["ä"]', "[]"]}
    assert detect(checkpoint, "in.parquet --output found.jsonl") == 0
    kept = [[row[name] for name in columns] for row in json_lines("found.jsonl")]
    assert kept == [[2**60, "2024-03-01", 4.5, ["ä"]], [None, None, None, []]]


def test_a_column_nested_too_deeply_can_be_left_out(checkpoint, capsys):
    Path("in.jsonl").write_text('{"text": "a", "tags": ' + "[" * 600 + "]" * 600 + "}")
    assert (detect(checkpoint, "in.jsonl"), detect(checkpoint, "in.jsonl --keep-columns none")) == (2, 0)
    assert "Leave it out of --keep-columns" in capsys.readouterr().err


def test_a_piped_table_becomes_piped_parquet(checkpoint, monkeypatch, capsysbinary):
    piped = gzip.compress("id;Review\n7;Schöne Tür\n".encode("cp1252"))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
    assert detect(checkpoint, "- --format parquet") == 0
    table = pq.read_table(io.BytesIO(capsysbinary.readouterr().out))
    assert table.select(["sentence", "id"]).to_pylist() == [{"sentence": "Schöne Tür", "id": "7"}]


def test_a_terminal_gets_a_table_without_escape_sequences(span_model, monkeypatch, capsys):
    write_records({"text": "the\nkettle \x1b[2J", "id": 7})
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert detect(span_model, "in.jsonl --threshold 0 --keep-columns id") == 0
    header, row, *details = capsys.readouterr().out.splitlines()
    assert row[header.index("sentence") :] == "the kettle \ufffd[2J"
    assert (details[0].split()[1], details[-1].split()[1:]) == ("antecedent:", ["id:", "7"])
    assert detect(span_model, "in.jsonl --format parquet") == 2


def test_a_typed_line_is_answered_before_the_next_is_read(checkpoint, monkeypatch, capsys):
    lines, answers = [b"kettle\n", b"tulip\n", b""], []

    class Keyboard(io.BytesIO):
        def isatty(self):
            return True

        def read1(self, size):
            answers.append(capsys.readouterr().out.count("\n"))
            return lines.pop(0)

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(Keyboard()))
    assert (detect(checkpoint, "-"), answers) == (0, [0, 1, 1])


def test_the_progress_bar_knows_the_total_and_repeats_no_warning(checkpoint, monkeypatch, capsys):
    Path("in.csv").write_text("A title\nid,text\n1,kettle\n2,tulip\n3,\n")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert detect(checkpoint, "in.csv --output found.csv") == 0
    printed = capsys.readouterr().err
    assert ("3/3" in printed, printed.count("above the header")) == (True, 1)
