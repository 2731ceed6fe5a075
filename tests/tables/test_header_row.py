import openpyxl
import pytest
from support.bulk import detect, json_lines

from modeling_topic_cfd.errors import InputError
from modeling_topic_cfd.tables.documents import Texts

ROWS = [["Export", "reviews", "2024"], ["text", "x", "y"], [], ["Was", "Wo"], ["Too small", "Bonn"], ["Too big", "Ulm"]]


def save(path):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in ROWS:
            book.active.append(row)
        book.save(path)
    else:
        path.write_text("".join(("," if at < 2 else ";").join(row) + "\n" for at, row in enumerate(ROWS)))
    return path


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.xlsx"])
def test_the_header_is_where_the_user_says(tmp_path, checkpoint, name):
    flags = f"--header-row 4 --text-column Was --output {tmp_path}/found.jsonl"
    assert detect(checkpoint, f"{save(tmp_path / name)} {flags}") == 0
    found = [(row["row"], row["sentence"], row["Wo"]) for row in json_lines(tmp_path / "found.jsonl")]
    assert found == [(0, "Too small", "Bonn"), (1, "Too big", "Ulm")]


def test_with_0_the_first_row_is_data(write):
    texts = Texts.open(write("a.csv", "Comment,Bonn\nToo big,Ulm\n"), "1", header_row=0)
    assert [document.text for document in texts.documents()] == ["Comment", "Too big"]


@pytest.mark.parametrize("row", [3, 99])
def test_a_row_without_names_is_refused(tmp_path, row):
    with pytest.raises(InputError, match=f"--header-row {row}: .* has no names"):
        Texts.open(save(tmp_path / "a.csv"), header_row=row)
