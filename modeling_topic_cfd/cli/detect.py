"""`topic-cfd detect`."""

import argparse
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..errors import InputError


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Classify sentences, one in each row or line, and write JSON Lines."
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file", nargs="?", help="CSV, TSV, JSON, JSON Lines, Parquet, xlsx or text; - for standard input"
    )
    source.add_argument("--text", action="append", help="a sentence to classify; may be repeated")
    parser.add_argument("--model", help="a trained model's folder or Hub name (default: the ready detector)")
    parser.add_argument("--output", type=Path, help="a .jsonl file (default: standard output)")
    parser.add_argument("--text-column", help="the column with the text (default: the obvious one)")
    parser.add_argument("--no-split", action="store_true", help="take each text as one sentence, as is always done")
    parser.add_argument("--engine", default="auto", help="auto (default), torch, onnx or int8")
    parser.add_argument("--device", help="for the torch engine, such as cpu or cuda:1")
    parser.add_argument(
        "--threshold", type=float, metavar="P", help="label a sentence class 1 from this probability on"
    )
    parser.add_argument("--class-prior", metavar="P", help="the share of class 1 to expect, or uniform")
    parser.set_defaults(command=detect)


def detect(options: argparse.Namespace) -> None:
    from tqdm import tqdm

    from ..inference.detector import CHUNK_SIZE, Detector

    rows = _input_rows(options)
    typing = options.file == "-" and sys.stdin.isatty()
    with _output(options.output, options.file) as output:
        detector = Detector(
            options.model,
            engine=options.engine,
            threshold=options.threshold,
            class_prior=options.class_prior,
            device=options.device,
        )
        # None leaves it to tqdm, which shows the bar on a terminal only.
        with tqdm(unit=" sentences", disable=True if output.isatty() else None) as progress:
            for chunk in detector._detect_chunks(rows, 1 if typing else CHUNK_SIZE):
                output.writelines(json.dumps(result, ensure_ascii=False) + "\n" for result in chunk)
                output.flush()
                progress.update(len(chunk))


def _input_rows(options: argparse.Namespace) -> Iterable[tuple[int, str]]:
    from ..data.texts import read_texts

    if options.text is None:
        return read_texts(options.file, options.text_column)
    if not all(text.strip() for text in options.text):
        raise InputError("--text is empty. Give a sentence.")
    return enumerate(options.text)


@contextmanager
def _output(path: Path | None, input_file: str | None) -> Iterator[TextIO]:
    """A file gets its name only when it is whole. What UTF-8 cannot hold becomes an escape that JSON reads back."""
    if path is None or str(path) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        yield sys.stdout
        return
    if path.suffix.lower() not in (".jsonl", ".ndjson") or path.is_dir():
        raise InputError(f"--output {path}: the results are JSON Lines. Name a .jsonl file.")
    if input_file not in (None, "-") and path.exists() and path.samefile(str(input_file)):
        raise InputError(f"--output {path} is the input file. Name another.")
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        with unfinished.open("w", encoding="utf-8", errors="backslashreplace") as file:
            yield file
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
