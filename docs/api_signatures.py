"""A Griffe extension. The functions of api.py get their signatures and docstrings when they are imported."""

import inspect
from typing import Any

import griffe


class ApiSignatures(griffe.Extension):
    def on_function_instance(self, *, func: griffe.Function, agent: Any, **_: Any) -> None:
        if func.module.path != "modeling_topic_cfd.api" or func.is_private:
            return
        function = griffe.dynamic_import(func.path)
        func.docstring = griffe.Docstring(function.__doc__, parent=func, parser=agent.docstring_parser)
        func.docstring.parser_options = agent.docstring_options
        func.parameters = griffe.Parameters(*map(_parameter, inspect.signature(function).parameters.values()))


def _parameter(one: inspect.Parameter) -> griffe.Parameter:
    default = None if one.default is one.empty else repr(one.default)
    return griffe.Parameter(one.name, kind=griffe.ParameterKind[one.kind.name.lower()], default=default)
