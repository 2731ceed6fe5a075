"""The package as users get it. Its dependencies come from this environment, so nothing is downloaded."""

import json
import shutil
import sys

import pytest
from support.processes import run
from support.tiny import REPOSITORY, corpus

PIP = [sys.executable, "-m", "pip", "--quiet", "--no-cache-dir"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    shutil.copytree(REPOSITORY / "modeling_topic_cfd", folder / "modeling_topic_cfd")
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", "run_cfd.py", ".gitignore"):
        shutil.copy(REPOSITORY / name, folder)
    return folder


def as_wheel(source):
    run([*PIP, "wheel", *OFFLINE, "--wheel-dir", source.parent, source])
    return next(source.parent.glob("*.whl"))


def as_git_url(source):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Snapshot"]):
        run(["git", *command], cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, as_git_url])
def test_an_install_trains_and_predicts_outside_the_checkout(package, source, encoder, tmp_path):
    site = tmp_path / "site"
    run([*PIP, "install", *OFFLINE, "--target", site, package(source)])
    shutil.rmtree(source)
    corpus(24).remove_columns("subject").to_csv(tmp_path / "data.csv")
    outside = {"cwd": tmp_path, "PYTHONPATH": str(site)}
    located = run([sys.executable, "-c", "import modeling_topic_cfd as m; print(m.__file__)"], **outside)
    assert located.stdout.startswith(str(site))
    package_folder = REPOSITORY / "modeling_topic_cfd"
    files = [file for file in package_folder.rglob("*.*") if file.suffix != ".pyc"]
    assert [file for file in files if not (site / file.relative_to(REPOSITORY)).exists()] == []

    start = [site / "bin" / "topic-cfd", "train"] if package is as_wheel else [sys.executable, "-m", "run_cfd"]
    flags = (
        "--train_file data.csv --test_file data.csv --do_train --do_predict --topic_pretrain_steps 5 --output_dir out"
    )
    run([*start, "--model_name_or_path", encoder, *flags.split()], **outside)

    predictions = (tmp_path / "out" / "predictions.jsonl").read_text().splitlines()
    assert [json.loads(line)["text"] for line in predictions] == list(corpus(24)["text"])
    assert "## Topics" in (tmp_path / "out" / "README.md").read_text()
