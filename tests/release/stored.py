"""Packing what a release stored, and comparing with it."""

import csv
import json
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest


def pack(archive_path, leaving_out=()):
    """The working folder, without the names of its owner."""

    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    with tarfile.open(archive_path, "w:xz") as archive:
        for path in sorted(Path().iterdir()):
            if path.name not in leaving_out:
                archive.add(path, filter=anonymous)


def unpack(release, folder):
    """Gives what the release computed from its files."""
    with tarfile.open(release / "files.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return json.loads((folder / "expected.json").read_text())


def assert_holds(rows, stored, tolerance=1e-4):
    """Every stored field has its value. Later versions may add fields."""
    assert len(rows) == len(stored) > 0
    for row, fields in zip(rows, stored, strict=True):
        close = {name: pytest.approx(value, abs=tolerance) for name, value in fields.items() if type(value) is float}
        assert {name: row[name] for name in fields} == fields | close


def rows_of(name):
    if name.endswith(".parquet"):
        return pq.read_table(name).to_pylist()
    lines = Path(name).read_text("utf-8").splitlines()
    if name.endswith(".csv"):
        return [row | {"probability": float(row["probability"])} for row in csv.DictReader(lines)]
    return list(map(json.loads, lines))
