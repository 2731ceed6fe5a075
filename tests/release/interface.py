"""The flags and signatures of the installed package, as plain data."""

import inspect
import io
import re
from contextlib import redirect_stdout, suppress

import modeling_topic_cfd
from modeling_topic_cfd.cli.main import main

COMMANDS = ("train", "detect", "rates", "sample", "report", "explain", "experiment", "export")


def flags(command):
    """From the usage line, each with its choices."""
    with redirect_stdout(io.StringIO()) as printed, suppress(SystemExit):
        main([command, "--help"])
    usage = printed.getvalue().partition("\n\n")[0]
    return {flag: choices.split(",") for flag, choices in re.findall(r"(--[\w-]+)(?:\s+\{(.*?)\})?", usage)}


def exported(path):
    """What a path such as `Detector.detect` names."""
    found = modeling_topic_cfd
    for name in path.split("."):
        found = getattr(found, name)
    return found


def parameters(member):
    """[name, kind, default] of each. A property has none."""
    if not callable(member):
        return []
    return [
        [name, parameter.kind.name, None if parameter.default is parameter.empty else repr(parameter.default)]
        for name, parameter in inspect.signature(member).parameters.items()
    ]
