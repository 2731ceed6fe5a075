"""A Python function's signature, docstring and checks, made from a class of options."""

import inspect
import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from attrs import fields_dict
from pydantic import TypeAdapter, ValidationError

from .errors import InputError, called_from, first_line, with_keywords

Given = ParamSpec("Given")
Options = TypeVar("Options")
Result = TypeVar("Result")


def takes(kind: Callable[Given, Options]) -> Callable[[Callable[[Options], Result]], Callable[Given, Result]]:
    """Callers give the fields of `kind`, which editors and `help()` show, and the function gets them as one object."""
    options = fields_dict(kind)  # type: ignore[arg-type]
    parameters = inspect.signature(kind).parameters.values()
    signature = inspect.Signature(
        [one for one in parameters if options[one.name].metadata.get("only") != "command line"]
    )

    def decorate(function: Callable[[Options], Result]) -> Callable[Given, Result]:
        @wraps(function)
        @called_from("Python")
        def call(*arguments: Any, **keywords: Any) -> Any:
            for name in keywords.keys() - signature.parameters.keys():
                meant = ", ".join(get_close_matches(name, signature.parameters, 1) or signature.parameters)
                raise InputError(f"{function.__name__}() has no option `{name}`. It takes: {meant}.")
            given = signature.bind(*arguments, **keywords).arguments
            return function(kind(**{name: _checked(options[name], value) for name, value in given.items()}))  # type: ignore[call-arg]

        described = "".join(f"    {name}: {options[name].metadata['help']}\n" for name in signature.parameters)
        returns = " ".join(str(function.__doc__).split())
        call.__doc__ = f"{inspect.getdoc(kind)}\n\nArgs:\n{with_keywords(described)}\nReturns:\n    {returns}"
        returned = inspect.signature(function).return_annotation
        call.__signature__ = signature.replace(return_annotation=returned)  # type: ignore[attr-defined]
        return call

    return decorate


def _checked(option: Any, value: Any) -> Any:
    convert: Any = option.converter or TypeAdapter(option.type).validate_python
    try:
        return convert(value)
    except (TypeError, ValidationError) as error:
        reason = re.sub("^Input|'", "", error.errors()[0]["msg"]) if isinstance(error, ValidationError) else None
        raise InputError(
            f"`{option.name}` is {value!r:.60}: {f'it{reason}' if reason else first_line(error)}."
        ) from None
