"""The one exception that means "the user can fix this"."""


class InputError(ValueError):
    """A file, option or text that cannot be used. The message names the cause and the fix.

    The command line prints it without a traceback and exits with status 2.
    """
