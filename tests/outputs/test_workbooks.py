from datetime import datetime

import openpyxl
import pytest
from support.outputs import label_truly, write_csv
from support.sheets import sheets
from support.wishes import write_finds, write_shop

from modeling_topic_cfd.columns.cell_types import typed
from modeling_topic_cfd.commands import detect as job
from modeling_topic_cfd.detections.detections import Detections
from modeling_topic_cfd.outputs import workbook
from modeling_topic_cfd.outputs.workbook import Field, Sheet, save_workbook

TEXTS = ["=1+1", "'quoted'", "-5 stars", "@kettle", "{=A1}", "<r><t>a</t></r>", "http://example.org", "12", "充電器😀"]


@pytest.fixture
def detect(command, checkpoint, tmp_path):
    """Of a CSV file, in which every cell is text."""
    rows = [
        {"review": text, "code": f"00{row}", "stars": row - 1, "date": f"2025-03-1{row}", "note": text}
        for row, text in enumerate([*TEXTS, "i wish the kettle had a spoon and a whisk"])
    ]
    write_csv(tmp_path / "reviews.csv", rows)

    def run(name, *flags, run=command):
        model = ["--model", checkpoint, "--engine", "torch"]
        return run("detect", tmp_path / "reviews.csv", *model, "--no-split", "--output", tmp_path / name, *flags)

    return run


def test_detections_have_the_sentence_first_real_values_and_no_formula(detect, tmp_path):
    detect("found.xlsx")
    rows = sheets(tmp_path / "found.xlsx")["Sentences"][:-1]
    assert list(rows[0])[:4] == ["sentence", "label", "probability", "code"]
    assert [row["sentence"] for row in rows] == [row["note"] for row in rows] == TEXTS
    assert (rows[0]["code"], rows[0]["stars"], rows[0]["date"]) == ("000", -1, datetime(2025, 3, 10))
    sheet = openpyxl.load_workbook(tmp_path / "found.xlsx").active
    assert {cell.data_type for cell in sheet["A"]} == {"s"} and not any(cell.hyperlink for cell in sheet["A"])
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:L11")
    assert sheet.column_dimensions["A"].width > 40


def test_a_workbook_of_detections_is_read_back_whole(detect, rates, tmp_path):
    detect("found.xlsx")
    detect("found.jsonl")
    flags = ["--by", "stars", "--by", "date:day", "--by", "note"]
    assert rates(tmp_path / "found.xlsx", *flags) == rates(tmp_path / "found.jsonl", *flags)
    assert list(map(Detections(tmp_path / "found.xlsx").sentence, range(len(TEXTS)))) == TEXTS


def test_too_many_sentences_are_refused_before_the_model_is_opened(detect, refusal, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 9)
    monkeypatch.setattr(job.Detector, "__init__", None)
    assert "more than the 9 sentences that an Excel sheet holds" in detect("found.xlsx", run=refusal)


def test_rows_that_could_not_be_counted_beforehand_go_on_in_more_sheets(detect, monkeypatch, tmp_path):
    monkeypatch.setattr(workbook, "MOST_ROWS", 4)
    assert "go on in the sheet" in detect("found.xlsx", "--only-counterfactuals", "--threshold", 1e-9).err
    lengths = {name: len(rows) for name, rows in sheets(tmp_path / "found.xlsx").items()}
    assert lengths == {"Sentences": 4, "Sentences 2": 4, "Sentences 3": 2}


def test_a_text_too_long_for_a_cell_is_cut_with_a_warning(tmp_path, caplog):
    workbook.save_workbook(tmp_path / "a.xlsx", "", [workbook.Sheet("a/b:c", [workbook.Field("t")], [["😀" * 20_000]])])
    assert (
        sheets(tmp_path / "a.xlsx") == {"a b c": [{"t": "😀" * 16_383}]} and "only the start of 1 text" in caplog.text
    )


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "", "-2.5", 7], [1, None, -2.5, 7]),
        (["19.90", "5.25"], [19.9, 5.25]),
        (["31-Jul-18", "March 5, 2024"], [datetime(2018, 7, 31), datetime(2024, 3, 5)]),
        (["31-Jul-18", "12 Pack 24"], ["31-Jul-18", "12 Pack 24"]),
        (["2025-01-02", "2025-01-02T03:04:05+09:00"], [datetime(2025, 1, 2), datetime(2025, 1, 2, 3, 4, 5)]),
        *(([other, "1.9"], None) for other in ("007", "+49", "1e5", "１２", "1234567890123456", "2025-01-02")),
        (["2025-02-30"], None),
        (["1850-01-01"], None),
    ],
)
def test_a_column_becomes_numbers_or_dates_only_if_nothing_is_lost(cells, values):
    assert typed("price", cells) == (values or cells)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, ["1.10", "1.20"]) for name in ("version", "fw", "Kapitel")),
        *((name, ["2.0", "2.1", "3"]) for name in ("appVersion", "Build", "バージョン")),
        ("reviewCreatedVersion", ["2024-03-21"]),
        ("order_id", ["3025550143", "7"]),
        ("barcode scanned", ["4006381333931"]),
    ],
)
def test_versions_and_long_ids_stay_text(name, cells):
    assert typed(name, cells) == cells


def test_an_id_that_pandas_would_round_becomes_text_and_a_unix_time_does_not():
    assert typed("tweet", [2**60 + 1, None, 5]) == [str(2**60 + 1), None, "5"]
    assert typed("created_at", ["1711015200000"]) == [1711015200000]


def test_a_sample_is_labelled_in_its_workbook_and_corrects_the_rates(command, rates, refusal, found, tmp_path):
    for name in ("sample.xlsx", "sample.csv"):
        command("sample", found, "--size", 100, "--output", tmp_path / name)
    label_truly(tmp_path / "sample.csv")
    book = openpyxl.load_workbook(tmp_path / "sample.xlsx")
    for text, label, *_ in book.active.iter_rows(min_row=2):
        label.value = int("wish" in text.value)
    book.save(tmp_path / "sample.xlsx")
    expected = rates(found, "--sample", tmp_path / "sample.csv")
    assert rates(found, "--sample", tmp_path / "sample.xlsx") == expected
    assert "something other than rates" in refusal("rates", found, "--output", tmp_path / "sample.xlsx")

    for _ in range(2):  # earlier rates may be replaced
        command("rates", found, "--sample", tmp_path / "sample.xlsx", "--output", tmp_path / "rates.xlsx")
    written = sheets(tmp_path / "rates.xlsx")
    assert written["Results"][0]["corrected"] == pytest.approx(expected["sentence", "all"]["corrected"])
    assert "versus" not in written["Results"][0] and written["Notes"]


@pytest.mark.filterwarnings("ignore:.*extension is not supported")  # openpyxl, about the bars in cells
def test_the_workbook_of_wishes_has_rankings_trends_sentences_and_terms(command, sentence_encoder, tmp_path):
    flags = ["--by", "Class Name", "--by", "Date:month", "--encoder", sentence_encoder]
    command("wishes", write_shop(tmp_path / "found.jsonl"), *flags, "--output", tmp_path / "wishes.xlsx")
    book = sheets(tmp_path / "wishes.xlsx")
    assert list(book) == ["Top wishes", "By Class Name", "Compared", "Trends", "Buyers’ regrets", "Sentences", "About"]
    assert [(row["Reviews"], row["Share of reviews"], row["Stands out"]) for row in book["Top wishes"]] == [
        (72, pytest.approx(72 / 900), None),
        (30, pytest.approx(30 / 900), "More common in Dresses"),
        (24, pytest.approx(24 / 900), "Rising since May 2025"),
    ]
    assert [row["Reviews"] for row in book["By Class Name"] if row["Class Name"] == "Dresses"] == [30, 24, 8]
    assert list(book["Trends"][2].values())[2:] == [0, 0, 0, 0, 0.08, 0.08, 0, 0, 0, 0, 12, 12]
    assert list(book["Trends"][0])[-1] == "Jun 2025: reviews of 150"
    [chart] = openpyxl.load_workbook(tmp_path / "wishes.xlsx")["Trends"]._charts
    assert [series.val.numRef.f for series in chart.series] == [f"Trends!$C${row}:$H${row}" for row in (2, 3, 4)]
    assert [(row["Apr 2025 to Jun 2025: reviews of 450"], row["Clear change"]) for row in book["Compared"]] == [
        (36, None),
        (15, None),
        (24, "New"),
    ]
    assert len(book["Sentences"]) == 72 + 30 + 24 + 36 and book["Sentences"][0]["Date"] == datetime(2025, 1, 15)
    assert list(book["Sentences"][0]) == [
        "Sentence",
        "Wish",
        "Kind",
        "Class Name",
        "Date",
        "Row",
        "Asked for",
        "Worded as",
    ]
    assert "The detector is that of the first release, whose weights are for non-commercial use only" in str(
        book["About"]
    )


@pytest.mark.parametrize("only_finds", [True, False])
def test_a_ranking_without_wishes_still_gives_a_workbook(only_finds, command, tmp_path):
    documents = [] if only_finds else [None, None]
    found = write_finds(tmp_path / "found.jsonl", documents, only_counterfactuals=only_finds)
    command("wishes", found, "--output", tmp_path / "wishes.xlsx", "--sentences", tmp_path / "sentences.xlsx")
    assert sheets(tmp_path / "wishes.xlsx")["Top wishes"] == sheets(tmp_path / "sentences.xlsx")["Results"] == []


def test_a_date_before_excels_calendar_is_text(tmp_path):
    days = [datetime(1850, 3, 1), datetime(1899, 12, 31, 10), datetime(2024, 3, 1)]
    save_workbook(tmp_path / "a.xlsx", "days", [Sheet("Days", [Field("day")], zip(days))])
    assert [row["day"] for row in sheets(tmp_path / "a.xlsx")["Days"]] == ["1850-03-01", "1899-12-31 10:00:00", days[2]]
