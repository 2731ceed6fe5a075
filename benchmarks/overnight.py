"""How fast the whole command `topic-cfd detect` reads real reviews with its default flags, beside the stock pipeline.

python -m benchmarks.overnight --data_dir DATA [--model ready:open] [--only speed]     (Linux only: it reads /proc)
"""

import argparse
import hashlib
import json
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

from modeling_topic_cfd import Detector
from modeling_topic_cfd.commands import detect as job
from modeling_topic_cfd.inference import detector as detector_module
from modeling_topic_cfd.options import DetectOptions
from modeling_topic_cfd.screen.screen import Screen
from modeling_topic_cfd.text.sentences import split_sentences
from recipes.review_labels import corpus_records, read_labels, text_hash

from .common import (
    REPOSITORY,
    RESULTS,
    measured_command,
    save_result,
    seconds_of,
    stock_speed,
    write_reviews,
)

CORPORA = {"en": "en-instruments", "de": "de-webis-cls", "ja": "ja-webis-cls", "apps": "en-discord-app"}
WHOLE_CORPUS = "en-clothing"
SENTENCES = {"screened": 30_000, "engines": 400}
OVERNIGHT_REVIEWS = 2_000_000

Result = dict[str, Any]


@dataclass
class Benchmark:
    model: str
    data_dir: Path
    folder: Path

    def speed(self) -> Result:
        results = {}
        for language, corpus in CORPORA.items():
            reviews, sentences = self._unseen(corpus, SENTENCES["screened"])
            run = stock_speed(sentences) | self._detect(reviews)
            results[language] = run | {
                "against_stock": round(run["sentences_per_second"] / run["stock_sentences_per_second"], 1)
            }
        return results

    def engines(self) -> Result:
        """Sentences a second without the screen and without the start, on reviews that `auto` does not time."""
        sentences = [
            text for name in CORPORA.values() for text in self._unseen(name, SENTENCES["engines"] // len(CORPORA))[1]
        ]
        results: Result = {"auto": Detector(self.model).engine}
        for name in ("onnx", "int8", "torch"):
            detector = Detector(self.model, engine=name)
            detector.detect(sentences[:20], split=False)
            results[name] = round(len(sentences) / seconds_of(detector.detect, sentences, split=False), 1)
        return results

    def one_sentence(self) -> Result:
        arguments = ("detect", "--model", self.model, "--text", "I wish it had come with a charger.")
        return {"median_seconds": statistics.median(measured_command(*arguments)["seconds"] for _ in range(5))}

    def whole_corpus(self) -> Result:
        reviews = self._reviews(WHOLE_CORPUS)
        return {"tenth": self._detect(reviews[: len(reviews) // 10]), "all": self._detect(reviews)}

    def stages(self) -> Result:
        """Each one's share of the time after the start, on English reviews."""
        reviews, detector = self._unseen(CORPORA["en"], SENTENCES["screened"] // 3)[0], Detector(self.model)
        places = {
            "student and encoder": (Detector, "_classify_sentences"),
            "screen": (Screen, "rule_out"),
            "splitting": (detector_module, "split_sentences"),
            "language": (job, "identify_language"),
        }
        options = DetectOptions(
            write_reviews(self.folder / "reviews.csv", reviews),
            output=self.folder / "found.csv",
            model=detector,
            progress=False,
        )
        spent: dict[str, float] = defaultdict(float)
        with ExitStack() as patches:
            for stage, (owner, name) in places.items():
                patches.enter_context(patch.object(owner, name, _counting(getattr(owner, name), spent, stage)))
            total = seconds_of(job.detect, options)
        spent["reading, writing and the rest"] = total - sum(spent.values())
        return {stage: round(seconds / total, 4) for stage, seconds in spent.items()}

    def _detect(self, reviews: list[str]) -> Result:
        source, output = write_reviews(self.folder / "reviews.csv", reviews), self.folder / "found.csv"
        run = measured_command("detect", source, "--model", self.model, "--output", output)
        summary = json.loads((self.folder / "found.csv.summary.json").read_bytes())
        keys = ("engine", "documents", "sentences", "counterfactuals", "scored_by", "audit_finds", "finds_lost")
        return {
            **run,
            **{key: summary[key] for key in keys},
            "sentences_per_second": round(summary["sentences"] / run["seconds"], 1),
            "hours_for_two_million": round(run["seconds"] * OVERNIGHT_REVIEWS / summary["documents"] / 3600, 1),
        }

    def _reviews(self, corpus: str) -> list[str]:
        """The highest hashes first, because screens take their lessons and cut-offs from the lowest."""
        texts = [record["text"] for record in corpus_records(corpus, self.data_dir)]
        return sorted(texts, key=lambda text: hashlib.sha256(text.encode()).digest(), reverse=True)

    def _unseen(self, corpus: str, count: int) -> tuple[list[str], list[str]]:
        """Whole reviews with at least `count` sentences, and those sentences. None has labels for training."""
        labelled = {
            row["hash"] for path in REPOSITORY.glob(f"recipes/labels/*/{corpus}.csv") for row in read_labels(path)
        }
        reviews: list[str] = []
        sentences: list[str] = []
        for review in self._reviews(corpus):
            if len(sentences) < count and text_hash(review) not in labelled:
                reviews.append(review)
                sentences += [review[start:end] for start, end in split_sentences(review)]
        return reviews, sentences


def _counting(function: Callable[..., Any], spent: dict[str, float], stage: str) -> Callable[..., Any]:
    def wrapper(*arguments: Any) -> Any:
        started = time.perf_counter()
        result = function(*arguments)
        spent[stage] += time.perf_counter() - started
        return result

    return wrapper


def main() -> None:
    parts = ("engines", "one_sentence", "speed", "stages", "whole_corpus")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds the corpora's folders")
    parser.add_argument("--model", default="ready:open")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    Detector(options.model)  # so that no timing includes its setting up
    name = f"overnight-{Path(options.model).name.removeprefix('ready:')}"
    saved = RESULTS / f"{name}.json"
    results = json.loads(saved.read_bytes()) if saved.exists() else {}
    results.pop("machine", None)
    with tempfile.TemporaryDirectory() as folder:
        for part in options.only:
            results[part] = getattr(Benchmark(options.model, options.data_dir, Path(folder)), part)()
            save_result(name, results)


if __name__ == "__main__":
    main()
