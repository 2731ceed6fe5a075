"""Open a file of any supported format as a `Table`."""

import os
import re
import shutil
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import IO

from modeling_topic_cfd.data.binary_tables import parquet_table, xlsx_table
from modeling_topic_cfd.data.delimited import delimited_table
from modeling_topic_cfd.data.json_tables import MAX_DOCUMENT_CHARS, json_table
from modeling_topic_cfd.data.lines import ByteStream, read_lines, readable, unzipped
from modeling_topic_cfd.data.table import MAX_ROW_CHARS, Row, Table
from modeling_topic_cfd.errors import InputError

__all__ = ["Row", "Table", "open_table", "stream_table"]

_PARQUET, _ZIP = b"PAR1", b"PK\x03\x04"
_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx or CSV, without a password",
    b"%PDF-": "a PDF. Save its text as a .txt file",
    b"{\\rtf": "rich text. Save it as plain text",
    b"BZh91AY": "compressed with bzip2. Unpack it, or use gzip",
    b"\xfd7zXZ": "compressed with xz. Unpack it, or use gzip",
    b"\x28\xb5\x2f\xfd": "compressed with zstd. Unpack it, or use gzip",
    b"version https://git-lfs": "a Git LFS pointer, not the data. Run `git lfs pull`",
}
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*"|\[\s*[{"])')


def open_table(path: str | os.PathLike[str], expected_columns: Collection[str] = ()) -> Table:
    """Open CSV, TSV, JSON, JSON Lines, Parquet, xlsx or plain text, gzipped or not.

    `expected_columns` are names that the user gave. They help to tell the header from titles and from data.
    """
    name, file = os.fspath(path), Path(path).expanduser()
    with readable(name):
        if file.is_dir():
            raise InputError(f"{name} is a folder. Name a file in it.")
        if not file.exists():
            raise InputError(f"{name} does not exist. Check the path.")
        raw = ByteStream(file.open("rb"))
    return stream_table(name, raw, expected_columns, file)


def stream_table(name: str, raw: ByteStream, expected_columns: Collection[str], file: Path | None = None) -> Table:
    """Without a `file`, and so without an extension, the content alone tells the format."""
    stream = unzipped(raw, name)
    for magic, what in _UNSUPPORTED.items():
        if stream.head.startswith(magic):
            stream.close()
            raise InputError(f"{name} is {what}.")
    if stream.head.startswith((_PARQUET, _ZIP)):
        with readable(name), stream:
            seekable = file.open("rb") if stream is raw and file and file.is_file() else _spooled(stream)
        if stream.head.startswith(_PARQUET):
            return parquet_table(name, seekable)
        return xlsx_table(name, seekable, expected_columns)

    suffix = Path(file.name.lower().removesuffix(".gz")).suffix if file else ""
    if suffix in (".xlsx", ".parquet") and stream.head:
        stream.close()
        raise InputError(f"{name} is not really a {suffix} file. Export it again, or give it its true extension.")
    delimited = suffix in (".csv", ".tsv", ".tab")
    json_lines = suffix in (".jsonl", ".ndjson")
    if json_lines or suffix == ".json" or _JSON_START.match(stream.head):
        lines = read_lines(stream, name, MAX_ROW_CHARS if json_lines else MAX_DOCUMENT_CHARS)
        return json_table(name, lines, expected_columns, lines_expected=json_lines)
    return delimited_table(name, read_lines(stream, name), expected_columns, may_be_plain=not delimited)


def _spooled(stream: ByteStream) -> IO[bytes]:
    """Parquet and xlsx are read from the end, which gzip and pipes don't allow."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115 - the table closes it
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy
