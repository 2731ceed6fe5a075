"""Checking and correcting wishes on the page, and that the saved file then gives the page's own figures."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support.browser import MISSING
from support.outputs import detection, write_output
from support.wishes import write_finds

from modeling_topic_cfd.cli.main import main
from modeling_topic_cfd.text.sentences import split_sentences

pytestmark = pytest.mark.skipif(MISSING is not None, reason=str(MISSING))

CORPUS = Path(__file__).parents[3] / "shared" / "data" / "feedback" / "en-mybmw-app.jsonl.gz"
MARKUP = '<img src=x onerror="alert(1)">: {#} \U0001f642'
REVIEWS = [
    ["😀 Call me on 0161 555 0143.", "😀 I wish it had pockets, but it doesn’t.", "Otherwise fine."],
    *([f"Wish it had pockets, take {take}."] for take in "ABC"),
    ["Wish it had pockets, take C."],
    *([f"I wish it had a charger {take}."] for take in "ABC"),
    ["I wish it had a longer cable.", "Please add a cable."],
    ["Wish it were longer!"],
    ["Please add a cord."],
    ["I wish it had a whistle."],
    ["It arrived."],
]
FIGURES = """
const { state } = modules.state, { figuresOf } = modules.changes, comparison = modules.comparison.currentComparison();
return state.wishes.filter((wish) => wish.lines.length).map((wish) => {
  const count = wish.documents.length, change = comparison?.changes.find((each) => each.wish === wish);
  const repetition = modules.counting.repetitionOf(wish.documents);
  const share = modules.statistics.shareOf(count, modules.data.ranking.size, repetition);
  const { low, high } = change ? figuresOf(change, comparison.sizes).difference : {};
  return {
    name: (wish.isDropped ? "Dropped: " : "") + wish.name, kind: wish.kind, documents: count, low: share.low,
    high: share.high, stars_at_stake: wish.rating?.atStake ?? null, thumbs_up: wish.thumbsUp,
    difference_low: low ?? null, difference_high: high ?? null, change: change?.mark ?? null,
  };
});
"""


def reported(found, *flags):
    assert main(["report", str(found), *map(str, flags)]) == 0
    return found.with_suffix(".html")


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    rows = [
        detection(row, sentence, "ish" in sentence, 100 * place, id=f"review-{row}", secret="hidden")
        for row, review in enumerate(REVIEWS)
        for place, sentence in enumerate(review)
    ]
    return write_output(tmp_path_factory.mktemp("correcting") / "found.jsonl", rows, input="shop.csv")


@pytest.fixture(scope="module")
def page(found, sentence_encoder):
    return reported(found, "--encoder", sentence_encoder)


@pytest.fixture
def browser(chromium, page):
    chromium.open(page)
    yield chromium
    chromium.run("localStorage.clear()")
    assert chromium.console_messages() == []


def top(browser):
    return list(zip(browser.texts(".top .wish-link"), map(int, browser.texts(".top .count b")), strict=True))


def saved(browser, folder):
    """The file that the button gives to the browser."""
    browser.run("URL.createObjectURL = (file) => window.file = file; HTMLAnchorElement.prototype.click = () => {}")
    browser.click("#save")
    (folder / "groups.yaml").write_text(browser.run("return file.text()"), "utf-8")
    return folder / "groups.yaml"


def assert_same_figures(browser, lines):
    on_page = {(wish["name"], wish["kind"]): wish for wish in browser.run(FIGURES)}
    whole = {(line["name"], line["kind"]): line for line in lines if line["documents"] and not line["by"]}
    assert on_page.keys() == whole.keys()
    for key, wish in on_page.items():
        assert wish == pytest.approx({name: whole[key].get(name) for name in wish}, abs=1e-8)


def test_a_sentence_opens_to_its_masked_review_with_its_place(browser):
    browser.type("#search", "doesn't")
    browser.click("#rows summary")
    assert browser.texts("#rows .review p") == [
        "😀 Call me on •••• ••• ••••. 😀 I wish it had pockets, but it doesn’t. Otherwise fine. "
    ]
    assert browser.texts("#rows .review mark") == ["pockets"]
    assert browser.texts("#rows .review dd") == ["shop.csv", "2", "review-0"]


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ('"pockets, take"', 4),
        ('"take pockets"', 0),
        ("“it had a”", 6),
        ("take POCKETS", 4),
        ("hidden", 0),
        ("review-1", 0),
        ('"fit no group"', 1),
    ],
)
def test_search_takes_phrases_and_names_and_nothing_hidden(typed, rows, browser):
    browser.type("#search", typed)
    assert len(browser.texts("#rows tr")) == rows


def test_corrections_count_at_once_survive_a_reload_and_can_be_undone(browser):
    before = top(browser)
    assert before == [("Pockets", 5), ("Charger", 3), ("Cable", 2), ("Longer", 2)]
    browser.click(".top tbody tr:nth-child(3) a")
    browser.click("#merge-into option[value=product-4]")
    browser.click("#merge")
    assert top(browser) == [("Pockets", 5), ("Charger", 3), ("Longer", 3)]  # one review asked for both
    assert browser.texts("#status") == ["5 sentences in 3 texts"]
    browser.type("#name", f"{MARKUP[:-2]}\n")
    assert browser.run("return document.activeElement.id") == "name"
    browser.go("refresh")
    assert top(browser)[2] == (MARKUP[:-2], 3) and browser.run("return document.querySelector('img')") is None
    for _ in range(2):
        browser.click("#undo")
    assert top(browser) == before and browser.run("return document.activeElement.tagName") == "SECTION"


def test_the_saved_file_gives_the_same_figures_and_holds_next_month(browser, found, wishes, tmp_path):
    def tick(words):
        browser.click("#wish option[value='']")
        browser.type("#search", words)
        browser.click("#rows input")

    tick('"take c"')  # of two equal sentences
    browser.click("[data-pile='no wish']")
    tick('"charger a"')
    browser.click("[data-pile=ungrouped]")
    tick("whistle")
    browser.click("#move-to option[value=product-1]")
    browser.click("#move")
    tick("cord")
    browser.run("byId = modules.dom.byId; byId('new-name').value = arguments[0]", MARKUP + "\x85")
    browser.click("#split")
    browser.click(".top tbody tr:nth-child(3) a")
    browser.click("#drop")
    assert top(browser) == [("Pockets", 4), ("Charger", 2), ("Cable", 1), (MARKUP + "\x85", 1)]
    browser.run("modules.edits.rename(modules.state.wishWithKey('product-5'), arguments[0])", MARKUP)

    groups = saved(browser, tmp_path)
    assert_same_figures(browser, wishes(found, "--groups", groups))
    later = [
        "Wish it had pockets, take C.",
        "Please add pockets.",
        "A whistle, I wish.",
        "Wish for a cord",
        "Wish for a cable",
    ]
    lines = wishes(write_finds(tmp_path / "later.jsonl", later), "--groups", groups)
    assert {line["name"]: line["rows"] for line in lines if line["rows"]} == {
        **{"Marked as no wish": [0], "Pockets": [1, 2], MARKUP: [3], "Cable": [4]}
    }

    # A page that is made with the file keeps its moves when it is saved again.
    browser.open(reported(write_finds(tmp_path / "later.jsonl", later), "--groups", groups))
    browser.click(".top a")
    browser.type("#name", "Renamed\n")
    assert {
        line["name"]: line["documents"] for line in wishes(found, "--groups", saved(browser, tmp_path))
    }.items() >= {("Renamed", 4), ("Marked as no wish", 2), ("Dropped: Longer", 2)}


def test_near_groups_and_sentences_are_offered(browser, tmp_path, monkeypatch, sentence_encoder):
    angles = {"pockets": 0, "handle": 1.05, "whistle": -1.05, "logo": 2.65}  # 1.05 is just too far for one wish
    monkeypatch.setattr(
        "modeling_topic_cfd.wish_ranking.models.WishModels.encode",
        lambda _, phrases: np.array([(np.cos(angles[phrase]), np.sin(angles[phrase]), 0) for phrase in phrases]),
    )
    things = ["pockets"] * 3 + ["handle", "logo"] * 2 + ["whistle"]
    browser.open(reported(write_finds(tmp_path / "found.jsonl", [f"I wish for {thing}." for thing in things])))
    browser.click(".top a")
    assert browser.texts(".offers summary") == ["I wish for handle.", "I wish for whistle."]
    browser.type("#name", "Typed, and not confirmed")
    browser.click("#merge-0")
    browser.click("#add-0")
    assert top(browser) == [("Typed, and not confirmed", 6), ("Logo", 2)] and browser.texts(".offers") == []


@pytest.mark.skipif(not CORPUS.is_file(), reason="the corpora of real feedback are not beside the repository")
def test_on_a_real_corpus_the_page_and_the_command_agree_before_and_after_corrections(
    browser, wishes, sentence_encoder, tmp_path
):
    corpus = pd.read_json(CORPUS, lines=True, dtype=False).fillna({"version": ""})
    rows = []
    for row, review in enumerate(corpus.to_dict("records")):
        text, review["author"] = review.pop("text"), f"u{row // 2}"
        rows += [detection(row, text[start:end], False, start, **review) for start, end in split_sentences(text)]
    # Words that the stand-in for the reader knows, in place of some that are frequent here.
    for row in rows:
        if said := re.search("login|update|charg|map|widget", row["sentence"]):
            thing = {"login": "timer", "update": "logo", "charg": "charger", "map": "handle", "widget": "remote"}[
                said[0]
            ]
            row["sentence"] = f"Please, {thing}: {row['sentence']}"
    found, flags = write_output(tmp_path / "found.jsonl", rows), ["--versus", "2020..2022,2023..2025"]
    browser.open(reported(found, *flags, "--encoder", sentence_encoder))
    lines = wishes(found, *flags)
    assert any(line["change"] for line in lines)
    assert_same_figures(browser, lines)

    browser.click(".top a")
    browser.type("#search", "app")
    browser.click("#choose-all")
    browser.type("#new-name", "About the app\n")
    browser.click(".top tbody tr:nth-child(3) a")
    browser.click("#merge-into option[value=product-2]")
    browser.click("#merge")
    browser.click("#choose-all")
    browser.type("#search", "not")
    browser.click("[data-pile='no wish']")
    assert_same_figures(browser, wishes(found, *flags, "--groups", saved(browser, tmp_path)))
