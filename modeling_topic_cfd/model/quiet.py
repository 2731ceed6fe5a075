"""Keeping out of the user's log what says nothing."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from transformers.utils import logging as transformers_logging

_PROBLEMS = ("MISSING", "MISMATCH", "CONVERSION")


@contextmanager
def bars_only_on_terminals() -> Iterator[None]:
    """For the bars of loading and saving weights. Older versions of Transformers have no such hook."""
    set_hook = getattr(transformers_logging, "set_tqdm_hook", lambda hook: None)

    def new_bar(factory: Callable[..., Any], args: tuple[Any, ...], options: dict[str, Any]) -> Any:
        options = {"disable": None, **options}
        return factory(*args, **options) if users_hook is None else users_hook(factory, args, options)

    users_hook = set_hook(new_bar)
    try:
        yield
    finally:
        set_hook(users_hook)


@contextmanager
def unused_weights_unreported() -> Iterator[None]:
    """An encoder's pooler and pretraining head are left out on purpose. A report of anything worse still shows."""

    def matters(record: logging.LogRecord) -> bool:
        message = record.getMessage()
        return "LOAD REPORT" not in message or any(problem in message for problem in _PROBLEMS)

    logger = logging.getLogger("transformers.modeling_utils")
    logger.addFilter(matters)
    try:
        yield
    finally:
        logger.removeFilter(matters)
