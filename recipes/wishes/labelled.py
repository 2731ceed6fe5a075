"""Reviews with their asks, which are stored without their text, and the sentences that they teach."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from modeling_topic_cfd.data.labels import NO_LABEL
from modeling_topic_cfd.model.spans import SPAN_NAMES
from modeling_topic_cfd.text.sentences import split_sentences

from ..review_labels import Sentence, read_labels, review_of

Review = dict[str, Any]

TRAINING_LABELS = Path(__file__).parent / "labels"
BENCHMARK_LABELS = Path(__file__).parents[2] / "benchmarks" / "data" / "asks"


def read_reviews(path: Path) -> list[Review]:
    """The file is named after its corpus."""
    lines = path.read_text("utf-8").splitlines()
    return [{"corpus": path.stem, "asks": [], "faults": []} | json.loads(line) for line in lines]


def with_text(reviews: list[Review], data_dir: Path) -> list[Review]:
    return [review | {"text": review_of(review, data_dir)} for review in reviews]


def benchmark(split: str, data_dir: Path) -> dict[str, list[Review]]:
    """By corpus."""
    files = {path.stem: read_reviews(path) for path in sorted(BENCHMARK_LABELS.glob("*.jsonl"))}
    return {name: with_text(reviews, data_dir) for name, reviews in files.items() if reviews[0]["split"] == split}


@cache
def benchmark_hashes() -> frozenset[str]:
    """Of every review in any of the project's benchmarks."""
    hashes = {review["hash"] for path in BENCHMARK_LABELS.glob("*.jsonl") for review in read_reviews(path)}
    tables = [BENCHMARK_LABELS.with_name("wishes.csv"), *BENCHMARK_LABELS.parent.glob("ordinary_reviews/*.csv")]
    return frozenset(hashes | {row["hash"] for table in tables for row in read_labels(table)})


def labelled_sentences(review: Review) -> Iterator[Sentence]:
    """Asks whose label rests on another sentence are None, since a model does not see that one."""
    text = review["text"]
    counterfactuals = {one["start"]: one for one in review.get("counterfactuals", ())}
    is_marked = review.get("round") not in (0, 3)  # with faults and counterfactuals
    for start, end in [review["read"]] if "read" in review else split_sentences(text):
        asks = [ask for ask in review["asks"] if start <= ask["start"] < end]
        marks = [ask | {"start": ask["start"] - start, "end": min(ask["end"], end) - start} for ask in asks]
        spans = {name: span for name in SPAN_NAMES if (span := counterfactuals.get(start, {}).get(name))}
        is_fault = any(first < end and start < last for first, last in review["faults"])
        yield {
            "text": text[start:end],
            "asks": None if any(ask.get("context_bound") for ask in asks) else marks,
            "fault": int(is_fault) if is_marked else NO_LABEL,
            "label": int(start in counterfactuals) if is_marked else NO_LABEL,
            **{
                name: [spans[name][0] - start, spans[name][1] - start] if name in spans else None for name in SPAN_NAMES
            },
        }
