"""The `topic-cfd` command. Heavy libraries are imported only by the subcommand that runs."""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn, get_type_hints

from .. import __version__
from . import printing, train
from .console import USER_ERROR, run_command
from .flags import add_flags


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
    commands.add_parser("train", help="Train, evaluate and predict. It is the same as run_cfd.py.")
    for run in printing.COMMANDS:
        kind = get_type_hints(run)["options"]
        summary = kind.__doc__.partition("\n")[0].replace("%", "%%")
        command = commands.add_parser(run.__name__, help=summary, description=kind.__doc__)
        command.set_defaults(command=(run, kind))
        add_flags(command, kind)
    given = vars(parser.parse_args(arguments))
    run, kind = given.pop("command")
    return run_command(lambda: run(kind(**given)))
