import errno
import tempfile
from functools import partialmethod
from pathlib import Path

import openpyxl
import pytest
from support.outputs import reviews, write_output

from modeling_topic_cfd.outputs import workbook
from modeling_topic_cfd.outputs.keeping import write_whole
from modeling_topic_cfd.training.script.output_folder import OutputFolder

OUTPUTS = [
    *(("detect", f"out.{ending}") for ending in ("csv", "jsonl", "xlsx", "parquet")),
    *(("rates", f"out.{ending}") for ending in ("csv", "jsonl", "xlsx")),
    ("report", "out.html"),
    ("explain", "out.html"),
]


@pytest.fixture
def arguments(checkpoint, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("january.csv").write_text("text\nI wish it had a strap.\nFine.\n")
    write_output(Path("found.jsonl"), reviews(20))
    return {
        "detect": ["detect", "january.csv", "--model", checkpoint, "--engine", "torch", "--output"],
        "rates": ["rates", "found.jsonl", "--output"],
        "report": ["report", "found.jsonl", "--no-wishes", "--output"],
        "explain": ["explain", "I wish it had a strap.", "--model", checkpoint, "--output"],
    }


def kept():
    return {file.name: file.read_bytes() for file in Path().glob("_replaced/**/*") if file.is_file()}


@pytest.mark.parametrize(("name", "output"), OUTPUTS)
def test_a_file_of_someone_else_is_refused(name, output, arguments, refusal):
    Path(output).write_text("text,label\nI wish the room had a kettle.,1\n")
    assert "holds something other than" in refusal(*arguments[name], output)
    assert "kettle" in Path(output).read_text()


@pytest.mark.parametrize(("name", "output"), OUTPUTS)
def test_an_own_output_is_replaced_and_kept_only_if_it_was_changed(name, output, arguments, command):
    command(*arguments[name], output)
    command(*arguments[name], output)
    assert not kept()
    content = Path(output).read_bytes()
    Path(output).write_bytes(edited := content[:4] + b"?" + content[5:] if "parquet" in output else content + b"mine")
    assert "is kept as _replaced" in command(*arguments[name], output).err
    assert kept()[output] == edited != Path(output).read_bytes()


@pytest.mark.parametrize("output", ["out.csv", "out.jsonl", "out.xlsx"])
def test_the_output_of_another_command_is_refused(output, arguments, command, refusal):
    command(*arguments["rates"], output)
    assert "something other than detections" in refusal(*arguments["detect"], output)
    assert "something other than the sentences" in refusal("wishes", "found.jsonl", "--sentences", output)


def test_a_file_that_appears_while_a_command_runs_is_kept(arguments):
    write_whole(Path("january.csv"), "rates")
    assert b"strap" in kept()["january.csv"]


def test_training_keeps_the_files_of_a_folder_that_it_is_new_to(arguments):
    mine = {"README.md": b"My project", "config.json": b"{}", "spans.py": b"pass", "eval_results.json": b"[]"}
    for name, content in mine.items():
        Path(name).write_bytes(content)
    Path("checkpoint-5").mkdir()
    Path("checkpoint-5/model.safetensors").write_text("weights")
    OutputFolder(".").begin({}, resuming=False)
    assert kept() == mine | {"model.safetensors": b"weights"}


@pytest.mark.parametrize("name", ["detect", "rates"])
@pytest.mark.parametrize("refused", [["open"], ["replace", "unlink"]], ids=["from the start", "at the end"])
def test_a_workbook_that_is_open_in_excel_is_named(name, refused, arguments, command, refusal, monkeypatch):
    command(*arguments[name], "out.xlsx")

    def as_on_windows(path, method, *given, **keywords):
        if Path("out.xlsx") in (path, *given) and "rb" not in given:
            raise PermissionError(errno.EACCES, "Permission denied")
        return method(path, *given, **keywords)

    for method in refused:
        monkeypatch.setattr(Path, method, partialmethod(as_on_windows, getattr(Path, method)))
    assert "out.xlsx can't be written: Permission denied. If it is open in" in refusal(*arguments[name], "out.xlsx")
    assert name != "detect" or Path("out.xlsx.summary.json").exists()


def test_a_full_temporary_folder_is_named_and_costs_no_file(arguments, command, refusal, monkeypatch):
    command(*arguments["rates"], "out.xlsx")
    before, make, made = Path("out.xlsx").read_bytes(), tempfile.mkstemp, []

    def filling(*given, **keywords):
        if len(made) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")
        made.append(make(*given, **keywords))
        return made[-1]

    monkeypatch.setattr(tempfile, "mkstemp", filling)
    assert "temporary folder" in refusal(*arguments["rates"], "out.xlsx")
    assert Path("out.xlsx").read_bytes() == before and not any(Path(name).exists() for _, name in made)


@pytest.mark.parametrize("name", ["By " + "😀" * 30, "By \ud83d", "By \ufffe"])
def test_any_column_can_name_a_sheet(name, tmp_path):
    workbook.save_workbook(tmp_path / "a.xlsx", "wishes", [workbook.Sheet(name, [workbook.Field(name)], [[name]])] * 2)
    assert [sheet.title[:2] for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")] == ["By", "By"]
