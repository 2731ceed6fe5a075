import json
import re

import pytest
from support.outputs import LABELS, detection, reviews, write_output
from support.tiny import REPOSITORY, SUBJECTS, corpus
from support.wishes import write_shop

from modeling_topic_cfd.reports.page import HEIGHT, WIDTH, line_chart


@pytest.fixture
def page(command, tmp_path):
    def make(*arguments):
        command("report", *arguments, "--output", tmp_path / "page.html")
        return (tmp_path / "page.html").read_text("utf-8")

    return make


@pytest.fixture
def run(tmp_path):
    folder = tmp_path / "run"
    folder.mkdir()
    history = [{"step": 10 * n, "loss": 9 / n, "topic_kl": n, "gamma": n / 20} for n in range(1, 6)]
    files = {
        "trainer_state.json": {"log_history": [*history, {"step": 50, "eval_mcc": 0.5}]},
        "predict_results.json": {"predict_mcc": 0.6127, "predict_samples": 4},
        "config.json": {
            "id2label": dict(enumerate(LABELS)),
            "topic_word_table": [["<b>oven"], ["harp"]],
            "topic_shares": [0.3, 0.7],
        },
    }
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    rows = [
        {"label": LABELS[probability > 0.5], "probability": probability, "gold_label": LABELS[gold], "topic": topic}
        for probability, gold, topic in [(0.9, 1, 0), (0.8, 0, 0), (0.7, 1, 0), (0.1, 0, 1)]
    ]
    (folder / "predictions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def table_of(page):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.DOTALL)[1])


def test_groupings_are_chosen_unaided(page, tmp_path):
    extra = {"shop": "only one"}
    rows = [
        row | extra | {"order": str(1_700_000_000 + 9999 * row["row"]), "title": f"T {row['row'] // 2}"}
        for row in reviews()
    ]
    found = write_output(tmp_path / "found.jsonl", rows)
    assert re.findall("<h3>By (.*?)</h3>", page(found)) == ["product", "language", "month"] * 2
    chosen = page(found, "--by", "id")
    assert re.findall("<h3>By (.*?)</h3>", chosen) == ["id", "month"] * 2 and "The 40 largest of 300 groups" in chosen


def test_a_column_under_a_second_name_is_grouped_by_once_and_values_are_in_plain_words(page, tmp_path):
    def columns(row):
        product = {"product_id": f"P{row % 3}", "product": ["Kettle", "Lamp", ""][row % 3]}
        return product | {"date": f"2023-07-{3 + row % 14:02}", "detected_language": ["en", "de", "und"][row // 40]}

    found = write_output(
        tmp_path / "found.jsonl", [detection(row, f"No {row}", row % 2, **columns(row)) for row in range(120)]
    )
    report = page(found, "--no-wishes")
    assert {column["title"]: column["values"] for column in table_of(report)["columns"]} == {
        "product": ["Kettle", "Lamp", "Not given"],
        "detected language": ["German", "English", "Language unclear"],
        "week": ["Week of 3 Jul 2023", "Week of 10 Jul 2023"],
    }
    assert not re.search(r"2023-W|>und<|\(empty\)", report)


def test_only_columns_that_are_grouped_by_or_asked_for_reach_the_page(page, sentence_encoder, tmp_path):
    found = write_shop(tmp_path / "found.jsonl")
    unaided = page(found, "--encoder", sentence_encoder)
    assert [column["title"] for column in table_of(unaided)["columns"]] == ["Class Name", "Rating", "month"]
    assert not re.search(r"\bAge\b|Feedback|Title \d", unaided)
    asked = page(found, "--encoder", sentence_encoder, "--by", "Age,Date:quarter", "--show", "title")
    assert [column["title"] for column in table_of(asked)["columns"]] == ["Age", "quarter"]
    assert [column["title"] for column in table_of(asked)["texts"]["shown"]] == ["Title"]
    assert '"title":"Age and quarter"' in asked and "Dresses" not in asked


def test_without_the_encoder_the_rest_is_still_reported_unless_wishes_were_asked_for(
    page, refusal, tmp_path, monkeypatch
):
    monkeypatch.setattr("modeling_topic_cfd.inference.ready.PHRASE_ENCODER", "not/downloaded")
    found = write_shop(tmp_path / "found.jsonl")
    assert "The wishes are not ranked" in page(found) and "By Class Name" in page(found)
    assert "cannot be loaded" in refusal("report", found, "--encoder", tmp_path / "missing")


def test_a_capped_table_is_spread_over_the_file_and_says_so(page, found):
    total = sum(row["label"] == LABELS[1] for row in reviews())
    assert len(table_of(page(found, "--no-wishes"))["listed"]["line"]) == total
    capped = page(found, "--no-wishes", "--max-rows", 20)
    assert len(table_of(capped)["listed"]["line"]) == 20 and max(table_of(capped)["texts"]["row"]) > 200
    assert f"a random 20 of the {total} sentences" in capped


@pytest.mark.parametrize("name", ["found.jsonl", "found.csv", "found.parquet"])
def test_spans_are_found_in_every_format_however_late_they_begin(name, page, tmp_path):
    rows = [detection(row, "Plain.", False) for row in range(1100)]
    rows.append(detection(1100, "-😀 If so,\r\nthen 'yes'.", True, 40, antecedent="If so", consequent="'yes'"))
    table = table_of(page(write_output(tmp_path / name, rows), "--no-wishes"))
    [[sentence]], [marks] = table["texts"]["sentences"], table["listed"]["marks"]
    marked = [
        (name, sentence.encode("utf-16-le")[2 * start : 2 * end].decode("utf-16-le")) for start, end, name in marks
    ]
    assert marked == [("antecedent", "If so"), ("consequent", "'yes'")]


def test_a_report_says_what_it_lacks(page, tmp_path):
    def of(rows, *flags, **stated):
        return page(write_output(tmp_path / f"{len(rows)}.jsonl", rows, **stated), *flags)

    assert "No sentence was found" in of([detection(0, "Plain.", False)])
    assert "No sentence was found" in of([], only_counterfactuals=True)
    two = [detection(row, "If only.", row, topic=None) for row in range(2)]
    assert "has no topics" in of(two, "--no-wishes") and "Too few words recur" in of(two, "--refit-topics")
    without_summary = of(reviews(), "--no-wishes", summary=False)
    assert "own words are unknown" in without_summary and '<span class="word">battery' in without_summary


@pytest.mark.parametrize("with_model", [True, False])
def test_refitted_topics_describe_the_sentences_found(with_model, page, checkpoint, tmp_path):
    sentences = corpus(300)
    rows = [detection(row, text, True, topic=0) for row, text in enumerate([*sentences["text"], "If only."])]
    model = str(checkpoint) if with_model else str(tmp_path / "moved away")
    report = page(write_output(tmp_path / "found.jsonl", rows, model=model), "--refit-topics", "--num-topics", 3)
    listed = table_of(report)["listed"]
    *topics, wordless = (topic for _, topic in sorted(zip(listed["text"], listed["topic"], strict=True)))
    assert wordless == -1 and set(topics) == {0, 1, 2} and "fitted afresh" in report
    assert "battery" not in report
    names = [set(name.split(" · ")) for name in re.findall("<h3>(.*? · .*?)</h3>", report)]
    assert len(names) == 3 and all(name <= {word for words in SUBJECTS for word in words} for name in names)
    # The tiny encoder's word embeddings are random, so only co-occurrence can find the subjects.
    if not with_model:
        assert len(set(zip(topics, sentences["subject"], strict=True))) == 3


def test_options_that_do_not_apply_are_refused(refusal, found, run, tmp_path):
    assert "are for --refit-topics" in refusal("report", found, "--num-topics", 5)
    assert "from 2 to 100" in refusal("report", found, "--refit-topics", "--num-topics", 1)
    assert "--by is for a detection output" in refusal("report", run, "--by", "product")
    assert "is not a training run" in refusal("report", tmp_path)
    (run / "trainer_state.json").write_text("{")
    assert "trainer_state.json is not valid JSON" in refusal("report", run)


def test_a_training_report_has_losses_the_curve_and_the_shares(command, run):
    command("report", run)
    page = (run / "report.html").read_text("utf-8")
    assert re.findall("<h3>(.*?)</h3>", page) == ["Validation MCC", "Total loss", "KL", "γ", "Precision against recall"]
    assert "0.613" in page and "Average precision 0.833" in page
    drawn = [point.split(",") for point in re.findall('<polyline points="(.*?)"', page)[-1].split()]
    curve = [(round(float(x) / WIDTH, 2), round(1 - float(y) / HEIGHT, 2)) for x, y in drawn]
    assert curve == [(1, 0.5), (1, 0.67), (0.5, 0.5), (0.5, 1), (0, 1)]
    assert re.findall(r'"number">([\d.]+%)', page) == ["70.0%", "25.0%", "30.0%", "75.0%"]
    assert "&lt;b&gt;oven" in page and 'class="notice"' not in page


def test_a_training_report_says_what_is_missing(page, run):
    (run / "predictions.jsonl").write_text('{"text": "a", "label": "counterfactual", "probability": 0.9}\n')
    (run / "config.json").write_text("{}")
    (run / "trainer_state.json").unlink()
    for step in (9, 10):
        (run / f"checkpoint-{step}").mkdir()
        history = [{"step": 1, "loss": 2.0}, {"step": step, "loss": float("nan")}]
        (run / f"checkpoint-{step}" / "trainer_state.json").write_text(json.dumps({"log_history": history}))
    report = page(run)
    for notice in ("has no gold_label", "no topic_shares", "No test shares", "that of checkpoint-10", "diverged: loss"):
        assert notice in report


def test_a_real_training_run_is_understood(page, checkpoint):
    report = page(checkpoint)
    assert "that of checkpoint-60" in report and '<span class="word">guitar' in report
    titles = re.findall("<h3>(.*?)</h3>", report)
    assert titles[:2] == ["Classification loss", "Total loss"] and {"Reconstruction", "γ"} <= set(titles)


def test_a_long_line_is_thinned_without_losing_a_spike():
    chart = line_chart("", "", "step", [(step, 100.0 if step == 4321 else 1.0) for step in range(20_000)])
    assert len(chart.line) <= 502 and min(y for _, y in chart.line) == 0


def test_what_detect_writes_becomes_a_report_and_the_same_rates_in_every_format(command, rates, checkpoint, tmp_path):
    results = []
    for name in ("found.jsonl", "found.csv", "found.parquet"):
        flags = ["--model", checkpoint, "--engine", "torch", "--output", tmp_path / name]
        command("detect", REPOSITORY / "examples" / "data" / "reviews.csv", *flags)
        results.append(rates(tmp_path / name, "--by", "stars", "--by", "date:quarter", "--id", "none"))
    summary, overall = json.loads((tmp_path / "found.csv.summary.json").read_text()), results[0]["sentence", "all"]
    assert results[0] == results[1] == results[2]
    assert (overall["total"], overall["found"]) == (summary["sentences"], summary["counterfactuals"])
    command("report", tmp_path / "found.parquet")
    groupings = re.findall("<h3>By (.*?)</h3>", (tmp_path / "found.html").read_text("utf-8"))
    assert groupings == ["product", "language", "stars", "month"] * 2


def test_readers_are_told_when_outputs_were_detected_differently(command, tmp_path):
    files = [write_output(tmp_path / f"{seed}.jsonl", reviews(20, seed), threshold=seed / 10) for seed in (3, 5)]
    command("report", *files, "--no-wishes", "--output", tmp_path / "page.html")
    assert "differ in their threshold" in (tmp_path / "page.html").read_text("utf-8")
