"""Every flag and signature of every release is still there. A release's folder says how it was pinned."""

import json
import sys
from pathlib import Path

import pytest
from release.interface import exported, flags, parameters
from support.processes import run

HERE = Path(__file__).parent
PINNED = [
    pytest.param(name, value, id=f"{file.parent.name}-{name}")
    for file in sorted(HERE.glob("*/interface.json"))
    for name, value in json.loads(file.read_text()).items()
]


@pytest.mark.parametrize(("command", "then"), [each for each in PINNED if isinstance(each.values[1], dict)])
def test_every_flag_and_choice_is_still_there(command, then):
    now = flags(command)
    assert then.keys() <= now.keys()
    for flag, choices in then.items():
        assert now[flag] == [""] or set(choices) <= set(now[flag]), flag


@pytest.mark.parametrize(("path", "then"), [each for each in PINNED if isinstance(each.values[1], list)])
def test_every_call_still_fits_its_signature(path, then):
    now = parameters(exported(path))
    # A required parameter may have gained a default.
    was_required = {name for name, _, default in then if default is None}
    now = [[name, kind, None if name in was_required else default] for name, kind, default in now]
    assert [parameter for parameter in then if parameter not in now] == []
    positional = [parameter for parameter in then if parameter[1] == "POSITIONAL_OR_KEYWORD"]
    assert now[: len(positional)] == positional
    required = [parameter for parameter in now if parameter[2] is None and not parameter[1].startswith("VAR_")]
    assert [parameter for parameter in required if parameter not in then] == []


def test_the_package_runs_as_a_module():
    done = run([sys.executable, "-m", "modeling_topic_cfd", "--version"], cwd=HERE.parents[1])
    assert done.stdout.startswith("topic-cfd ")
