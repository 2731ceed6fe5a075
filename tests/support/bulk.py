"""Running `topic-cfd detect` in the test's own process, and reading what it wrote."""

import json
from pathlib import Path

from modeling_topic_cfd.cli.main import main
from support.tiny import corpus


def detect(model, flags):
    return main(["detect", "--model", str(model), "--engine", "torch", *flags.split()])


def write_reviews(rows):
    """Two sentences in each review. Row 3 is empty and row 5 unreadable."""
    sentences = corpus(2 * rows)["text"]
    lines = [f'{row},"{sentences[2 * row]}! {sentences[2 * row + 1]}"' for row in range(rows)]
    lines[3], lines[5] = "3,", "5,one,too many"
    Path("reviews.csv").write_text("\n".join(["id,review", *lines, ""]))


def json_lines(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def summary_of(name):
    return json.loads(Path(f"{name}.summary.json").read_text("utf-8"))
