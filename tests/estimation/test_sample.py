import openpyxl
import pytest
from support.outputs import detection, label_truly, read_csv, reviews, write_csv, write_output

from modeling_topic_cfd.data.corpus import load_corpus
from modeling_topic_cfd.data.options import DataArguments


@pytest.fixture
def sample(command, found):
    command("sample", found, "--size", 200)
    path = found.with_name("found.sample.csv")
    label_truly(path)
    return path


def test_the_corrected_rate_is_the_weighted_share_of_the_labels(rates, found, sample):
    rows, overall = read_csv(sample), rates(found, "--sample", sample)["sentence", "all"]
    assert sum(float(row["weight"]) for row in rows) == pytest.approx(900, abs=0.1)
    weighted = sum(float(row["weight"]) * int(row["label"]) for row in rows) / 900
    assert (overall["corrected"], overall["labelled"]) == (pytest.approx(weighted, abs=1e-4), 200)
    truth = sum("wish" in row["sentence"] for row in reviews()) / 900
    assert overall["corrected_low"] < truth < overall["corrected_high"]


def test_each_language_is_corrected_for_its_own_errors(command, rates, tmp_path):
    found, sample = write_output(tmp_path / "found.jsonl", reviews(1500)), tmp_path / "sample.csv"
    command("sample", found, "--by", "language", "--size", 800, "--output", sample)
    label_truly(sample)
    result = rates(found, "--sample", sample, "--by", "language", "--by", "id", "--unit", "sentence")
    for row in (result["sentence", "de"], result["sentence", "en"]):
        assert (row["correction"], row["labelled"]) == ("own", 400)
        assert row["corrected_low"] < 0.1 < row["corrected_high"] < 0.2
    assert result["sentence", "de"]["low"] > 0.2
    assert "pooled" in {row["correction"] for row in result.values() if row["by"] == "id"}


def test_a_rare_language_never_borrows_error_rates(command, rates, tmp_path):
    rare = {"language": range(3), "country": range(3), "shop": range(3, 6)}
    rows = [row | {name: "ja" if row["row"] in rare[name] else "en" for name in rare} for row in reviews()]
    found, sample = write_output(tmp_path / "found.jsonl", rows), tmp_path / "found.sample.csv"
    command("sample", found, "--size", 200)
    label_truly(sample)
    groups = [rates(found, "--sample", sample, "--by", name)["sentence", "ja"] for name in rare]
    outcomes = [(row["correction"], row["corrected"] is None) for row in groups]
    assert outcomes == [("none", True), ("none", True), ("pooled", False)]


def test_a_group_that_was_sampled_apart_keeps_its_own_errors_with_few_labels(command, rates, tmp_path):
    rows = [row | {"shop": row["language"]} for row in reviews()]
    found, sample = write_output(tmp_path / "found.jsonl", rows), tmp_path / "found.sample.csv"
    command("sample", found, "--by", "shop", "--size", 100)
    label_truly(sample)
    sample.write_bytes(b"".join(sample.read_bytes().splitlines(keepends=True)[:81]))
    assert rates(found, "--sample", sample, "--by", "shop")["sentence", "de"]["correction"] == "own"


def test_documents_are_corrected_from_a_sample_of_whole_documents(command, rates, refusal, found, sample, tmp_path):
    assert "--unit document" in refusal("rates", found, "--sample", sample, "--unit", "document")
    whole = tmp_path / "documents.csv"
    command("sample", found, "--unit", "document", "--size", 1000, "--output", whole)
    rows = label_truly(whole)
    result = rates(found, "--sample", sample, "--sample", whole)
    truth = len({row["row"] for row in reviews() if "wish" in row["sentence"]}) / 300
    assert result["document", "all"]["corrected"] == pytest.approx(truth)
    assert result["sentence", "all"]["labelled"] == 200
    write_csv(whole, [rows[0] | {"label": ""}, *rows[1:]])
    assert "labelled in part" in refusal("rates", found, "--sample", whole)


def test_a_sample_survives_a_spreadsheet(rates, found, sample, tmp_path):
    expected, rows = rates(found, "--sample", sample), sorted(read_csv(sample), key=lambda row: row["text"])
    german = [
        row | {"label": ["FALSCH", "WAHR"][int(row["label"])], "weight": "4,5", "row": f"{row['row']},00", "Notiz": "ä"}
        for row in rows
    ]
    write_csv(sample, german, "cp1252", ";")
    workbook = openpyxl.Workbook()
    for cells in [list(rows[0]), *([int(cell) if cell.isdigit() else cell for cell in row.values()] for row in rows)]:
        workbook.active.append(cells)
    workbook.save(tmp_path / "sample.xlsx")
    assert rates(found, "--sample", sample) == rates(found, "--sample", tmp_path / "sample.xlsx") == expected


def test_a_labelled_sample_is_a_training_file(sample):
    corpus = load_corpus(DataArguments(train_file=str(sample)), ["train"], None, 0)
    train, rows = corpus.splits["train"], read_csv(sample)
    assert corpus.label_names == ["not-counterfactual", "counterfactual"]
    assert set(zip(train["text"], train["label"], strict=True)) == {(row["text"], int(row["label"])) for row in rows}


def test_a_half_labelled_sample_counts_what_it_has(command, rates, found, sample):
    full, rows = rates(found, "--sample", sample)["sentence", "all"], read_csv(sample)
    write_csv(sample, rows[:60] + [row | {"label": ""} for row in rows[60:]])
    assert "left out 140 sentences" in command("rates", found, "--sample", sample).err
    half = rates(found, "--sample", sample)["sentence", "all"]
    assert half["labelled"] == 60
    assert half["corrected_high"] - half["corrected_low"] > full["corrected_high"] - full["corrected_low"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda rows: [row | {"label": ""} for row in rows], "has no labels yet"),
        (lambda rows: [rows[0] | {"label": "maybe"}, *rows[1:]], "line 2: unknown label 'maybe'"),
        (lambda rows: [rows[0] | {"start": "7"}, *rows[1:]], "no sentence with row"),
        (lambda rows: [*rows, {"text": "My own.", "label": 1}], "would bias the rate"),
        (lambda rows: [*rows, rows[0] | {"label": 1 - int(rows[0]["label"])}], "twice, with different labels"),
        (lambda rows: [row | {"text": other["text"]} for row, other in zip(rows, rows[::-1], strict=True)], "sorted"),
        (lambda rows: [{"text": row["text"], "label": row["label"]} for row in rows], "lacks the column 'row'"),
    ],
)
def test_a_spoilt_sample_is_refused(change, reason, refusal, found, sample):
    write_csv(sample, change(read_csv(sample)))
    assert reason in refusal("rates", found, "--sample", sample)


def test_a_sample_of_another_output_is_refused(refusal, sample, tmp_path):
    rescored = [row | {"probability": row["probability"] ** 2} for row in reviews()]
    assert "was not drawn from" in refusal("rates", write_output(tmp_path / "new.jsonl", rescored), "--sample", sample)


@pytest.mark.parametrize("unit", ["sentence", "document"])
def test_a_sample_stays_usable_when_reviews_come_and_go(unit, command, rates, refusal, tmp_path):
    def month(seed, first_row):
        return [
            row | {"row": row["row"] + first_row, "sentence": f"{row['sentence']} ({seed} {place} 充電器)"}
            for place, row in enumerate(reviews(seed=seed))
        ]

    found, sample, second = tmp_path / "found.jsonl", tmp_path / "sample.csv", tmp_path / "second.csv"
    command("sample", write_output(found, month(0, 0)), "--unit", unit, "--size", 100, "--output", sample)
    labelled = label_truly(sample)
    before = rates(found, "--sample", sample)[unit, "all"]
    write_output(found, month(0, 1000))
    assert rates(found, "--sample", sample)[unit, "all"] == before

    # The newest come first, and the oldest are gone.
    rows = month(1, 0) + month(0, 300)[90:]
    after = rates(write_output(found, rows), "--sample", sample)[unit, "all"]
    places = (lambda row: (row["row"], row["start"])) if unit == "sentence" else (lambda row: row["row"])
    assert after["labelled"] == len({places(row) for row in labelled if int(row["row"]) >= 30}) < 100
    truth = len({places(row) for row in rows if "wish" in row["sentence"]}) / after["total"]
    assert after["corrected_low"] < truth < after["corrected_high"]

    command("sample", found, "--unit", unit, "--size", 100, "--output", second)
    label_truly(second)
    assert rates(found, "--sample", sample, "--sample", second)[unit, "all"]["labelled"] > 150
    assert "which lacks 100 of its texts" in refusal("rates", write_output(found, month(1, 0)), "--sample", sample)


def test_labels_are_never_overwritten(refusal, found, sample):
    labelled = sample.read_bytes()
    assert "may hold your labels" in refusal("sample", found)
    assert "something other than rates" in refusal("rates", found, "--output", sample)
    assert "name a .html" in refusal("report", found, "--output", sample)
    assert sample.read_bytes() == labelled


def test_too_small_a_size_is_refused_with_the_size_needed(refusal, found):
    assert "at least 10" in refusal("sample", found, "--size", 0)
    assert "--size 200 or more" in refusal("sample", found, "--by", "date:month", "--size", 100)


def test_the_file_runs_no_formula_hides_the_verdict_and_opens_in_excel(command, tmp_path):
    texts = ["=SUM(A1:A9)", "-1 star", 'もっと安ければ、"買った"のに。\n本当に']
    command("sample", write_output(tmp_path / "f.jsonl", [detection(*row, row[0] > 1) for row in enumerate(texts)]))
    written = tmp_path / "f.sample.csv"
    assert {row["text"] for row in read_csv(written)} == {"'=SUM(A1:A9)", "'-1 star", texts[2]}
    assert written.read_bytes().startswith(b"\xef\xbb\xbf") and b"counterfactual" not in written.read_bytes()
