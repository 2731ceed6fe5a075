"""Errors that the user can fix, and the wording of messages."""

from collections.abc import Iterable
from itertools import islice


class InputError(ValueError):
    """A file, option or text that cannot be used. The message names the cause and the fix.

    The command line prints it without a traceback and exits with status 2.
    """


def first_line(error: BaseException) -> str:
    """The gist of a library's error."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300].rstrip(".")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(values: Iterable[str], most: int = 12, longest: int = 40) -> str:
    """Values quoted for a message, cut short so that it stays a line or two."""
    shown = [
        repr(value if len(value) <= longest else value[: longest - 3] + "...") for value in islice(values, most + 1)
    ]
    return ", ".join(shown[:most] + ["..."] * (len(shown) > most))
