"""Errors that the user can fix, and the wording of messages."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Literal

_CALLER: ContextVar[str | None] = ContextVar("caller", default=None)
# A whole command in backticks, and a user's value in quotes, are matched so that they stay as they are.
_FLAG = re.compile(r"`[^`]*`|(?<!\w)'[^']*'|(?<![^\s(])--(?P<no>no-)?(?P<name>[a-z]+(?:-[a-z]+)*)")
# Besides escape sequences, a terminal obeys the marks that reverse the direction of text.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class InputError(ValueError):
    """A file, option or text that cannot be used. The message names the cause and the fix.

    The command line prints it without a traceback and exits with status 2.
    """

    def __init__(self, message: str) -> None:
        super().__init__(as_called(message))


class CollapseError(InputError):
    """A training run collapsed: its model came to give every sentence the same class. The run's results are saved."""


@contextmanager
def called_from(caller: Literal["command line", "Python"]) -> Iterator[None]:
    """Decides how messages spell options. The outermost caller is the user."""
    token = _CALLER.set(_CALLER.get() or caller)
    try:
        yield
    finally:
        _CALLER.reset(token)


def as_called(message: str) -> str:
    """Messages are written with flags. A caller in Python reads `text_column` for --text-column."""
    return with_keywords(message) if _CALLER.get() == "Python" else message


def with_keywords(text: str) -> str:
    def keyword(flag: re.Match[str]) -> str:
        return f"`{flag['name'].replace('-', '_')}{'=False' if flag['no'] else ''}`" if flag["name"] else flag[0]

    return _FLAG.sub(keyword, text)


def first_line(error: BaseException) -> str:
    """The gist of a library's error."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300].rstrip(".")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(values: Iterable[str], most: int = 12, longest: int = 40) -> str:
    """Values quoted for a message, cut short so that it stays a line or two."""
    shown = [repr(one if len(one) <= longest else one[: longest - 3] + "...") for one in islice(values, most + 1)]
    return ", ".join([*shown[:most], "..."] if len(shown) > most else shown)


def printable_lines(text: str) -> str:
    """A message or a table, which may hold users' names for things."""
    return "\n".join(_CONTROLS.sub("\ufffd", line.replace("\t", " ")) for line in text.split("\n"))


def printable(text: str) -> str:
    """A user's text on one line, without anything that a terminal would obey."""
    return _CONTROLS.sub("\ufffd", re.sub(r"[^\S ]+", " ", text))
