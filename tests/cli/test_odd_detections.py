import pytest
from support.outputs import detection, reviews, write_output


@pytest.mark.parametrize("name", ["found.jsonl", "found.csv"])
@pytest.mark.parametrize("action", ["wishes", "rates", "report", "sample"])
def test_an_emptied_output_is_refused(tmp_path, refusal, name, action):
    found = write_output(tmp_path / name, reviews(4))
    found.write_text(found.read_text().partition("\n")[0] if name.endswith(".csv") else "")
    assert "is empty, but detection wrote 12 rows" in refusal(action, found)


def test_escape_codes_in_names_never_reach_the_terminal(tmp_path, command, refusal):
    rows = [detection(row, "Fine.", row % 2, **{"shop\x1b[1m": f"\x9b{row % 2}", "id": row}) for row in range(9)]
    found = write_output(tmp_path / "found\x1b[2J.jsonl", rows)
    printed = "".join(command("rates", found, "--by", "shop_1m", "--cluster", "shop_1m"))
    printed += command("report", found, "--no-wishes").err + refusal("rates", found, "--by", "none")
    assert "resample by shop\ufffd[1m" in printed and not {"\x1b", "\x9b"} & set(printed)
