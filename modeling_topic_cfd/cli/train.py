"""`topic-cfd train` and run_cfd.py."""

import sys
from collections.abc import Sequence

from .console import run_command


def main(arguments: Sequence[str] | None = None) -> int:
    def train() -> None:
        from ..training.script.run import run
        from ..training.script.run_options import parse_options

        run(parse_options(sys.argv[1:] if arguments is None else arguments))

    return run_command(train)
