"""Errors that the user can fix."""


class InputError(ValueError):
    """A file, option or text that cannot be used. The message names the cause and the fix.

    The command line prints it without a traceback and exits with status 2.
    """


def first_line(error: BaseException) -> str:
    """The gist of a library's error."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:300].rstrip(".")
