"""Small made-up files in the shapes of real exports, from the file to the command's output.

Each line of exports/expected.jsonl has a `file`, its `flags`, and what to `expect` of the texts, months or summary.
"""

from pathlib import Path

import pytest
from support.bulk import json_lines, summary_of

EXPORTS = Path(__file__).parent / "exports"
CASES = json_lines(EXPORTS / "expected.jsonl")
# Those that are refused, with the cause. Every other file must be read.
REFUSALS = {"headline.csv": "'Review', 'Description' could each hold the text", "html-table.xls": "is HTML or XML"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: " ".join([case["file"], *case["flags"]]))
def test_an_export_gives_its_value(case, checkpoint, command, refusal, rates, tmp_path):
    found = tmp_path / "found.jsonl"
    detect = ["detect", EXPORTS / case["file"], "--model", checkpoint, "--engine", "torch", "--output", found]
    if case["file"] in REFUSALS:
        assert case["may_refuse"]
        assert REFUSALS[case["file"]] in refusal(*detect)
    elif case["of"] == "texts":
        command(*detect, "--no-split", *case["flags"])
        assert [row["sentence"] for row in json_lines(found)] == case["expect"]
    elif case["of"] == "months":
        command(*detect)
        assert [group for _, group in rates(found, "--unit", "document", *case["flags"])] == ["all", *case["expect"]]
    else:
        command(*detect, *case["flags"])
        assert {name: summary_of(found)[name] for name in case["expect"]} == case["expect"]
