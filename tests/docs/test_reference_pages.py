import re

import pytest
from support.tiny import REPOSITORY

import modeling_topic_cfd
from modeling_topic_cfd.cli.main import main


def help_of(capsys, *command):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    return capsys.readouterr().out


def test_the_command_line_page_has_exactly_the_commands_and_their_flags(capsys):
    page = (REPOSITORY / "docs" / "command-line.md").read_text("utf-8")
    _, *parts = re.split(r"^## (.+)$", page, flags=re.MULTILINE)
    documented = {
        command: set(re.findall(r"--[a-z-]+", " ".join(re.findall(r"^\| (`.+?) \|", section, re.MULTILINE))))
        for command, section in zip(parts[::2], parts[1::2], strict=True)
    }
    # The options of `train` have a page of their own.
    commands = set(re.findall(r"^    (\w+)", help_of(capsys), re.MULTILINE)) - {"train"}
    assert documented == {
        command: set(re.findall(r"(?:^  |(?<=screen, ))(--[a-z-]+)", help_of(capsys, command), re.MULTILINE))
        for command in commands
    }


def test_the_api_page_has_exactly_the_exported_names():
    page = (REPOSITORY / "docs" / "api.md").read_text("utf-8")
    assert set(re.findall(r"^::: modeling_topic_cfd\.(\w+)$", page, re.MULTILINE)) == set(modeling_topic_cfd.__all__)
