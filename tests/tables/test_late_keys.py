import gzip
import io
import json
import zipfile

import pytest

from modeling_topic_cfd.tables.documents import Texts

RECORDS = [*[{"text": "Fine."}] * 1200, {"text": "I wish it had a strap.", "product": {"name": "Bag"}, "rating": 2}]


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values).encode()


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.jsonl", content)
    return file.getvalue()


FILES = {
    "lines.jsonl": lambda: lines(RECORDS),
    "lines.jsonl.gz": lambda: gzip.compress(lines(RECORDS)),
    "lines.zip": lambda: zipped(lines(RECORDS)),
    "array.json": lambda: lines([RECORDS]),
    "pages.jsonl": lambda: lines([RECORDS[:1100], RECORDS[1100:]]),
    "nested.jsonl": lambda: lines({"reviews": [record]} for record in RECORDS),
}


@pytest.mark.parametrize("name", FILES)
def test_a_key_is_a_column_however_late_it_first_occurs(write, name):
    texts = Texts.open(write(name, FILES[name]()))
    *others, last = texts.documents()
    assert texts.table.columns == ["text", "product.name", "rating"]
    assert (len(others), last.cells[1:]) == (1200, ["Bag", 2])


def test_a_pipe_is_read_once_and_its_late_keys_are_named(monkeypatch, caplog):
    monkeypatch.setattr("sys.stdin", io.StringIO(lines(RECORDS).decode()))
    assert len(list(Texts.open("-").documents())) == 1201
    assert "left out 'product.name', 'rating'" in caplog.text
