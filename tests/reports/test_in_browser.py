import pytest
from support.browser import MISSING
from support.outputs import detection, label_truly, reviews, write_output

from modeling_topic_cfd.cli.main import main

pytestmark = pytest.mark.skipif(MISSING is not None, reason=str(MISSING))

MARKUP = "</script><script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\"><!--<script>"
JAPANESE = "😀もっとバッテリーが長持ちすれば、買ったのに。"
ODD_COLUMNS = {"id": MARKUP[:40], "product": '<b>x</b>" onclick="', "author": "", "date": "", "language": "ja"}
ROWS = [
    *reviews(),
    detection(300, JAPANESE, True, 5, 1.0, 2, "もっとバッテリーが長持ちすれば", "買ったのに", **ODD_COLUMNS),
    detection(300, f"Hätte ich {MARKUP}", True, 90, 0.9999, 2, MARKUP[:30], **ODD_COLUMNS),
]
FOUND = [row for row in ROWS if row["label"] == "counterfactual"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    found = write_output(folder / "found.jsonl", ROWS, topic_words=[["battery"], ["size"], [MARKUP]], input="<i>a.csv")
    assert main(["sample", str(found)]) == 0
    label_truly(folder / "found.sample.csv")
    assert (
        main(["report", str(found), "--no-wishes", "--show", "id", "--sample", str(folder / "found.sample.csv")]) == 0
    )
    return folder / "found.html"


@pytest.fixture
def browser(chromium, report):
    chromium.open(report)
    yield chromium
    assert chromium.console_messages() == []


def test_markup_in_the_data_stays_text_and_nothing_is_loaded(browser):
    assert browser.run("return document.title") == "Counterfactuals in <i>a.csv"
    assert "Hätte ich </script>" in browser.texts("#rows summary")
    assert "Hätte ich </script>" in browser.texts("blockquote")
    assert ODD_COLUMNS["product"] in browser.texts("bdi")
    assert browser.run("return [document.scripts.length, document.querySelector('img, i, [onclick]')]") == [2, None]
    assert browser.run("return performance.getEntriesByType('resource')") == []


def test_spans_are_highlighted_in_japanese_after_an_emoji(browser):
    assert browser.texts("#rows [lang=ja]") == [JAPANESE]
    assert browser.texts("#rows [lang=ja] mark.antecedent") == ["もっとバッテリーが長持ちすれば"]
    assert browser.texts("#rows [lang=ja] mark.consequent") == ["買ったのに"]


@pytest.mark.parametrize(
    ("typed", "rows"), [("ﾊﾞｯﾃﾘｰ", 1), ("ハッテリー", 0), ("HATTE <script>", 1), ("(.*", 0), ("<b>x", 0)]
)
def test_search_ignores_case_width_and_accents_and_skips_columns_with_a_menu(typed, rows, browser):
    browser.type("#search", typed)
    assert len(browser.texts("#rows tr")) == rows


def test_topics_filters_order_and_pages_work_together(browser):
    assert browser.texts("#status") == [f"1–25 of {len(FOUND)} sentences in {len({row['row'] for row in FOUND})} texts"]
    browser.click("a[data-topic='1']")
    browser.click("select[aria-label=language] option[value='0']")
    browser.click("#order option[value=file]")
    browser.click("#next")
    wanted = [row for row in FOUND if (row["topic"], row["language"]) == (1, "de")]
    assert browser.texts("#status")[0].startswith(f"26–{len(wanted)} of {len(wanted)} sentences")
    assert browser.texts("#rows summary") == [row["sentence"] for row in wanted[25:]]


def test_the_switch_shows_each_units_rates(browser):
    german = [row for row in FOUND if row["language"] == "de"]
    cells = ".scrolling:nth-of-type(2) .rates tbody tr:first-child b"
    raw, corrected = browser.texts(cells)
    assert raw == f"{len(german) / 300:.1%}" and float(corrected[:-1]) < 16
    browser.click("[data-choose=document]")
    assert browser.texts(cells) == [f"{len({row['row'] for row in german}) / 100:.1%}"]


def test_the_page_fits_a_phone(browser):
    with browser.width(390):
        assert browser.run("return document.documentElement.scrollWidth") <= 390
