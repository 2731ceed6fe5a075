"""How well wishes are grouped, on the real finds of data/wishes.csv, beside BERTopic with the same encoder.

    pip install bertopic
    python -m benchmarks.wishes --data-dir DATA

DATA/reviews holds the corpora (see recipes/README.md).
"""

import argparse
import gzip
import json
import re
import tempfile
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from modeling_topic_cfd.commands.wishes import wishes
from modeling_topic_cfd.data.labels import COUNTERFACTUAL_LABELS
from modeling_topic_cfd.options import WishesOptions
from modeling_topic_cfd.text.sentences import split_sentences
from modeling_topic_cfd.wish_ranking.ranking import DEFAULT_ENCODER
from modeling_topic_cfd.wish_ranking.results import PRODUCT, RANKED_KINDS, Find, Ranking, Wish
from recipes.review_labels import read_labels, with_text

from .common import REPOSITORY, save_result

TUNING, TEST = "en-clothing", "en-instruments"
TOPIC_SIZES = (2, 3, 5, 10)
Labelled = dict[str, Any]


def labelled_finds(corpus: str, data_dir: Path) -> list[Labelled]:
    rows = read_labels(REPOSITORY / "benchmarks" / "data" / "wishes.csv")
    return with_text([row for row in rows if row["corpus"] == corpus], data_dir)


def reviews(corpus: str, data_dir: Path) -> list[dict[str, Any]]:
    with gzip.open(data_dir / "reviews" / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as file:
        return list(map(json.loads, file))


def write_detections(path: Path, finds: Iterable[tuple[str, list[int] | None]], others: Iterable[str]) -> Path:
    """Each find, with its antecedent, is a document, and so is each other text."""
    documents = [(text, span, 1) for text, span in finds] + [(text, None, 0) for text in others]
    with path.open("w", encoding="utf-8") as file:
        for row, (text, span, label) in enumerate(documents):
            record = {"row": row, "sentence": text, "start": 0, "label": COUNTERFACTUAL_LABELS[label]}
            antecedent = span and {"text": text[slice(*span)], "start": span[0]}
            print(json.dumps(record | {"probability": label, "antecedent": antecedent}), file=file)
    return path


def rank(
    finds: Sequence[tuple[str, list[int] | None]], others: Iterable[str]
) -> tuple[Ranking, list[tuple[Wish, Find]]]:
    """The ranking, and where each find went."""
    with tempfile.TemporaryDirectory() as folder:
        ranking = wishes(WishesOptions(write_detections(Path(folder) / "found.jsonl", finds, others)))
    placed = [(wish, find) for wish in [*ranking.wishes, *ranking.unranked] for find in wish.finds]
    return ranking, sorted(placed, key=lambda entry: entry[1].row)


def b_cubed(truth: Sequence[Hashable], guess: Sequence[Hashable]) -> dict[str, float]:
    pairs = list(zip(truth, guess, strict=True))
    both, true_sizes, guessed_sizes = Counter(pairs), Counter(truth), Counter(guess)
    precision = float(np.mean([both[pair] / guessed_sizes[pair[1]] for pair in pairs]))
    recall = float(np.mean([both[pair] / true_sizes[pair[0]] for pair in pairs]))
    return {"precision": precision, "recall": recall, "f1": 2 * precision * recall / (precision + recall)}


def scores(finds: Sequence[Labelled], groups: Sequence[Hashable | None], top: Sequence[Hashable]) -> dict[str, Any]:
    """A find without a wish label, or without a group, is a group of its own."""
    truth = [find["wish"] or place for place, find in enumerate(finds)]
    guess = [(place, "alone") if group is None else group for place, group in enumerate(groups)]
    wishes = [place for place, find in enumerate(finds) if find["kind"] in RANKED_KINDS]
    members = [Counter(label for label, own in zip(truth, guess, strict=True) if own == group) for group in top]
    mains = [counts.most_common(1)[0] for counts in members]
    return {
        "wishes": b_cubed([truth[place] for place in wishes], [guess[place] for place in wishes]),
        "all_finds": b_cubed(truth, guess),
        "top_ten": {
            "members": sum(counts.total() for counts in members),
            "belong": sum(count for _, count in mains),
            "different_wishes": len({label for label, _ in mains}),
            "groups": [[*main, counts.total()] for main, counts in zip(mains, members, strict=True)],
        },
    }


def bertopic_scores(finds: Sequence[Labelled], vectors: np.ndarray) -> dict[int, dict[str, Any]]:
    """For each least size of a topic. The reduction has BERTopic's default settings, and is made once for all."""
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction
    from umap import UMAP

    reduced = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0).fit_transform(vectors)
    results = {}
    for size in TOPIC_SIZES:
        model = BERTopic(umap_model=BaseDimensionalityReduction(), min_topic_size=size)
        topics, _ = model.fit_transform([find["text"] for find in finds], reduced)
        top = [topic for topic, _ in Counter(topic for topic in topics if topic >= 0).most_common(10)]
        results[size] = scores(finds, [topic if topic >= 0 else None for topic in topics], top)
    return results


def measure(corpus: str, data_dir: Path) -> dict[str, Any]:
    from modeling_topic_cfd.wish_ranking.encoder import Encoder

    finds, encode = labelled_finds(corpus, data_dir), Encoder(DEFAULT_ENCODER)
    # The ranking learns the names of the products from the other sentences.
    others = [review["text"] for review in reviews(corpus, data_dir)[::4]]
    ranking, placed = rank([(find["text"], find["antecedent"]) for find in finds], others)
    groups = [wish.rank and (wish.kind, wish.rank) for wish, _ in placed]
    kinds = Counter(f"{find['kind']} as {wish.kind}" for find, (wish, _) in zip(finds, placed, strict=True))
    texts = {
        "sentences": [find["text"] for find in finds],
        "clauses": [find.sentence[slice(*find.clause)] for _, find in placed],
    }
    return {
        "finds": len(finds),
        "wishes": sum(find["kind"] in RANKED_KINDS for find in finds),
        "kinds": dict(sorted(kinds.items())),
        "topic-cfd": scores(finds, groups, [(PRODUCT, wish.rank) for wish in ranking.of_kind(PRODUCT)[:10]]),
        "no_grouping": scores(finds, [None] * len(finds), []),
        "bertopic": {name: bertopic_scores(finds, encode(listed)) for name, listed in texts.items()},
    }


def across_languages(data_dir: Path) -> dict[str, Any]:
    """Of the English "wish" sentences that are ranked kinds, how many share a group with their translation."""
    languages = ("text", "de", "ja")
    rows = [row for row in reviews("parallel-mabsa", data_dir) if re.search(r"\bwish", row["text"], re.IGNORECASE)]
    rows = [row for row in rows if len(split_sentences(row["text"])) == 1]
    _, placed = rank([(row[language], None) for row in rows for language in languages], ["Fine."])
    triples = [[wish for wish, _ in placed[first : first + 3]] for first in range(0, len(placed), 3)]
    wishes = [triple for triple in triples if triple[0].kind in RANKED_KINDS]
    together = {
        language: sum(bool(triple[0].rank) and triple[0] is triple[place] for triple in wishes)
        for place, language in enumerate(languages[1:], 1)
    }
    return {"english": len(wishes), **together}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path, required=True)
    data_dir = parser.parse_args().data_dir
    result = {"bertopic": version("bertopic"), "translations": across_languages(data_dir)}
    save_result("wishes", result | {"tuning": measure(TUNING, data_dir), "test": measure(TEST, data_dir)})


if __name__ == "__main__":
    main()
