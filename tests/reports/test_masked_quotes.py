import json
import re
from pathlib import Path

import pytest
from support.outputs import detection, write_output
from support.sheets import sheets

SECRETS = ["erika", "example.com", "555", "0143"]
TEXTS = [
    *["I wish you had written to erika@example.com"] * 3,
    "I wish you had called +1 202 555 0143",  # its wanted thing is the last digits alone
    "I wish order 302-5550143 had pockets.",
    "I wish it had pockets, says erika&#64;example.com.",
    "Had you known order 302-5550143, all was well.",  # asks for nothing
]


@pytest.fixture(autouse=True)
def found(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [detection(row, text, True, antecedent=text[:24], consequent=text[-4:]) for row, text in enumerate(TEXTS)]
    write_output(Path("found.jsonl"), rows)


def leaked(text):
    return [secret for secret in SECRETS if secret in text]


def page_content():
    return re.sub(
        r"<(style|script)>.*?</\1>", "", Path("found.html").read_text("utf-8").partition("<body>")[2], flags=re.S
    )


def test_nothing_that_is_made_of_wishes_has_an_address_or_a_number(command):
    printed = command("wishes", "found.jsonl", "--save-groups", "groups.yaml").out
    command("wishes", "found.jsonl", "--output", "wishes.xlsx", "--sentences", "asks.csv")
    book = sheets("wishes.xlsx")
    cells = [cell for rows in book.values() for row in rows for cell in row.values() if isinstance(cell, str)]
    assert not leaked(
        " ".join([printed, *cells, *(Path(name).read_text("utf-8") for name in ("groups.yaml", "asks.csv"))])
    )
    assert "I wish order •••-••••••• had pockets." in cells and "•••" in book["Top wishes"][0]["Wish"]
    assert any("Names and postal addresses in the text are not masked" in cell for cell in cells)


@pytest.mark.parametrize("flags", [[], ["--no-wishes"]])
def test_the_page_is_masked_says_what_is_not_and_marks_the_same_words(flags, command):
    def marks():
        return json.loads(re.search(r'type="application/json">(.*?)</script>', page_content())[1])["listed"]["marks"]

    command("report", "found.jsonl", *flags)
    masked = sorted(marks())
    assert not leaked(page_content()) and "Names and postal addresses in the text are not masked" in page_content()
    command("report", "found.jsonl", *flags, "--no-mask")
    assert leaked(page_content()) and "Nothing in the text is masked" in page_content()
    assert sorted(marks()) == masked
