import json

import pytest
from reporting.outputs import reviews, write_output

from modeling_topic_cfd.cli.main import main


@pytest.fixture
def found(tmp_path):
    return write_output(tmp_path / "found.jsonl", reviews())


@pytest.fixture
def command(capsys):
    """Run topic-cfd, which must succeed, and give what it printed."""

    def run(*arguments):
        status, printed = main(list(map(str, arguments))), capsys.readouterr()
        assert status == 0, printed.err
        return printed

    return run


@pytest.fixture
def refusal(capsys):
    """Run topic-cfd, which must refuse in a line or two, and give the message."""

    def run(*arguments):
        assert main(list(map(str, arguments))) == 2
        message = capsys.readouterr().err.partition("error: ")[2]
        assert 1 <= len(message.splitlines()) <= 2
        return message

    return run


@pytest.fixture
def rates(command, tmp_path):
    """Run `topic-cfd rates`, and give its rows by (unit, group)."""

    def run(*arguments):
        command("rates", *arguments, "--output", tmp_path / "rates.jsonl")
        rows = map(json.loads, (tmp_path / "rates.jsonl").read_text("utf-8").splitlines())
        return {(row["unit"], row["group"]): row for row in rows}

    return run
