import re
import runpy

import pytest
from support.tiny import REPOSITORY

import modeling_topic_cfd
from modeling_topic_cfd.cli.main import main


def help_of(capsys, *command):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    return capsys.readouterr().out


def flags_in(text):
    return re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE)


def test_the_site_gives_the_command_line_page_every_command_and_its_flags(capsys):
    fill = runpy.run_path(str(REPOSITORY / "docs" / "site_hooks.py"))["on_page_markdown"]
    _, *parts = re.split(r"^## (.+)$", fill((REPOSITORY / "docs" / "command-line.md").read_text("utf-8")), flags=re.M)
    shown = dict(zip(parts[::2], map(flags_in, parts[1::2]), strict=True))
    # The options of `train` are in the guide to training.
    commands = set(re.findall(r"^    (\w+)", help_of(capsys), re.MULTILINE)) - {"train"}
    assert shown == {command: flags_in(help_of(capsys, command)) for command in commands}


def test_the_api_page_has_exactly_the_exported_names():
    page = (REPOSITORY / "docs" / "api.md").read_text("utf-8")
    assert set(re.findall(r"^::: modeling_topic_cfd\.(\w+)$", page, re.MULTILINE)) == set(modeling_topic_cfd.__all__)
