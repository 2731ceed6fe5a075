"""Exports in the shape of Google Play's, from the file to the page."""

import random
import re
import uuid
from pathlib import Path

import pandas as pd
import pytest
from support.outputs import detection, write_output
from support.sheets import sheets

from modeling_topic_cfd.columns.labels import period_name
from modeling_topic_cfd.tables.documents import Texts
from modeling_topic_cfd.text.sentences import is_blank, split_sentences

CORPORA = Path(__file__).parents[3] / "shared" / "data" / "feedback"
ROWS = 200  # of each corpus
PERIODS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}
GOOGLE_PLAY = """\
reviewId,userName,content,score,thumbsUpCount,reviewCreatedVersion,at,repliedAt
g1,Ein Google-Nutzer,Ich h&auml;tte mir ein <b>Kabel</b> gew&uuml;nscht.,3,90,2.3.14,2024-01-11 09:30:00,2025-01-01
g2,Ein Google-Nutzer,Gut.,5,0,2.3.21,2024-02-12 09:30:00,
g3,Ein Google-Nutzer,"(Translated by Google) I wish it had a cord. (Original) Wish for a logo.",2,7,1.10,2024-03-13,
g4,Ein Google-Nutzer,Gut.,4,0,2.4.28,1970-01-01 00:00:00,
g5,Ein Google-Nutzer,Gut.,5,0,2.5.11,2024-05-15 09:30:00,
g6,Ein Google-Nutzer,"Gut.\n\nOn 4 Mar, Ann wrote:\n> I wish it had a cord.",4,0,5.1.39,2024-06-16 09:30:00,
g1,Ein Google-Nutzer,Ich h&auml;tte mir ein <b>Kabel</b> gew&uuml;nscht.,3,95,2.3.14,2024-01-11 09:30:00,2025-01-01
"""


def test_a_stock_export_gives_the_right_figures_unaided(write, command, checkpoint, tmp_path):
    flags = ["--model", checkpoint, "--engine", "torch", "--show", "reviewCreatedVersion"]
    said = command("analyze", write("play.csv", GOOGLE_PLAY), *flags).err
    roles = re.findall(r"Taking the (\w+) from column '(\w+)'. Change it with (--\w+)", said)
    assert sorted(roles) == [("dates", "at", "--date"), ("ids", "reviewId", "--id"), ("ratings", "score", "--rating")]
    assert "6 reviews in play.csv, Jan 2024 to Jun 2024" in (tmp_path / "play.analysis/report.html").read_text("utf-8")
    book = sheets(tmp_path / "play.analysis/wishes.xlsx")
    [wish] = book["Top wishes"]
    assert (wish["Reviews"], wish["Rating out of 5"], wish["Rating of the rest"]) == (2, 2.5, 4.5)
    assert {row["Sentence"]: row["reviewCreatedVersion"] for row in book["Sentences"]} == {
        "Ich hätte mir ein Kabel gewünscht.": "2.3.14",
        "I wish it had a cord.": "1.10",
    }


def as_export(corpus):
    """With made-up ids and names, most of them the shop's placeholder."""
    draw = random.Random(0)
    names = {"text": "content", "rating": "score", "version": "reviewCreatedVersion", "thumbs_up": "thumbsUpCount"}
    export = corpus[[name for name in (*names, "product") if name in corpus]].rename(columns=names)
    export.insert(0, "reviewId", [str(uuid.UUID(int=draw.getrandbits(128))) for _ in corpus.index])
    export.insert(1, "userName", ["A Google user" if draw.random() < 0.7 else f"Name {row}" for row in corpus.index])
    if "date" in corpus:
        seconds = pd.to_timedelta([draw.randrange(86_400) for _ in corpus.index], unit="s")
        export["at"] = pd.to_datetime(corpus["date"]) + seconds
        export["repliedAt"] = export["at"] + pd.Timedelta(days=400)
    return export


def tables_of(page):
    """For each grouping of documents, each group's number of them and of those with a find."""
    part = page.partition('<div data-unit="document"')[2].partition('<div data-unit="sentence"')[0]
    group = r'<bdi>(.*?)</bdi>.*?"number">([\d,]+)<.*?"number">([\d,]+)<'
    return {
        table.partition("<")[0]: {
            name: tuple(int(count.replace(",", "")) for count in counts)
            for name, *counts in re.findall(group, table, re.DOTALL)
        }
        for table in part.split("<h3>By ")[1:]
    }


@pytest.mark.skipif(not CORPORA.is_dir(), reason="the corpora of real feedback are not beside the repository")
@pytest.mark.parametrize("path", sorted(CORPORA.glob("*.jsonl.gz")) or [None], ids=lambda path: path and path.name)
def test_a_real_corpus_gives_the_dates_ratings_and_counts_of_pandas(path, tmp_path, command):
    corpus = pd.read_json(path, lines=True, dtype=False)
    corpus = corpus[:: len(corpus) // ROWS + 1].assign(text=lambda rows: rows["text"].str[:2000].str.strip())
    export = as_export(corpus[corpus["text"] != ""])
    pd.concat([export, export[-25:]]).to_csv(tmp_path / "export.csv", index=False)

    texts, found = Texts.open(tmp_path / "export.csv"), []
    for row, text, cells in texts.documents(is_blank):
        columns = {name: cell for name, cell in zip(texts.table.columns, cells, strict=True) if name != "content"}
        is_find = columns["reviewId"] < "2"
        found += [detection(row, text[start:end], is_find, start, **columns) for start, end in split_sentences(text)]
    command("report", write_output(tmp_path / "found.jsonl", found), "--no-wishes", "--max-rows", 0)
    page = (tmp_path / "found.html").read_text("utf-8")

    def counts(groups):
        return {name: (len(own), own.sum()) for name, own in (export["reviewId"] < "2").groupby(groups)}

    tables = tables_of(page)
    assert f"<b>{(export['reviewId'] < '2').sum():,}</b> of {len(export):,} " in page
    assert "Left out 25 rows" in page and "with the same userName" not in page
    if "score" in export and export["score"].nunique() > 1:
        stars = export["score"].map(lambda value: f"{value:g}", na_action="ignore")
        assert tables.pop("score") == counts(stars.fillna("Not given"))
    if "at" in export:
        [title] = [title for title in tables if title.startswith("at (")]
        days, period = export["at"].dt, title[4:-1]
        periods = days.to_period("Q").dt.strftime("%Y-Q%q") if period == "quarter" else days.strftime(PERIODS[period])
        assert tables.pop(title) == counts(periods.map(period_name, na_action="ignore").fillna("No date"))
    assert tables.keys() <= {"product", "reviewCreatedVersion"}
    if versions := tables.get("reviewCreatedVersion"):
        assert versions.items() <= counts(export["reviewCreatedVersion"].fillna("Not given")).items()
