import gzip
import json

import pytest
from support.outputs import detection, read_csv, reviews, write_output
from support.processes import python_without


def test_rates_count_sentences_and_documents_by_group(rates, tmp_path):
    marks = {"a": [[1, 1, 0], [0]], "b": [[0, 0], [0, 1], [0]]}
    documents = [(product, labels) for product, listed in marks.items() for labels in listed]
    rows = [
        detection(row, "Text.", found, 10 * place, product=product)
        for row, (product, labels) in enumerate(documents)
        for place, found in enumerate(labels)
    ]
    result = rates(write_output(tmp_path / "found.jsonl", rows), "--by", "Product")
    assert {key: (row["found"], row["total"]) for key, row in result.items()} == {
        **{("sentence", "all"): (3, 9), ("sentence", "a"): (2, 4), ("sentence", "b"): (1, 5)},
        **{("document", "all"): (2, 5), ("document", "a"): (1, 2), ("document", "b"): (1, 3)},
    }
    assert all(row["low"] < row["rate"] == row["found"] / row["total"] < row["high"] for row in result.values())


def test_every_form_of_an_output_gives_the_same_rates(rates, found, tmp_path):
    forms = [write_output(tmp_path / name, reviews()) for name in ("found.csv", "found.parquet")]
    forms.append(write_output(tmp_path / "sorted.csv", sorted(reviews(), key=lambda row: row["probability"])))
    (tmp_path / "powershell.txt").write_text(found.read_text(), "utf-16")
    (tmp_path / "packed.jsonl.gz").write_bytes(gzip.compress(found.read_bytes()))
    expected = rates(found, "--by", "date:month")
    assert {group for _, group in expected} == {"all", "2025-01", "2025-02", "2025-03", "2025-04"}
    for form in [*forms, tmp_path / "powershell.txt", tmp_path / "packed.jsonl.gz"]:
        assert rates(form, "--by", "date:month") == {key: pytest.approx(row) for key, row in expected.items()}


def test_authors_are_resampled_unasked_and_nameless_documents_are_not_one_author(rates, tmp_path):
    authors = [f"u{row // 10}" if row < 100 else None for row in range(150)]
    rows = [detection(row, f"Text {row}.", row < 20, reviewer_id=author) for row, author in enumerate(authors)]
    found = write_output(tmp_path / "found.jsonl", rows)
    by_author, by_document = (rates(found, *flags)["sentence", "all"] for flags in ([], ["--cluster", "document"]))
    assert (by_author["resampled"], by_author["clusters"], by_document["clusters"]) == ("reviewer_id", 60, 150)
    assert by_author["high"] > by_document["high"] + 0.1
    each = rates(found, "--by", "reviewer_id")
    assert (each["sentence", "u3"]["clusters"], each["sentence", "u3"]["small"]) == (10, True)
    assert (each["sentence", "(empty)"]["clusters"], each["sentence", "(empty)"]["small"]) == (50, False)


@pytest.mark.parametrize(
    ("keep", "stated", "reason"),
    [
        (lambda row: row["probability"] >= 0.5, {"only_counterfactuals": True}, "kept only the counterfactuals"),
        (lambda row: row["probability"] >= 0.5, {"summary": False}, "seems to have kept only"),
        (lambda row: row["row"] < 100, {"rows_written": 900}, "300 rows, but detection wrote 900"),
    ],
)
def test_an_incomplete_output_gives_no_rates_but_still_a_report(keep, stated, reason, refusal, command, tmp_path):
    found = write_output(tmp_path / "found.jsonl", list(filter(keep, reviews())), **stated)
    assert reason in refusal("rates", found)
    assert reason in refusal("sample", found)
    assert reason in command("report", found, "--no-wishes").err
    page = (tmp_path / "found.html").read_text("utf-8")
    assert reason in page and "95%" not in page.partition("<body>")[2].partition("What they are about")[0]
    assert "I wish the battery" in page and "sentences in topic 1" in page


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda text: text[:-30], "line 900: not a whole JSON object"),
        (lambda text: text + text, "same row and start"),
        (lambda text: text.replace('"probability"', '"p"'), "line 1 has no 'probability'"),
        (lambda text: text.replace('"probability": 0', '"probability": 7'), "line 1 is not a detection's row"),
        (lambda text: "id,review\n1,Fine so far.\n", "Name the output of `topic-cfd detect`"),
        (lambda text: "", "is empty"),
    ],
)
def test_a_damaged_output_is_refused(change, reason, found, refusal):
    moved = found.with_name("moved.txt")
    moved.write_text(change(found.read_text()))
    assert reason in refusal("rates", moved)


def test_wrong_options_and_summaries_are_refused(found, refusal, tmp_path):
    assert "'product', 'author'" in refusal("rates", found, "--by", "brand")
    assert "day, week, month" in refusal("rates", found, "--by", "date:monthly")
    assert "has no dates" in refusal("rates", found, "--by", "product:month")
    assert "is an input file" in refusal("rates", found, "--output", found)
    assert "does not exist" in refusal("rates", tmp_path / "absent.jsonl")
    assert "Upgrade" in refusal("rates", write_output(found, reviews(5), format_version=2))
    assert "is damaged" in refusal("rates", write_output(found, reviews(5), labels=None))
    assert "knows only 'no', 'yes'" in refusal("rates", write_output(found, reviews(5), labels=["no", "yes"]))


def test_without_a_summary_the_class_of_the_probability_is_counted(rates, tmp_path):
    rows = [detection(row, "Text.", row < 3) | {"label": "angry" if row < 3 else "calm"} for row in range(10)]
    assert rates(write_output(tmp_path / "found.jsonl", rows, summary=False))["sentence", "all"]["found"] == 3


def test_day_and_month_are_never_guessed(rates, refusal, tmp_path):
    def output(*dates):
        return write_output(tmp_path / "found.jsonl", [detection(*row, 0, date=row[1]) for row in enumerate(dates)])

    assert "day or month comes first" in refusal("rates", output("03/04/2024", "05/04/2024"), "--by", "date:month")
    settled = rates(output("03/04/2024", "25/04/2024", "lost"), "--by", "date:month", "--unit", "document")
    assert {group: row["total"] for (_, group), row in settled.items()} == {"all": 3, "2024-04": 2, "(no date)": 1}


def test_group_names_stay_text_in_csv_and_in_a_terminal(command, tmp_path):
    rows = [
        detection(row, "Text.", row == 0, product=name) for row, name in enumerate(["=1+1", "a\x1b[2J\nb", "10", "9"])
    ]
    found = write_output(tmp_path / "found.csv", rows)
    command("rates", found, "--by", "product", "--unit", "document", "--output", tmp_path / "rates.csv")
    assert [row["group"] for row in read_csv(tmp_path / "rates.csv")] == ["all", "9", "10", "'=1+1", "a\x1b[2J\nb"]
    printed = command("rates", found, "--by", "product").out
    assert "product = =1+1" in printed and "25.0%" in printed and "small" in printed and "\x1b" not in printed


def test_the_terminal_table_lines_up_wide_characters_and_shows_markup_as_it_is(command, tmp_path):
    rows = [detection(row, "Text.", row == 0, product=name) for row, name in enumerate(["[/b]:cat:", "電池"])]
    printed = command("rates", write_output(tmp_path / "found.csv", rows), "--by", "product").out.splitlines()
    assert printed[2].startswith("product = [/b]:cat:          1  ")
    assert printed[3].startswith("product = 電池               1  ")


def test_these_commands_run_without_torch(found):
    code = """
        from modeling_topic_cfd.cli.main import main
        print([main([*words.split(), sys.argv[1]]) for words in ("rates", "sample", "report --no-wishes")])
    """
    assert json.loads(python_without(["torch", "transformers", "pandas"], code, found)) == [0, 0, 0]
