"""The `topic-cfd` command. Heavy libraries are imported only by the subcommand that runs."""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import __version__
from . import analyze, detect, experiment, explain, export, output_commands, screen, train, wishes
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
    analyze.add_options(commands.add_parser("analyze", help="from reviews to a report and a workbook of wishes"))
    commands.add_parser("train", help="train, evaluate and predict; the same as run_cfd.py")
    detect.add_options(commands.add_parser("detect", help="classify sentences"))
    wishes.add_options(commands.add_parser("wishes", help="rank what is wished for in a detection output"))
    output_commands.add_rates_options(
        commands.add_parser("rates", help="the share of counterfactuals in a detection output")
    )
    output_commands.add_sample_options(
        commands.add_parser("sample", help="draw sentences to label, for corrected rates")
    )
    output_commands.add_report_options(
        commands.add_parser("report", help="an HTML page about a detection output or a training run")
    )
    explain.add_options(commands.add_parser("explain", help="show why a sentence got its label"))
    experiment.add_options(commands.add_parser("experiment", help="compare systems over data sets, encoders and seeds"))
    screen.add_options(commands.add_parser("screen", help="train a screen, which makes a model of your own faster"))
    export.add_options(commands.add_parser("export", help="write or push a checkpoint or a standalone ONNX model"))
    options = parser.parse_args(arguments)
    return run_command(lambda: options.command(options))
