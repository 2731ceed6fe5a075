"""Time and memory of `topic-cfd analyze` beside the stock pipeline, and of ranking a million reviews.

python -m benchmarks.wishes_speed --data_dir DATA [--only analyze]     (Linux only: it reads /proc)
"""

import argparse
import json
import random
import shutil
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from modeling_topic_cfd.data.labels import COUNTERFACTUAL_LABELS
from modeling_topic_cfd.hub import cache_home
from modeling_topic_cfd.text.sentences import split_sentences
from modeling_topic_cfd.wish_ranking.groups import linked
from recipes.review_labels import corpus_records

from .common import RESULTS, measured_command, save_result, stock_speed, write_reviews

CORPORA = ("en-puregym-gyms", "de-mybmw-app")
SIZES = (100_000, 1_000_000)
DISTINCT_PHRASES = (30_000, 100_000)

Result = dict[str, Any]


@dataclass
class Benchmark:
    data_dir: Path
    folder: Path

    def analyze(self) -> Result:
        """The whole command with default flags, with nothing read before. Then the ranking alone, again."""
        results = {}
        for corpus in reversed(CORPORA):
            reviews = self._reviews(corpus)
            sentences = [review[start:end] for review in reviews for start, end in split_sentences(review)]
            stock, output = stock_speed(sentences), self.folder / corpus
            shutil.rmtree(cache_home("answers"), ignore_errors=True)
            run = measured_command("analyze", write_reviews(self.folder / "reviews.csv", reviews), "--output", output)
            [found] = output.rglob("found.jsonl")
            results[corpus] = {
                **{"reviews": len(reviews), "sentences": len(sentences), **run, **stock},
                "against_stock": round(len(sentences) / run["seconds"] / stock["stock_sentences_per_second"], 1),
                "ranking_again": measured_command("wishes", found, "--output", self.folder / f"{corpus}.csv"),
            }
        return results

    def large_files(self) -> Result:
        """`report` on reviews that are put together anew from real sentences, which have been read before."""
        reviews = self._reviews(CORPORA[0])
        split = [[review[start:end] for start, end in split_sentences(review)] for review in reviews]
        sentences, draw, results = [text for review in split for text in review], random.Random(0), {}
        for size in SIZES:
            lengths = [len(draw.choice(split)) for _ in range(size)]
            rows = np.repeat(np.arange(size), lengths)
            frame = pd.DataFrame({"row": rows, "sentence": draw.choices(sentences, k=len(rows))})
            frame["start"] = 10_000 * frame.groupby("row").cumcount()
            frame = frame.assign(label=COUNTERFACTUAL_LABELS[0], probability=0.0, id=rows, rating=rows % 5 + 1)
            frame.to_parquet(found := self.folder / f"{size}.parquet")
            results[str(size)] = {"sentences": len(frame), **measured_command("report", found)}
        return results

    def linkage(self) -> Result:
        """A real file has more distinct phrases than those above. Here they are random, five around each wish."""
        draw, results = np.random.default_rng(0), {}
        for count in DISTINCT_PHRASES:
            wishes = draw.standard_normal((count // 5, 384), np.float32)
            vectors = np.repeat(wishes, 5, axis=0) + 0.7 * draw.standard_normal((count, 384), np.float32)
            started = time.perf_counter()
            linked(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.ones(count, int))
            results[str(count)] = {"seconds": round(time.perf_counter() - started, 1)}
        return results

    def _reviews(self, corpus: str) -> list[str]:
        return [record["text"] for record in corpus_records(corpus, self.data_dir)]


def main() -> None:
    parts = ("analyze", "large_files", "linkage")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds the corpora's folders")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    measured_command("download")  # so that no timing includes setting up
    saved = RESULTS / "wishes_speed.json"
    results = json.loads(saved.read_bytes()) if saved.exists() else {}
    results.pop("machine", None)
    with tempfile.TemporaryDirectory() as folder:
        for part in options.only:
            results[part] = getattr(Benchmark(options.data_dir, Path(folder)), part)()
            save_result("wishes_speed", results)


if __name__ == "__main__":
    main()
