"""How well and how fast sentences are split, on the real reviews of data/sentence_boundaries.csv.

python -m benchmarks.sentence_boundaries --data-dir DATA

DATA/reviews holds the corpora (see recipes/README.md).
"""

import argparse
import csv
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pysbd
from icu4py.breakers import SentenceBreaker

from modeling_topic_cfd.model.spans import Span
from modeling_topic_cfd.text.sentences import split_sentences
from recipes.review_labels import review_of

from .common import REPOSITORY, save_result

Splitter = Callable[[str, str], list[Span]]  # of a text and its language

_WORD_CHARACTER = re.compile(r"[^\W_]")
_TIMINGS = 5
_RESAMPLES = 2000


class Review(NamedTuple):
    text: str
    starts: set[int]


def labelled_reviews(data_dir: Path) -> dict[str, list[Review]]:
    reviews = defaultdict(list)
    with (REPOSITORY / "benchmarks" / "data" / "sentence_boundaries.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            reviews[row["language"]].append(Review(review_of(row, data_dir), set(map(int, row["starts"].split()))))
    return reviews


def icu_alone(text: str, language: str) -> list[Span]:
    spans, start = [], 0
    for sentence in SentenceBreaker(text, language):
        spans.append((start, start + len(sentence)))
        start += len(sentence)
    return spans


def with_pysbd(text: str, language: str) -> list[Span]:
    return [(sentence.start, sentence.end) for sentence in _segmenter(language).segment(text)]


@cache
def _segmenter(language: str) -> pysbd.Segmenter:
    """It has no rules for Portuguese or Korean, so it gets those for Spanish and English."""
    return pysbd.Segmenter({"pt": "es", "ko": "en"}.get(language, language), char_span=True)


def starts_of(text: str, spans: list[Span]) -> set[int]:
    """The first letter or digit of each sentence but the first, so it is no matter who gets a quote or a bullet."""
    words = (_WORD_CHARACTER.search(text, start) for start, _ in spans)
    return set(sorted({word.start() for word in words if word})[1:])


def measure(split: Splitter, language: str, reviews: list[Review]) -> dict[str, Any]:
    found = [starts_of(text, split(text, language)) for text, _ in reviews]
    counts = np.array(
        [(len(ours & starts), len(ours), len(starts)) for ours, (_, starts) in zip(found, reviews, strict=True)]
    )
    right, cut, marked = counts.sum(axis=0).tolist()
    resampled = np.random.default_rng(0).choice(counts, (_RESAMPLES, len(counts))).sum(axis=1)
    interval = np.quantile(2 * resampled[:, 0] / resampled[:, 1:].sum(axis=1), [0.025, 0.975])
    return {
        "boundaries": marked,
        "precision": round(right / cut, 4),
        "recall": round(right / marked, 4),
        "f1": round(2 * right / (cut + marked), 4),
        "f1_interval": interval.round(4).tolist(),
        "sentences_per_cpu_second": round((marked + len(reviews)) / _cpu_seconds(split, language, reviews)),
    }


def _cpu_seconds(split: Splitter, language: str, reviews: list[Review]) -> float:
    timings = []
    for _ in range(_TIMINGS):
        began = time.process_time()
        for text, _ in reviews:
            split(text, language)
        timings.append(time.process_time() - began)
    return statistics.median(timings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data-dir", type=Path, required=True)
    args = parser.parse_args()
    splitters: dict[str, Splitter] = {
        "topic-cfd": lambda text, _: split_sentences(text),
        "pySBD": with_pysbd,
        "ICU": icu_alone,
    }
    languages = {}
    for language, reviews in labelled_reviews(args.data_dir).items():
        languages[language] = {name: measure(split, language, reviews) for name, split in splitters.items()}
        for name, figures in languages[language].items():
            print(language, name, figures)
    libraries = {name: version(name) for name in ("pysbd", "icu4py")}
    save_result("sentence_boundaries", {"libraries": libraries, "languages": languages})


if __name__ == "__main__":
    main()
