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
    assert browser.texts(".top .count b") == ["72", "30", "24"]
    assert browser.texts(".top .mark") == [
        "More common in Dresses",
        "Rising since May 2025",
    ]
    heights = browser.run(
        "return [...document.querySelectorAll('.top tr:last-child .bars i')].map((i) => i.style.height)"
    )
    assert heights == ["100%"] * 2
    [summary] = browser.texts("#wishes")
    assert "126 reviews (14.0%)" in summary and "Plain complaints are not counted" in summary and "2.0 of 5" in summary
    assert "The detector is that of the first release, whose weights are for non-commercial use only" in summary
    assert not re.search(
        "antecedent|consequent|prior|resampl|null|undefined|NaN", browser.run("return document.body.innerText")
    )


def test_a_click_shows_the_sentences_of_a_wish_also_within_a_group(browser):
    assert set(browser.texts("#rows summary")) == {"I wish it were longer."}
    browser.click(".top tbody tr:nth-child(2) a")
    assert set(browser.texts("#rows summary")) == {"I wish it had pockets."}
    assert browser.texts("#status") == ["1–25 of 30 sentences"]
    browser.click(".group-top:last-child tr:last-child a")
    assert browser.texts("#rows summary") == ["I wish it had a charger."] * 8
    assert set(browser.texts("#rows [data-name='Class Name']")) == {"Skirts"}


def test_the_view_survives_back_a_reload_and_being_sent_and_next_leads_to_the_top_of_the_list(browser, shop):
    def seen():
        return browser.run("return [wish.value, by1.value, sort.value]"), browser.texts("#status")

    browser.click("#sort option[value=stars]")
    browser.click(".top a")
    browser.click("#next")
    assert browser.run("return [document.activeElement.id, Math.abs(listing.getBoundingClientRect().top) < 20]") == [
        "listing",
        True,
    ]
    paged, address = seen(), browser.run("return location.hash")
    assert paged == (["product-1", "", "stars"], ["26–50 of 72 sentences"])
    browser.click("#by1 option[value='1']")
    assert seen() == (["product-1", "1", "stars"], ["24 sentences"])
    for step in (lambda: browser.go("back"), lambda: browser.go("refresh"), lambda: browser.open(shop, address)):
        step()
        assert seen() == paged
    browser.open(shop, "#wish=gone&by1=99&page=x&sort=y&compare=7&first=1-99&top=-3")
    assert seen()[0] == ["", "", "documents"]


def test_the_sides_of_the_comparison_can_be_chosen(browser):
    assert browser.texts("#verdict") == ["Clearly grew: Charger. "]
    browser.click("#second-1 option[value='3']")
    assert browser.texts("#verdict") == ["No wish clearly grew or fell. "]
    browser.click("#first-1 option[value='3']")
    assert browser.texts("#verdict") == ["Choose two sides that don’t overlap."]
    browser.click("#compared-by option[value='0']")
    browser.click("#first-0 option[value='1']")
    assert browser.texts("#verdict") == ["Clearly more common in Dresses: Pockets. "]
    assert browser.texts(".compared tr:last-child .side b") == ["10.0%", "0%"]
    assert browser.run("return document.activeElement.id") == "first-0"


def test_every_period_is_drawn_and_thin_ones_are_uncertain(browser, sentence_encoder, tmp_path):
    sizes = {1: 400, 2: 40, 4: 40, 5: 3}
    documents = [
        ("I wish it had pockets." if row < 3 else None, {"date": f"2025-{month:02}-01"})
        for month, size in sizes.items()
        for row in range(size)
    ]
    browser.open(reported(write_finds(tmp_path / "found.jsonl", documents), sentence_encoder))
    bars = "return modules.dom.all('.top .bars span').map((bar) => [bar.className, bar.firstChild?.style.height])"
    assert browser.run(bars) == [["", "10%"], ["", "100%"], ["none", None], ["", "100%"], ["thin", "100%"]]
    assert browser.texts(".top .peak, .top .axis span") == ["7.5%", "Jan 2025", "May 2025"]


def test_a_link_in_a_capped_page_lists_no_other_groups_sentences(browser, sentence_encoder, tmp_path):
    browser.open(
        reported(write_shop(tmp_path / "found.jsonl"), sentence_encoder, "--max-rows", "0", "--by", "Date:month")
    )
    assert browser.texts(".top .count b") == ["72", "30", "24"]
    browser.click(".group-top:last-child a")
    assert browser.texts("#rows tr") == []
    assert browser.texts("#status") == ["None is listed. The page has no room for 12, which the figures count"]


@pytest.mark.parametrize(
    ("sentence", "line"),
    [
        ("Nice, I wish it had pockets.", "Nice, I wish it had pockets."),
        (
            "It is nice " * 12 + "to wear, but I wish it had pockets.",
            "It is nice It is nice to wear, but I wish it had pockets.",
        ),
        ("I wish it had pockets" + " and so on" * 12, "I wish it had pockets" + " and so on" * 5 + " and so"),
    ],
)
def test_an_excerpt_keeps_the_wish_and_whole_words(sentence, line, browser):
    marks = [[sentence.index("pockets"), sentence.index("pockets") + 7]]
    assert sentence[slice(*browser.run("return modules.quote.excerptOf(...arguments)", sentence, marks, 80))] == line


def test_on_a_phone_every_figure_and_word_is_on_the_screen(browser):
    outside = """return [...document.querySelectorAll("main *")].filter((node) => node.checkVisibility())
        .filter((node) => node.getBoundingClientRect().right > 390).map((node) => node.className || node.tagName)"""
    with browser.width(390):
        browser.click(".top a")
        browser.click("#tick-0")
        assert browser.run(outside) == []
        assert len(browser.texts(".top tbody tr:first-child :is(.count, .share, .rating, .trend)")) == 4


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
    assert all("I wish it had a" in quote for quote in browser.texts(".top summary")[:2] if "longer" not in quote)
    browser.devtools("Emulation.setEmulatedMedia", media="print")
    size = browser.run("return parseFloat(getComputedStyle(document.querySelector('.top summary')).fontSize)")
    browser.devtools("Emulation.setEmulatedMedia", media="")
    assert size >= 10.6  # 8 pt
    browser.run("document.querySelectorAll('#wishes ~ *, footer').forEach((node) => node.remove())")
    printed = browser.devtools("Page.printToPDF", paperWidth=paper[0], paperHeight=paper[1])["data"]
    assert len(re.findall(rb"/Type /Page\b", base64.b64decode(printed))) == 1


@pytest.mark.parametrize(
    ("texts", "stated", "headline"),
    [
        ([None, None], {}, "No wish about the product"),
        (["I wish it had pockets.", None], {}, "No two ask for the same thing"),
        (["I wish it had pockets."] * 6, {"only_counterfactuals": True, "summary": False}, "6 reviews ask"),
    ],
)
def test_a_page_with_little_to_show_shows_no_missing_figure(
    texts, stated, headline, browser, sentence_encoder, tmp_path
):
    documents = [
        (text, {"stars": 3, "product": "AB"[row % 2], "date": f"2025-0{row + 1}-01"}) for row, text in enumerate(texts)
    ]
    browser.open(
        reported(write_finds(tmp_path / "found.jsonl", documents, **stated), sentence_encoder), "#wish=product-1"
    )
    shown = browser.run("return document.body.innerText")
    assert headline in shown and not re.search("null|undefined|NaN|Infinity|false", shown)


def test_a_difference_that_is_clear_only_on_its_own_is_called_possible(browser, sentence_encoder, tmp_path):
    documents = []
    for year, pockets in (("2024", 0), ("2025", 6)):  # which luck gives once in 32 times
        texts = ["I wish it had pockets."] * pockets + ["I wish it were longer."] * 4
        documents += [(text, {"date": f"{year}-01-01"}) for text in texts + [None] * (50 - len(texts))]
    browser.open(reported(write_finds(tmp_path / "found.jsonl", documents), sentence_encoder))
    assert browser.texts("#verdict") == ["No wish clearly grew or fell. Possibly grew: Pockets. "]
    assert browser.texts(".compared .verdict") == ["possibly higher", "may be chance"]
