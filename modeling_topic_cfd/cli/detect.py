"""`topic-cfd detect`."""

import argparse
import logging
from pathlib import Path

from ..errors import counted
from .console import MODEL_HELP

logger = logging.getLogger(__name__)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Split documents into sentences and classify each. "
        "A run with --output that was interrupted carries on when the same command is run again."
    )
    reading = parser.add_argument_group("input")
    source = reading.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "file",
        nargs="*",
        default=[],
        help="CSV, TSV, JSON, JSON Lines, Parquet, Excel or text; several, a pattern or a folder; - for standard input",
    )
    source.add_argument("--text", action="append", help="a text to classify; may be repeated")
    add_reading_options(reading)
    reading.add_argument("--no-split", dest="split", action="store_false", help="take each text as one sentence")

    writing = parser.add_argument_group("output")
    writing.add_argument(
        "--output",
        type=_output,
        metavar="FILE",
        help="a .jsonl, .csv, .parquet or .xlsx file (default: standard output)",
    )
    writing.add_argument(
        "--format",
        choices=("jsonl", "csv", "parquet", "table"),
        help="for standard output (default: table in a terminal, otherwise jsonl)",
    )
    writing.add_argument(
        "--keep-columns", metavar="A,B", help="the input's columns to carry over, or none (default: all but the text)"
    )
    writing.add_argument(
        "--only-counterfactuals", action="store_true", help="write no other sentences; rates need them, though"
    )
    writing.add_argument("--bom", action="store_true", help="start CSV with the mark that tells Excel it is UTF-8")
    writing.add_argument("--restart", action="store_true", help="discard an unfinished run of this --output")
    add_model_options(parser)
    parser.set_defaults(command=detect)


def add_input_files(parser: argparse.ArgumentParser) -> None:
    """For a command that reads only files."""
    reading = parser.add_argument_group("input")
    reading.add_argument("file", nargs="+", help="Excel, CSV, JSON, Parquet or text; several, a pattern or a folder")
    add_reading_options(reading)


def add_reading_options(reading: argparse._ArgumentGroup) -> None:
    reading.add_argument(
        "--text-column",
        metavar="NAME",
        help="the column with the text, or several as title,body (default: the obvious one)",
    )
    reading.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, or all (default: the one with the texts)")
    reading.add_argument("--encoding", metavar="NAME", help="of a text file, such as cp1252 (default: detected)")
    reading.add_argument("--language", metavar="CODE", help="of all the texts, such as de (default: detected for each)")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    model = parser.add_argument_group("model")
    model.add_argument("--model", help=MODEL_HELP)
    add_engine_options(model)
    model.add_argument(
        "--screen",
        action=argparse.BooleanOptionalAction,
        help="rule out most sentences with a tiny network first (default: with --engine auto, if the model has one)",
    )
    model.add_argument("--threshold", type=float, metavar="P", help="label a sentence class 1 from this probability on")
    model.add_argument("--class-prior", metavar="P", help="the share of class 1 to expect, or uniform")


def add_engine_options(model: argparse._ArgumentGroup) -> None:
    model.add_argument("--engine", default="auto", help="auto (default), torch, onnx or int8")
    model.add_argument("--device", help="for the torch engine, such as cpu or cuda:1")


def detect(options: argparse.Namespace) -> None:
    from ..inference.bulk.job import BulkOptions, detect_in_bulk

    summary = detect_in_bulk(BulkOptions(**{name: value for name, value in vars(options).items() if name != "command"}))
    if summary and options.output:
        logger.info(f"{summary.findings} Wrote {counted(summary.rows_written, 'row')} to {options.output}.")


def _output(name: str) -> Path | None:
    return None if name == "-" else Path(name).expanduser()
