"""Telling when memory or a disk has run out, which each library reports with an error of its own."""

import errno
import os
import re

from ..errors import InputError

_NO_MEMORY = re.compile(
    r"out of memory|(cannot|can't|failed to|unable to) allocate|bad.alloc|failed to map segment"
    r"|can't start new thread|pthread_create failed|ThreadPoolBuildError",
    re.IGNORECASE,
)
_NO_ROOM = (os.strerror(errno.ENOSPC), "Disk quota exceeded")


def shortage(error: BaseException | None) -> str | None:
    """A message for the user, if this error or one that led to it is a shortage."""
    is_explained = isinstance(error, InputError)  # and names the file, if a disk is full
    while error is not None:
        words = "" if isinstance(error, InputError) else str(error)  # ours may quote a user's text
        if isinstance(error, MemoryError) or _NO_MEMORY.search(words):
            return (
                f"{'GPU memory' if 'CUDA' in words else 'Memory'} ran out. "
                "Close other programs, allow this one more, or take a smaller input, model or batch."
            )
        if not is_explained and any(one in words for one in _NO_ROOM):
            return _no_room(error)
        error = error.__cause__ or error.__context__
    return None


def _no_room(error: BaseException) -> str:
    if file := getattr(error, "filename", None):
        return f"The disk of {file} is full. Make room, and run the command again."
    return (
        "A disk is full: that of the output, of the cache (HF_HOME), or of the temporary folder (TMPDIR). "
        "Make room, and run the command again."
    )
