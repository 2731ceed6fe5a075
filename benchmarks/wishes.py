"""How well wishes are found, grouped and named, on the labelled reviews of data/asks.

    pip install bertopic
    python -m benchmarks.wishes --data_dir DATA [--split validation] [--only ranking]

It prints the names of top wishes that data/wish_names.csv has no verdict on.
"""

import argparse
import csv
import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import modeling_topic_cfd as cfd
from modeling_topic_cfd.data.labels import COUNTERFACTUAL_LABELS
from modeling_topic_cfd.model.asks import PRODUCT
from modeling_topic_cfd.text.sentences import split_sentences
from modeling_topic_cfd.wish_ranking.groups import PhraseSpace, group_phrases
from modeling_topic_cfd.wish_ranking.models import WishModels
from modeling_topic_cfd.wish_ranking.phrases import phrase_of
from modeling_topic_cfd.wish_ranking.reader import WishReader
from recipes.review_labels import corpus_records, read_labels, text_hash, with_text
from recipes.wishes.labelled import benchmark, read_reviews

from .common import REPOSITORY, RESULTS, save_result
from .wish_scores import TOP, Review, b_cubed, f1_score, product_asks, ranking_scores, share

DATA = REPOSITORY / "benchmarks" / "data"
REQUEST_SETS = ("en-maalej", "en-panichella", "multi-ijcnlp2017-feedback")
ONE_PRODUCT = "mybmw-app"  # its wishes have the same names in every language
TRANSLATIONS = ("de", "es", "fr", "ja", "ko", "nl", "pt", "zh")
WITHOUT_STUDENT = 300  # reviews of each corpus
TOPIC_SIZES = (2, 3, 5, 10)

Result = dict[str, Any]


def asks_in(texts: Sequence[str], split: bool = True) -> pd.DataFrame:
    """The default ranking of these texts. It reads no label of the detector's, so none is run."""
    rows = [
        {"row": row, "sentence": text[start:end], "start": start, "label": COUNTERFACTUAL_LABELS[0], "probability": 0}
        for row, text in enumerate(texts)
        for start, end in (split_sentences(text) if split else [(0, len(text))])
    ]
    return cfd.asks(pd.DataFrame(rows))


def product_asks_in(texts: Sequence[str]) -> pd.DataFrame:
    return asks_in(texts).query(f"kind == '{PRODUCT}'")


@dataclass
class Benchmark:
    split: str
    data_dir: Path

    def ranking(self) -> Result:
        """From the text of each corpus's labelled reviews to its top ten."""
        with (DATA / "wish_names.csv").open(encoding="utf-8", newline="") as file:
            verdicts = {(row["corpus"], row["hash"]): int(row["could_be_filed"]) for row in csv.DictReader(file)}
        results = {}
        for corpus, reviews in benchmark(self.split, self.data_dir).items():
            asks = product_asks_in([review["text"] for review in reviews])
            names = asks[asks["rank"] <= TOP].sort_values("rank")["name"].unique()
            judged = [verdicts.get((corpus, text_hash(name))) for name in names]
            for name in names[[verdict is None for verdict in judged]]:
                print(json.dumps({"corpus": corpus, "hash": text_hash(name), "name": name}, ensure_ascii=False))
            ranks = [None if pd.isna(rank) else rank for rank in asks["rank"]]
            results[corpus] = ranking_scores(reviews, zip(asks["row"], ranks, strict=True))
            results[corpus]["names_that_could_be_filed"] = None if None in judged else sum(filter(None, judged))
        return results

    def grouping(self) -> Result:
        """Of the labelled phrases, so that each method gets the same ones, and BERTopic the same vectors."""
        models, results = WishModels(), {}
        for corpus, reviews in benchmark(self.split, self.data_dir).items():
            wishes, phrases = _labelled_phrases(reviews)
            topics = _bertopic_groups(phrases, models.encode(phrases)[:, :-1].astype(np.float32))
            results[corpus] = {
                "ours": b_cubed(wishes, _groups(phrases, models)),
                "none": b_cubed(wishes, [None] * len(wishes)),
                # Its best size for each corpus, which favours it.
                "bertopic": max((b_cubed(wishes, groups) for groups in topics), key=lambda score: score["value"]),
            }
        return results

    def languages(self) -> Result:
        """How often one wish in two languages ends in one group."""
        labelled = {name: rows for name, rows in benchmark("test", self.data_dir).items() if ONE_PRODUCT in name}
        listed = [(name, *ask) for name, rows in labelled.items() for ask in zip(*_labelled_phrases(rows), strict=True)]
        groups = _groups([phrase for _, _, phrase in listed], WishModels())
        pairs = Counter(
            (first[0] == second[0], one == other)
            for (first, one), (second, other) in combinations(zip(listed, groups, strict=True), 2)
            if first[1] == second[1]
        )
        native = {
            name: share(pairs[is_same, True], pairs[is_same, True] + pairs[is_same, False])
            for name, is_same in (("two_languages", False), ("one_language", True))
        }
        return {"native_pairs": native, "translations": self._translations()}

    def requests(self) -> Result:
        """Against people's labels, whose "request" is narrower than an ask."""
        results = {}
        for corpus in REQUEST_SETS:
            records = corpus_records(corpus, self.data_dir)
            asking = set(product_asks_in([record["text"] for record in records])["row"])
            for language in sorted({record.get("language", "") for record in records}):
                rows = [row for row, record in enumerate(records) if record.get("language", "") == language]
                truth, found = [bool(records[row]["request"]) for row in rows], [row in asking for row in rows]
                results[f"{corpus} {language}".strip()] = f1_score(truth, found)
        return results

    def counterfactuals(self) -> Result:
        """The sentences of data/wishes.csv, each with its first ask."""
        results, labels = {}, with_text(read_labels(DATA / "wishes.csv"), self.data_dir)
        for corpus in dict.fromkeys(row["corpus"] for row in labels):
            rows = [row for row in labels if row["corpus"] == corpus]
            first = asks_in([row["text"] for row in rows], split=False).drop_duplicates("row").set_index("row")
            groups = {row: (ask["kind"], ask["rank"]) for row, ask in first.dropna(subset="rank").iterrows()}
            wishes = [place for place, row in enumerate(rows) if row["kind"] in (PRODUCT, "regret")]
            top = [[rows[row]["wish"] or row for row in groups if groups[row] == (PRODUCT, n + 1)] for n in range(TOP)]
            belonging = sum(max(Counter(group).values(), default=0) for group in top)
            results[corpus] = {
                "b_cubed": b_cubed([rows[row]["wish"] or row for row in wishes], list(map(groups.get, wishes))),
                "members_belonging": share(belonging, sum(map(len, top))),
            }
        return results

    def student(self) -> Result:
        """The F1 of the reviews that ask, with the student and with the encoder alone, on the first of each corpus."""
        reviews = [one for rows in benchmark(self.split, self.data_dir).values() for one in rows[:WITHOUT_STUDENT]]
        places = [
            (row, one["text"][start:end])
            for row, one in enumerate(reviews)
            for start, end in split_sentences(one["text"])
        ]
        (rows, texts), results = zip(*places, strict=True), {}
        for name, reader in (("default", WishReader(None)), ("encoder_alone", WishReader(None, student=False))):
            found = {
                row for row, asks in zip(rows, reader(texts), strict=True) if PRODUCT in (ask.kind for ask in asks)
            }
            results[name] = f1_score(
                [bool(product_asks(one)) for one in reviews], [row in found for row in range(len(reviews))]
            )
        return results

    def agreement(self) -> Result:
        """Of a second blind labelling with the first, which shows how high a score can be."""
        results, first = {}, benchmark("test", self.data_dir)
        for path in sorted((DATA / "asks_again").glob("*.jsonl")):
            again = {review["hash"]: bool(product_asks(review)) for review in read_reviews(path)}
            truth = {review["hash"]: bool(product_asks(review)) for review in first[path.stem]}
            results[path.stem] = f1_score([truth[digest] for digest in again], list(again.values()))
        return results

    def _translations(self) -> Result:
        """English sentences with "wish" that ask for a change, ranked together with each language's translations."""
        rows = corpus_records("parallel-mabsa", self.data_dir)
        rows = [row for row in rows if re.search(r"(?i)\bwish", row["text"]) and len(split_sentences(row["text"])) == 1]
        results = {}
        for language in TRANSLATIONS:
            asks = product_asks_in([row[field] for row in rows for field in ("text", language)])
            ranks = asks.groupby("row")["rank"].agg(lambda ranks: frozenset(ranks.dropna())).to_dict()
            together = [bool(ranks[row] & ranks.get(row + 1, frozenset())) for row in ranks if row % 2 == 0]
            results[language] = share(sum(together), len(together))
        return results | {"all": share(*(sum(one[key] for one in results.values()) for key in ("count", "of")))}


def _labelled_phrases(reviews: Sequence[Review]) -> tuple[list[str], list[str]]:
    asks = [(ask, review["text"]) for review in reviews for ask in product_asks(review)]
    return [ask["wish"] for ask, _ in asks], [phrase_of(text[ask["start"] : ask["end"]]) for ask, text in asks]


def _groups(phrases: Sequence[str], models: WishModels) -> list[int]:
    groups = group_phrases(Counter(phrases), [], (), PhraseSpace(phrases, models.encode))
    number_of = {phrase: number for number, group in enumerate(groups) for phrase in group}
    return [number_of[phrase] for phrase in phrases]


def _bertopic_groups(phrases: list[str], vectors: np.ndarray) -> list[list[int | None]]:
    """For each least size of a topic. The reduction has BERTopic's default settings, and is made once for all."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction
    from umap import UMAP

    reduced = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0).fit_transform(vectors)
    models = (BERTopic(None, umap_model=BaseDimensionalityReduction(), min_topic_size=size) for size in TOPIC_SIZES)
    return [[None if topic < 0 else topic for topic in model.fit_transform(phrases, reduced)[0]] for model in models]


def main() -> None:
    parts = ("ranking", "grouping", "languages", "requests", "counterfactuals", "student", "agreement")
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds the corpora's folders")
    parser.add_argument("--split", choices=("test", "validation"), default="test")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    name = "wishes" if options.split == "test" else "wishes_validation"
    saved = RESULTS / f"{name}.json"
    results = json.loads(saved.read_bytes()) if saved.exists() else {}
    results.pop("machine", None)
    for part in options.only:
        results[part] = getattr(Benchmark(options.split, options.data_dir), part)()
        save_result(name, results)


if __name__ == "__main__":
    main()
