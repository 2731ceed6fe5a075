import json
import re

import pytest
from huggingface_hub import constants
from scipy.stats import binomtest
from support.outputs import detection, read_csv, write_output
from support.wishes import KeywordReader, read_lines, write_finds

from modeling_topic_cfd import api

CHARGER = [
    "I wish it had come with a charger.",
    "Nice kettle, but they should have included an adapter.",
    "If it came with a charger I'd keep it.",
    "Ich hätte mir ein Ladegerät gewünscht.",
    "音は良いですが、充電器を付けてほしかったです。",
]
LONGER = ["I wish it were a bit longer.", "If only it were longer!", "Es könnte etwas länger sein."]
SHORTER = ["I wish it were a bit shorter.", "もう少し短ければ良かったのに。"]
REGRETS = ["I should have sized down."] * 6 + ["I should have sized up."] * 2
UNRANKED = ["I wish it had a whistle.", "Wish I had bought it sooner!", "I wish it had worked."]
FINDS = [*REGRETS, *UNRANKED, *SHORTER, *LONGER, *CHARGER]


def rows_of(texts):
    return [row for row, text in enumerate(FINDS) if text in texts]


@pytest.fixture
def finds(tmp_path):
    return write_finds(tmp_path / "found.jsonl", FINDS + [None] * (100 - len(FINDS)))


def test_product_wishes_come_first_then_regrets_then_what_is_only_counted(finds, wishes):
    assert [(line["rank"], line["kind"], line["rows"]) for line in wishes(finds)] == [
        (1, "product", rows_of(CHARGER)),
        (2, "product", rows_of(LONGER)),
        (3, "product", rows_of(SHORTER)),
        (1, "regret", rows_of(REGRETS[:1])),
        (2, "regret", rows_of(REGRETS[-1:])),
        (None, "product", rows_of(UNRANKED[:1])),
        (None, "praise", rows_of(UNRANKED[1:2])),
        (None, "other", rows_of(UNRANKED[2:])),
    ]


def test_a_wish_has_a_name_from_its_sentences_three_quotes_and_an_exact_interval(finds, wishes):
    first = wishes(finds)[0]
    assert (first["name"], first["documents"], first["share"]) == ("Charger", 5, 0.05)
    assert (first["low"], first["high"]) == pytest.approx(tuple(binomtest(5, 100).proportion_ci()))
    assert len(set(first["quotes"]) & set(CHARGER)) == 3


def test_a_document_counts_once_however_often_it_repeats_a_wish(tmp_path, wishes):
    rows = [detection(0, "I wish it had pockets.", True, 30 * place) for place in range(5)]
    rows += [detection(row, text, True) for row, text in enumerate(["Wish it had a pocket.", *LONGER], 1)]
    lines = wishes(write_output(tmp_path / "found.jsonl", [*rows, detection(5, "Fine.", False)]))
    assert [line["documents"] for line in lines] == [3, 2]
    assert len(lines[1]["quotes"]) == 2


def test_an_author_who_repeats_a_wish_widens_its_interval(tmp_path, wishes):
    documents = [(LONGER[0] if row < 10 else None, {"author": f"u{row // 10}", "id": f"r{row}"}) for row in range(200)]
    path = write_finds(tmp_path / "found.jsonl", documents)
    assert wishes(path)[0]["high"] == pytest.approx(binomtest(1, 20).proportion_ci().high)
    assert wishes(path, "--cluster", "document")[0]["high"] == pytest.approx(binomtest(10, 200).proportion_ci().high)


@pytest.mark.parametrize("written", ["{}", "{}.0 out of 5 stars", "{},0", "5つ星のうち{}.0"])
def test_a_wish_has_its_mean_rating_beside_that_of_the_rest(written, tmp_path, wishes):
    stars = [(LONGER[0], 2), (LONGER[1], 3), (None, 4), (None, 5)]
    documents = [(text, {"Stars": written.format(count)}) for text, count in stars] + [(LONGER[2], {"Stars": ""})]
    [line] = wishes(write_finds(tmp_path / "found.jsonl", documents))
    assert (line["rating"], line["rating_of_rest"]) == (2.5, 4.5)


def test_a_file_of_finds_alone_takes_its_shares_from_the_summary_or_has_none(
    tmp_path, wishes, command, sentence_encoder
):
    path = write_finds(tmp_path / "found.jsonl", LONGER, only_counterfactuals=True, documents=60)
    assert wishes(path)[0]["share"] == 0.05
    bare = write_finds(tmp_path / "bare.jsonl", LONGER, summary=False)
    assert wishes(bare)[0]["share"] is None
    assert "seems to have kept only those" in command("wishes", bare, "--encoder", sentence_encoder).out


def test_joined_outputs_are_not_ranked_since_their_documents_would_merge(tmp_path, refusal, command):
    path = write_output(tmp_path / "found.jsonl", [detection(0, text, True) for text in LONGER])
    assert "without joining them" in refusal("wishes", path)
    command("report", path)
    assert "not ranked. found.jsonl has sentences with the same row" in path.with_suffix(".html").read_text("utf-8")


def test_a_log_gets_no_progress_bar(finds, command, sentence_encoder):
    [caution] = command("wishes", finds, "--encoder", sentence_encoder).err.splitlines()
    assert caution.startswith("Only 11 of the texts ask")


def test_a_file_without_finds_needs_no_encoder(tmp_path, command):
    assert "nothing to rank" in command("wishes", write_finds(tmp_path / "found.jsonl", [None] * 3)).out


@pytest.mark.parametrize("name", ["found.csv", "found.parquet"])
def test_the_format_and_order_of_the_file_change_nothing(name, finds, tmp_path, wishes):
    assert wishes(write_output(tmp_path / name, read_lines(finds)[::-1])) == wishes(finds)


def test_every_find_can_be_read_with_its_wish(finds, tmp_path, wishes):
    wishes(finds, "--sentences", tmp_path / "sentences.csv")
    rows = {int(row["row"]): row for row in read_csv(tmp_path / "sentences.csv")}
    assert [rows[row]["sentence"] for row in sorted(rows)] == FINDS
    assert rows[FINDS.index(UNRANKED[0])]["name"] == "Wishes that fit no group"
    assert rows[FINDS.index(CHARGER[2])]["clause"] == "charger"


def test_users_text_stays_text_in_csv_and_in_the_terminal(tmp_path, command, sentence_encoder):
    path = write_finds(tmp_path / "found.jsonl", ["=1+1 \x1b[2J[red], I wish it had pockets."] * 2 + [None])
    printed = command("wishes", path, "--encoder", sentence_encoder, "--sentences", tmp_path / "all.csv").out
    assert "[red]" in printed and "\x1b" not in printed
    assert read_csv(tmp_path / "all.csv")[0]["sentence"].startswith("'=1+1")
    api.wishes(path, encoder=str(sentence_encoder), output=tmp_path / "wishes.csv")
    assert json.loads(read_csv(tmp_path / "wishes.csv")[0]["rows"]) == [0, 1]


def test_the_table_shows_the_top_wishes_and_what_is_not_counted(finds, command, sentence_encoder):
    printed = command("wishes", finds, "--encoder", sentence_encoder, "--top", 1).out
    assert "(1 of 3)" in printed and "Charger" in printed and LONGER[0] not in printed
    assert "Wishes that fit no group" in printed and "Plain complaints" in printed and "may mix" in printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--by", "colour"], "no column 'colour'"),
        (["--by", "product,language,author"], "one column or two"),
        (["--by", "product,product"], "one column or two"),
        (["--rating", "product"], "has no numbers"),
        (["--top", "0"], "1 or more"),
        (["--output", "wishes.txt"], "name a .csv or .jsonl"),
        (["--output", "found.jsonl"], "is an input file"),
        (["--sentences", "mine.csv"], "holds something other"),
        (["--output", "a.csv", "--sentences", "a.csv"], "Name two files"),
        (["--encoder", "no-such-folder"], "cannot be loaded"),
    ],
)
def test_mistakes_are_named(arguments, message, found, refusal, write, monkeypatch):
    monkeypatch.chdir(found.parent)
    write("mine.csv", "text,label\n")
    assert message in refusal("wishes", found, *arguments)


ASKS = [
    "Please add pockets, a timer and a charger.",
    "There is no pocket.",
    "I wish it had pockets. Please add a pocket.",
    "Wish it had a pocket.",
    "Please add a timer.",
    "It has pockets.",
]


@pytest.fixture
def asking(tmp_path):
    """Every sentence is read, whatever its label."""
    parts = [(row, text.index(part), part) for row, text in enumerate(ASKS) for part in re.split(r"(?<=\.) ", text)]
    return write_output(tmp_path / "found.jsonl", [detection(row, part, False, start) for row, start, part in parts])


def test_a_sentence_counts_for_each_of_its_wishes_and_counts_are_given_by_form(asking, wishes):
    fields = ("name", "documents", "as_wish", "as_request", "as_lack")
    assert [[line[name] for name in fields] for line in wishes(asking)] == [
        ["Pocket", 4, 2, 2, 1],
        ["Timer", 2, 0, 2, 0],
        ["Wishes that fit no group", 1, 0, 1, 0],
    ]
    [line] = wishes(asking, "--only-counterfactuals")
    assert [line[name] for name in fields] == ["Pocket", 2, 2, 0, 0]


def test_python_gets_a_row_for_each_ask_with_offsets_in_the_text(asking):
    asks = api.asks(asking)
    assert [ASKS[ask.row][ask.clause_start : ask.clause_end] for ask in asks.itertuples()] == asks["clause"].tolist()
    assert asks["clause"].tolist()[:3] == ["pockets", "timer", "charger"]
    assert asks["form"].tolist()[3:6] == ["lack", "wish", "request"]


def test_what_was_read_is_kept_without_its_text(tmp_path, wishes, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", tmp_path / "cache")
    path = write_finds(tmp_path / "found.jsonl", [*LONGER, None])
    first = wishes(path)
    with monkeypatch.context() as patch:
        patch.setattr(KeywordReader, "__call__", None)
        assert wishes(path) == first
    [kept] = (tmp_path / "cache").rglob("*.db")
    assert b"longer" not in kept.read_bytes()
    kept.write_bytes(b"damaged" * 1000)
    assert wishes(path) == first


@pytest.mark.parametrize(
    ("count", "language", "expected"),
    [(99, "en", "Only 99 of the texts ask"), (100, "pl", "was not measured (Polish 101)"), (100, "en", None)],
)
def test_the_page_opens_with_what_makes_a_ranking_doubtful(count, language, expected, tmp_path, command):
    documents = [(text, {"detected_language": language}) for text in [*LONGER[:1] * count, None]]
    command("report", write_finds(tmp_path / "found.jsonl", documents))
    top = (
        (tmp_path / "found.html")
        .read_text("utf-8")
        .partition('id="wishes"')[2]
        .partition('<p class="notice" id="corrected" hidden')[0]
    )
    assert expected in top if expected else "notice" not in top
