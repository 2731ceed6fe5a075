"""Runs the fenced blocks of the manual on tiny models. CONTRIBUTING.md gives the rules for writers."""

import configparser
import csv
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path
from types import ModuleType
from unittest import mock

import pandas as pd
import pytest
from markdown_it import MarkdownIt
from support.tiny import REPOSITORY

from modeling_topic_cfd import CausalTrainingArguments
from modeling_topic_cfd.experiments import runner
from modeling_topic_cfd.inference import detector, ready

PAGES = [REPOSITORY / "README.md", REPOSITORY / "CONTRIBUTING.md", *sorted((REPOSITORY / "docs").rglob("*.md"))]
ENCODERS = ("sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/xlm-roberta-base")
NOT_RUN = re.compile(r"# Not run by the tests: \w")


def blocks(page):
    return [token for token in MarkdownIt().parse(page.read_text("utf-8")) if token.type == "fence"]


def run_page(page):
    # In a module, as in a notebook, other processes can find the page's functions.
    sys.modules["manual_page"] = module = ModuleType("manual_page")
    variables = vars(module)
    for block in blocks(page):
        language, first_line = block.info.partition(" ")[0], block.map[0] + 1
        try:
            if saved_as := re.search(r'title="(.+)"', block.info):
                Path(saved_as[1]).write_text(block.content, encoding="utf-8")
            elif language == "text" or NOT_RUN.match(block.content):
                continue
            elif language == "python":
                exec(compile("\n" * first_line + block.content, page, "exec"), variables)
            else:
                assert language == "bash", f"A {language!r} block can't be run. CONTRIBUTING.md says how to mark it."
                for line in block.content.replace("\\\n", " ").splitlines():
                    run_command(shlex.split(line, comments=True))
                    label_new_samples()
        except BaseException as error:
            error.add_note(f"In the block at {page}:{first_line}")
            raise


def run_command(words):
    match words:
        case []:
            pass
        case ["topic-cfd", *arguments]:
            run_command(["python", "-m", "modeling_topic_cfd", *arguments])
        case ["accelerate", "launch", *arguments]:
            program = next(index for index, word in enumerate(arguments) if word == "-m" or word.endswith(".py"))
            run_command(["python", *arguments[program:]])
        case ["python", "-m", module, *arguments]:
            run_program(runpy.run_module, module, arguments)
        case ["python", script, *arguments]:
            run_program(runpy.run_path, script, arguments)
        case ["make", target]:
            assert f"\n{target}:" in (REPOSITORY / "Makefile").read_text(), f"There is no target {target}."
        case ["pip", "install", package] if package.startswith("."):
            setup = configparser.ConfigParser()
            setup.read(REPOSITORY / "setup.cfg")
            assert set(re.findall(r"[\w-]+", package)) <= set(setup["options.extras_require"]), "No such extra."
        case _:
            raise AssertionError(f"`{shlex.join(words)}` can't be run. CONTRIBUTING.md says how to mark it.")


def run_program(run, name, arguments):
    with mock.patch.object(sys, "argv", [name, *arguments]):
        try:
            run(name, run_name="__main__")
        except SystemExit as ending:
            assert not ending.code, f"`{shlex.join(sys.argv)}` ended with status {ending.code}."


def label_new_samples():
    """The reader does this in a spreadsheet."""
    for sample in Path().glob("*.sample.csv"):
        with sample.open(encoding="utf-8-sig", newline="") as file:
            rows = [row | {"label": row["label"] or int("wish" in row["text"])} for row in csv.DictReader(file)]
        pd.DataFrame(rows).to_csv(sample, index=False)


@pytest.fixture
def readers_folder(encoder, span_checkpoint, tmp_path, monkeypatch):
    """The files that a page may take for granted. A local folder with an encoder's name wins over the Hub."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(REPOSITORY / "run_cfd.py", ".")
    shutil.copytree(REPOSITORY / "examples", "examples")
    for name, source in {"reviews": "reviews", "train": "train", "test": "validation"}.items():
        shutil.copy(f"examples/data/{source}.csv", f"{name}.csv")
    pd.read_csv("reviews.csv").to_excel("reviews.xlsx", index=False)
    shutil.copytree(span_checkpoint, "my-model")
    for name in ENCODERS:
        shutil.copytree(encoder, name)
    monkeypatch.setattr(ready, "unpacked", lambda name: span_checkpoint)


@pytest.fixture
def shortcuts(monkeypatch):
    """Saves the time of long training, of converting each model to ONNX, and of an experiment's processes."""
    check_arguments, open_engine = CausalTrainingArguments.__post_init__, detector.open_engine

    def train_briefly(arguments):
        arguments.max_steps = arguments.topic_pretrain_steps = 2
        check_arguments(arguments)

    def prefer_torch(model, name, device):
        return open_engine(model, "torch" if name == "auto" else name, device)

    def run_here(command, **_):
        run_command(["python", *command[1:]])
        return mock.Mock(returncode=0)

    monkeypatch.setattr(CausalTrainingArguments, "__post_init__", train_briefly)
    monkeypatch.setattr(detector, "open_engine", prefer_torch)
    monkeypatch.setattr(runner, "subprocess", mock.Mock(run=run_here))


@pytest.mark.usefixtures("readers_folder", "shortcuts")
@pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")
@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page):
    run_page(page)


@pytest.mark.parametrize(
    ("language", "content", "error"),
    [
        ("bash", "topic-cfd detect --no-such-flag", "status 2"),
        ("bash", "topic-cfd rates missing.jsonl", "status 2"),
        ("bash", "make nothing", "no target"),
        ("bash", 'pip install ".[nothing]"', "No such extra"),
        ("bash", "sort reviews.csv", "can't be run"),
        ("bash", "# Not run by the tests:\nsort reviews.csv", "can't be run"),
        ("", "topic-cfd --version", "can't be run"),
        ("python", "from modeling_topic_cfd import Nothing", "cannot import"),
    ],
)
def test_a_broken_or_unmarked_block_fails(language, content, error, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(f"# Page\n\n```{language}\n{content}\n```\n")
    with pytest.raises((AssertionError, ImportError), match=error) as failure:
        run_page(page)
    assert failure.value.__notes__ == [f"In the block at {page}:3"]
