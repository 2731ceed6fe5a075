"""What every command does with its output, with log messages and with users' mistakes."""

import io
import logging
import os
import sys
from collections.abc import Callable

from ..errors import InputError, called_from, printable_lines
from .shortages import shortage

USER_ERROR = 2
INTERRUPTED = 130


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable_lines(super().format(record))


def run_command(command: Callable[[], None]) -> int:
    """Run it with the package's messages on standard error, and give the exit status."""
    logger = logging.getLogger("modeling_topic_cfd")
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable())
    # Of several processes, the first speaks for all.
    handler.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with called_from("command line"):
            command()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return INTERRUPTED
    except BaseException as error:  # A panic in a Rust library is no Exception.
        if not (message := shortage(error)) and not isinstance(error, InputError | OSError):
            raise
        print(printable_lines(f"error: {message or error}"), file=sys.stderr)
        return USER_ERROR
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
    return 0


def show(*lines: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(*map(printable_lines, lines), sep="\n")
