"""A command's flags, made from its class of options."""

import argparse
from typing import Any, Literal, get_args, get_origin

from attrs import NOTHING, Attribute, fields

from ..options import flag_of


def add_flags(parser: argparse.ArgumentParser, kind: Any) -> None:
    """Each goes under the `heading` of the class that defines it. Of those in `one_of`, exactly one must be given."""
    one_of, groups = getattr(kind, "one_of", ()), dict[str, Any]()
    exclusive: Any = parser.add_mutually_exclusive_group(required=True) if one_of else None
    for option in fields(kind):
        if option.metadata.get("only") == "Python":
            parser.set_defaults(**{option.name: None})
            continue
        names, settings = _argument(option)
        owner = next(base for base in kind.__mro__ if option.name in base.__annotations__)
        heading = getattr(owner, "heading", None) if option.inherited else None
        if heading and heading not in groups:
            groups[heading] = parser.add_argument_group(heading)
        if option.name in one_of and settings.get("nargs") == "+":
            settings |= {"nargs": "*", "default": []}
        (exclusive if option.name in one_of else groups.get(heading or "", parser)).add_argument(*names, **settings)


def _argument(option: Attribute) -> tuple[list[str], dict[str, Any]]:
    settings = {name: value for name, value in option.metadata.items() if name not in ("only", "aliases")}
    if "nargs" in settings:
        return [option.name], settings
    settings |= {"dest": option.name, "default": argparse.SUPPRESS}
    kinds = (option.type, *get_args(option.type))
    if bool in kinds:
        del settings["metavar"]
        action = {False: "store_true", True: "store_false", None: argparse.BooleanOptionalAction}[option.default]
        return [flag_of(f"no_{option.name}" if option.default else option.name)], settings | {"action": action}
    if option.default not in (NOTHING, None, (), ""):
        settings["help"] += f" Default: {option.default}."
    if settings.get("action") == "append":
        settings["help"] += " It may be repeated."
    settings["choices"] = next((get_args(kind) for kind in kinds if get_origin(kind) is Literal), None)
    settings["type"] = next((kind for kind in (str, int, float) if kind in kinds), str)
    return [flag_of(option.name), *option.metadata.get("aliases", ())], settings
