import os
import resource
import shutil
import sys
from itertools import count
from pathlib import Path

import pytest
from filelock import FileLock
from support.bulk import detect, json_lines, summary_of, write_reviews
from support.processes import launch_two, run
from support.tiny import REPOSITORY

from modeling_topic_cfd import Detector
from modeling_topic_cfd.tables import documents as chunks

COMMAND = "reviews.csv --output found.jsonl"
SMALL_CHUNKS = """
import sys
from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.tables import documents as chunks
chunks.CHUNK_SIZE = 8
"""


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    """Five chunks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(chunks, "CHUNK_SIZE", 8)
    write_reviews(40)


@pytest.fixture
def classified(monkeypatch):
    """The first row of each chunk that is classified. Ctrl-C is pressed at the rows in `interrupt_at`, once each."""

    class Rows(list):
        interrupt_at = set()  # noqa: RUF012

    rows, original = Rows(), Detector.detect_documents

    def spy(self, documents, *settings):
        if documents[0].row in rows.interrupt_at:
            rows.interrupt_at.remove(documents[0].row)
            raise KeyboardInterrupt
        rows.append(documents[0].row)
        return original(self, documents, *settings)

    monkeypatch.setattr(Detector, "detect_documents", spy)
    return rows


@pytest.fixture
def interrupted(checkpoint, classified):
    classified.interrupt_at.add(18)
    assert detect(checkpoint, COMMAND) == 130
    assert (classified, files()) == ([0, 10], ["found.jsonl.partial", "reviews.csv"])
    classified.clear()


def files():
    return sorted(path.name for path in Path().iterdir())


def assert_as_unbroken(checkpoint, name="found.jsonl", flags=""):
    assert not Path(f"{name}.partial").exists()
    assert detect(checkpoint, f"reviews.csv --output unbroken-{name} {flags}") == 0
    assert Path(name).read_bytes() == Path(f"unbroken-{name}").read_bytes()
    assert summary_of(name) == summary_of(f"unbroken-{name}")


@pytest.mark.parametrize("name", ["found.jsonl", "found.csv", "found.parquet"])
def test_an_interrupted_run_carries_on_and_repeats_no_work(checkpoint, classified, name):
    classified.interrupt_at |= {10, 26}
    for _ in range(2):
        assert detect(checkpoint, f"reviews.csv --output {name} --engine int8") == 130
        assert files() == [f"{name}.partial", "reviews.csv"]
        with Path(f"{name}.partial/rows").open("ab") as rows:
            rows.write(b"half a row" * 1000)
    assert detect(checkpoint, f"reviews.csv --output {name} --engine int8") == 0
    assert classified == [0, 10, 18, 26, 34]
    assert_as_unbroken(checkpoint, name, "--engine int8")


@pytest.mark.parametrize("name", ["found.csv", "found.parquet"])
def test_a_kill_before_or_after_any_step_on_the_disk_does_no_harm(checkpoint, name):
    """The child kills a fork of itself at the first such moment, the second, and so on, and then runs again."""
    Detector(checkpoint, engine="int8")
    write_reviews(14)
    code = f"""{SMALL_CHUNKS}
import itertools, os, signal
import onnxruntime, pyarrow.parquet, modeling_topic_cfd.commands.detect

def doomed(step, moments):
    def wrapper(*arguments, **options):
        next(moments) or os.kill(os.getpid(), signal.SIGKILL)
        step(*arguments, **options)
        next(moments) or os.kill(os.getpid(), signal.SIGKILL)
    return wrapper

for moment in itertools.count():
    command = [*sys.argv[1:], "--output", f"{{moment}}/{name}"]
    if not os.fork():
        moments = itertools.count(moment, -1)
        os.fsync, os.replace = doomed(os.fsync, moments), doomed(os.replace, moments)
        os._exit(main(command))
    if os.wait()[1] == 0:
        break
    if os.path.exists(command[-1]):
        os.link(command[-1], f"{{moment}}/seen")
    assert main(command) == 0
"""
    run([sys.executable, "-c", code, "detect", "reviews.csv", "--model", checkpoint, "--engine", "int8"])
    folders = sorted((path for path in Path().iterdir() if path.is_dir()), key=lambda path: int(path.name))
    *killed, unbroken = folders
    assert len(killed) >= 18
    for folder in killed:
        ours = {"seen", ".topic-cfd", "_replaced"}  # an output whose digest was not saved yet is kept
        assert {path.name for path in folder.iterdir()} - ours == {name, f"{name}.summary.json"}
        assert summary_of(folder / name) == summary_of(unbroken / name)
        for output in {folder / name, *folder.glob("seen")}:
            assert output.read_bytes() == (unbroken / name).read_bytes()


def test_a_full_disk_loses_nothing(checkpoint, classified, capsys):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (8000, limits[1]))
    try:
        status = detect(checkpoint, COMMAND)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, files()) == (2, ["found.jsonl.partial", "reviews.csv"])
    assert "run the same command again" in capsys.readouterr().err.splitlines()[-1]
    assert (detect(checkpoint, COMMAND), classified) == (0, [0, 10, 18, 18, 26, 34])
    assert_as_unbroken(checkpoint)


@pytest.mark.usefixtures("interrupted")
@pytest.mark.parametrize(
    ("flags", "named"),
    [
        ("--threshold 0.3", "--threshold"),
        ("--class-prior 0.3", "--class-prior"),
        ("--no-split", "--no-split"),
        ("--language de", "--language"),
        ("--only-counterfactuals", "--only-counterfactuals"),
        ("--keep-columns none", "set of kept columns"),
        ("--text-column id", "text column"),
        ("--engine onnx", "engine"),
    ],
)
def test_a_changed_option_is_refused_and_the_work_is_kept(checkpoint, classified, capsys, flags, named):
    assert detect(checkpoint, f"{COMMAND} {flags}") == 2
    assert f"a different {named}" in capsys.readouterr().err
    assert (detect(checkpoint, COMMAND), classified) == (0, [18, 26, 34])


@pytest.mark.usefixtures("interrupted")
def test_languages_of_two_identifiers_are_not_mixed(checkpoint, capsys, monkeypatch):
    monkeypatch.setattr("modeling_topic_cfd.commands.detect.IDENTIFIER", "another")
    assert detect(checkpoint, COMMAND) == 2
    assert "a different language identifier" in capsys.readouterr().err


@pytest.mark.usefixtures("interrupted")
def test_a_model_is_known_by_its_contents(checkpoint, classified, capsys):
    copy = Path(shutil.copytree(checkpoint, "copy"))
    weights = bytearray((copy / "model.safetensors").read_bytes())
    weights[-8] ^= 1
    (copy / "model.safetensors").write_bytes(weights)
    assert detect(copy, COMMAND) == 2
    assert "a different model" in capsys.readouterr().err
    shutil.copy(checkpoint / "model.safetensors", copy)
    assert (detect(copy, COMMAND), classified) == (0, [18, 26, 34])


@pytest.mark.usefixtures("interrupted")
@pytest.mark.parametrize(("old", "new"), [("wish", "dish"), ("\n2,", "\n9,")])
def test_a_changed_input_needs_a_restart(checkpoint, capsys, old, new):
    reviews = Path("reviews.csv")
    before = reviews.stat()
    reviews.write_text(reviews.read_text().replace(old, new, 1))
    os.utime(reviews, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert detect(checkpoint, COMMAND) == 2
    assert "a different input" in capsys.readouterr().err
    assert detect(checkpoint, f"{COMMAND} --restart") == 0
    assert_as_unbroken(checkpoint)


@pytest.mark.usefixtures("interrupted")
def test_rows_not_yet_reached_may_be_corrected(checkpoint, classified):
    Path("reviews.csv").write_text(Path("reviews.csv").read_text().replace("\n39,", "\nlast,"))
    assert (detect(checkpoint, COMMAND), classified) == (0, [18, 26, 34])
    assert json_lines("found.jsonl")[-1]["id"] == "last"


def test_an_input_that_changes_during_the_run_gives_no_output(checkpoint, monkeypatch, capsys):
    original, seconds = Detector.detect_documents, count()

    def touching(*arguments):
        os.utime("reviews.csv", (0, next(seconds)))
        return original(*arguments)

    monkeypatch.setattr(Detector, "detect_documents", touching)
    assert (detect(checkpoint, COMMAND), Path("found.jsonl").exists()) == (2, False)
    assert "changed while it was being read" in capsys.readouterr().err


@pytest.mark.usefixtures("interrupted")
@pytest.mark.parametrize(("damaged", "keeps_size"), [("rows", False), ("rows", True), ("progress.json", False)])
def test_damaged_work_is_done_again(checkpoint, classified, damaged, keeps_size):
    size = (path := Path("found.jsonl.partial", damaged)).stat().st_size
    os.truncate(path, 100)
    os.truncate(path, size if keeps_size else 100)
    assert (detect(checkpoint, COMMAND), classified) == (0, [0, 10, 18, 26, 34])
    assert_as_unbroken(checkpoint)


@pytest.mark.usefixtures("interrupted")
def test_two_runs_never_write_one_file(checkpoint, classified, capsys):
    with FileLock("found.jsonl.partial/lock"):
        assert detect(checkpoint, f"{COMMAND} --restart") == 2
    assert "Another run is writing" in capsys.readouterr().err
    assert (detect(checkpoint, COMMAND), classified) == (0, [18, 26, 34])


def test_two_processes_share_the_work_and_finish_what_one_began(checkpoint, classified):
    classified.interrupt_at.add(18)
    assert detect(checkpoint, f"{COMMAND} --engine int8") == 130
    Path("job.py").write_text(f"""import sys; sys.path.insert(0, {str(REPOSITORY)!r})
{SMALL_CHUNKS}
import os
from modeling_topic_cfd import Detector
original = Detector.detect_documents
def spy(self, documents, *settings):
    with open("rank" + os.environ["RANK"], "a") as log:
        print(documents[0].row, file=log)
    return original(self, documents, *settings)
Detector.detect_documents = spy
sys.exit(main())
""")
    launch_two("job.py", "detect", *COMMAND.split(), "--model", checkpoint, "--device", "cpu")  # they keep int8
    assert [Path(f"rank{rank}").read_text().split() for rank in (0, 1)] == [["18", "34"], ["26"]]
    assert_as_unbroken(checkpoint, flags="--engine int8")
