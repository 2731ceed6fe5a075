"""Where the page and the workbook say that a review is."""

import pandas as pd
from support.sheets import sheets

WISH = "I wish it had pockets."


def test_each_review_has_its_file_its_id_and_the_row_that_a_spreadsheet_shows(write, command, checkpoint, tmp_path):
    titled = write("a.csv", f'Export,\n,\nid,"the\nreview"\na1,"Fine.\nReally."\n,\na2,Nice. {WISH}\n')
    pd.DataFrame({"id": ["b1", "b2"], "the\nreview": ["Fine.", WISH]}).to_excel(
        tmp_path / "b.xlsx", index=False, startrow=5
    )
    flags = ["--model", checkpoint, "--engine", "torch", "--show", "the review", "--output", tmp_path / "out"]
    command("analyze", titled, tmp_path / "b.xlsx", *flags)
    rows = sheets(tmp_path / "out" / "wishes.xlsx")["Sentences"]
    assert [(row["File"], row["Row"], row["id"], row["Whole review"]) for row in rows] == [
        ("a.csv", 6, "a2", f"Nice. {WISH}"),
        ("b.xlsx", 8, "b2", WISH),
    ]

    for name in ("a.csv", "b.xlsx"):
        command("detect", tmp_path / name, *flags[:4], "--output", tmp_path / f"{name}.jsonl")
    command("wishes", tmp_path / "a.csv.jsonl", tmp_path / "b.xlsx.jsonl", "--output", tmp_path / "both.xlsx")
    assert [(row["File"], row["Row"]) for row in sheets(tmp_path / "both.xlsx")["Sentences"]] == [
        ("a.csv", 6),
        ("b.xlsx", 8),
    ]
