"""The flags and signatures of the installed package, as plain data."""

import inspect
import io
import json
import re
from contextlib import redirect_stdout, suppress
from dataclasses import fields

from transformers import TrainingArguments

import modeling_topic_cfd
from modeling_topic_cfd.cli.main import main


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


def pin(folder, commands, paths, leaving_out=()):
    """Writes interface.json, without the flags that are Transformers' own, and the (path, parameter) `leaving_out`."""
    inherited = {f"--{no}{entry.name}" for entry in fields(TrainingArguments) for no in ("", "no_")}
    found = {name: {flag: one for flag, one in flags(name).items() if flag not in inherited} for name in commands}
    found |= {path: [one for one in parameters(exported(path)) if (path, one[0]) not in leaving_out] for path in paths}
    lines = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in found.items())
    (folder / "interface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
