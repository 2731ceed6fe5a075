import base64
import re

import pytest
from support.browser import MISSING
from support.wishes import write_finds, write_shop

from modeling_topic_cfd.cli.main import main

pytestmark = pytest.mark.skipif(MISSING is not None, reason=str(MISSING))

MARKUP = "<img src=x onerror='alert(1)'>"


def reported(found, encoder, *flags):
    assert main(["report", str(found), "--encoder", str(encoder), *flags]) == 0
    return found.with_suffix(".html")


@pytest.fixture(scope="module")
def shop(sentence_encoder, tmp_path_factory):
    return reported(write_shop(tmp_path_factory.mktemp("shop") / "found.jsonl"), sentence_encoder)


@pytest.fixture
def browser(chromium, shop):
    chromium.open(shop)
    yield chromium
    assert chromium.console_messages() == []


def test_the_page_opens_with_the_top_wishes_their_marks_and_the_terms(browser):
    assert browser.texts(".top td.number:nth-child(3)") == ["72", "30", "24"]
    assert browser.texts(".top .mark, .top .rise") == ["More common in Dresses", "Rising since May 2025"]
    heights = browser.run("return [...document.querySelectorAll('.top tr:last-child i')].map((i) => i.style.height)")
    assert heights == ["0%"] * 4 + ["100%"] * 2
    [summary] = browser.texts("#wishes")
    assert "126 reviews (14.0%)" in summary and "Plain complaints are not counted" in summary
    assert "The detector is that of the first release, whose weights are for non-commercial use only" in summary
    assert not re.search("antecedent|consequent|prior|resampl", browser.run("return document.body.innerText"))


def test_a_click_shows_the_sentences_of_a_wish_also_within_a_group(browser):
    assert set(browser.texts("#rows .sentence")) == {"I wish it were longer."}
    browser.click(".top tbody tr:nth-child(2) a")
    assert set(browser.texts("#rows .sentence")) == {"I wish it had pockets."}
    assert browser.texts("#status") == ["1–25 of 30"]
    browser.click(".group-top:last-child tr:last-child a")
    assert browser.texts("#rows .sentence") == ["I wish it had a charger."] * 8
    assert set(browser.texts("#rows td:nth-child(3)")) == {"Skirts"}


def test_the_wishes_fit_a_phone(browser):
    browser.devtools("Emulation.setDeviceMetricsOverride", width=390, height=800, deviceScaleFactor=1, mobile=False)
    try:
        assert browser.run("return document.documentElement.scrollWidth") <= 390
    finally:
        browser.devtools("Emulation.clearDeviceMetricsOverride")


@pytest.mark.parametrize("paper", [(8.27, 11.69), (8.5, 11)])
def test_a_full_summary_with_long_texts_prints_on_one_page(paper, browser, sentence_encoder, tmp_path):
    things = "colors handle timer logo whistle remote sleeves pockets charger cable".split()  # noqa: SIM905
    lead = f"{MARKUP} My daughter took it on a long trip through the mountains last summer and liked it a lot, but "
    texts = [f"{lead}I wish it had a {thing}." for thing in things] + [f"I should have bought a {t}." for t in things]
    texts += ["I wish it were longer.", "I wish I had bought it sooner.", "I wish it had worked."]
    documents = [
        (text, {"stars": 3, "category": f"{MARKUP} {month % 2}", "date": f"2025-{month:02}-01"})
        for month in range(1, 7)
        for text in [*texts, None]
    ]
    browser.open(reported(write_finds(tmp_path / "found.jsonl", documents), sentence_encoder))
    assert len(browser.texts(".top .rank")) == 10 and browser.run("return document.querySelector('img')") is None
    assert all("I wish it had a" in quote for quote in browser.texts(".top q")[:2] if "longer" not in quote)
    browser.run("document.querySelectorAll('#wishes ~ *, footer').forEach((node) => node.remove())")
    printed = browser.devtools("Page.printToPDF", paperWidth=paper[0], paperHeight=paper[1])["data"]
    assert len(re.findall(rb"/Type /Page\b", base64.b64decode(printed))) == 1
