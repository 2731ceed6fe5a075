"""The `topic-cfd` command. Heavy libraries are imported only by the subcommand that runs."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from .. import __version__
from . import detect, train
from .console import USER_ERROR, run_command


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(USER_ERROR, f"error: {message}. `{self.prog} --help` lists the options.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if arguments[:1] == ["train"]:
        return train.main(arguments[1:])
    parser = _Parser(prog="topic-cfd", description="Find counterfactual statements in text.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    commands.add_parser("train", help="train, evaluate and predict; the same as run_cfd.py")
    detect.add_options(commands.add_parser("detect", help="classify sentences"))
    export = commands.add_parser("export", help="write a standalone ONNX model")
    export.add_argument("--model", required=True, help="a trained model's folder or Hub name")
    export.add_argument("--output", required=True, type=Path, help="a new or empty folder")
    export.set_defaults(command=_export)
    options = parser.parse_args(arguments)
    return run_command(lambda: options.command(options))


def _export(options: argparse.Namespace) -> None:
    from ..inference.standalone import export_standalone

    export_standalone(options.model, options.output)
    print(f"Wrote the ONNX model, its tokenizer and its settings to {options.output}.", file=sys.stderr)
