"""Score a detector on the ordinary reviews, the feedback, the public test sets and the behavioural suite.

python -m recipes.score ready:open --data_dir DATA [--split validation] [--only ordinary_reviews]
"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from modeling_topic_cfd import Detector
from modeling_topic_cfd.data.corpus import DataArguments, load_corpus
from modeling_topic_cfd.evaluation.metrics import classification_metrics, span_metrics
from modeling_topic_cfd.evaluation.significance import bootstrap_intervals
from modeling_topic_cfd.experiments.cell import device_name
from modeling_topic_cfd.model.label_prior import prior_shift
from modeling_topic_cfd.model.spans import SPAN_NAMES

from .corpora import language_of
from .recipe import FOLDER, OWN_TEST_DATA
from .review_labels import Sentence, read_labels, with_text
from .sentences import ordinary_reviews
from .wishes.labelled import benchmark, labelled_sentences

RESULTS = FOLDER / "results"
PUBLIC_SETS = ("amcd-en", "amcd-en-ext", "amcd-de", "amcd-ja", "semeval2020")
SPAN_LANGUAGES = ("en", "de", "ja")
_RESAMPLES = 2000

Result = dict[str, Any]


@dataclass
class Scorer:
    model: str
    detector: Detector  # the encoder alone
    split: str
    data_dir: Path

    def ordinary_reviews(self) -> Result:
        """With the default settings."""
        return self._by_language(Detector(self.model), self._ordinary_reviews())

    def feedback(self) -> Result:
        """The same, on the reviews that are labelled with their asks."""
        return self._by_language(Detector(self.model), self._feedback())

    def all_reviews(self) -> Result:
        """Those two together. `found` lists the sentences that get label 1."""
        return self._on_all_reviews(Detector(self.model))

    def all_reviews_by_encoder(self) -> Result:
        return self._on_all_reviews(self.detector)

    def screened_public_sets(self) -> Result:
        """With the default settings, but for each set's own prior."""
        sets = {name: self._named(name, self.split) for name in PUBLIC_SETS}
        return {
            name: scores_of(logits_for(Detector(self.model, class_prior=self._prior(name)), rows), rows)
            for name, rows in sets.items()
        }

    def public_sets(self) -> Result:
        """Under the share of counterfactuals in each set's training split."""
        detector, results = self.detector, {}
        for name in PUBLIC_SETS:
            rows, prior = self._named(name, self.split), self._prior(name)
            logits = logits_for(detector, rows)
            own = logits + prior_shift(prior, detector.class_prior)
            results[name] = {"prior": prior, "own_prior": scores_of(own, rows)}
        return results

    def spans(self) -> Result:
        """SemEval's own metric, and character F1 on the counterfactuals of the ordinary reviews."""
        detector = Detector(self.model, engine=self.detector.engine, threshold=0)
        rows = self._named("semeval2020-spans", self.split)
        each = [span_metrics([row["text"]], [spans], [row]) for row, spans in _spans(detector, rows)]
        results = {
            f"semeval2020_{name}": _mean([row[f"span_{name}"] for row in each]) for name in ("f1", "exact_match")
        }
        # No choice is made by these spans, so the validation reviews can add to the test reviews.
        for language in SPAN_LANGUAGES if self.split == "test" else ():
            labels = [
                row for part in ("validation", "test") for row in ordinary_reviews(part)[language] if row["label"]
            ]
            pairs = _spans(detector, with_text(labels, self.data_dir))
            results[language] = _mean([character_f1(spans, row) for row, spans in pairs])
        return results

    def behaviour(self) -> Result:
        """For each kind and language: how many sentences are labelled rightly, out of how many."""
        rows = read_labels(OWN_TEST_DATA / "behaviour.csv")
        predicted = logits_for(self.detector, rows).argmax(1).tolist()
        table: Result = defaultdict(lambda: defaultdict(lambda: [0, 0]))
        for row, label in zip(rows, predicted, strict=True):
            cell = table[row["kind"]][row["language"]]
            cell[0] += label == row["label"]
            cell[1] += 1
        return table

    def _ordinary_reviews(self) -> dict[str, list[Sentence]]:
        return {language: with_text(rows, self.data_dir) for language, rows in ordinary_reviews(self.split).items()}

    def _feedback(self) -> dict[str, list[Sentence]]:
        by_language: dict[str, list[Sentence]] = defaultdict(list)
        for corpus, reviews in benchmark(self.split, self.data_dir).items():
            by_language[language_of(corpus)] += (row for review in reviews for row in labelled_sentences(review))
        return by_language

    def _on_all_reviews(self, detector: Detector) -> Result:
        ordinary, feedback, results = self._ordinary_reviews(), self._feedback(), {}
        for language in sorted({*ordinary, *feedback}):
            logits = logits_for(detector, rows := ordinary.get(language, []) + feedback.get(language, []))
            results[language] = scores_of(logits, rows) | {"found": np.flatnonzero(logits.argmax(1)).tolist()}
        return results

    def _by_language(self, detector: Detector, sentences: dict[str, list[Sentence]]) -> Result:
        return {language: scores_of(logits_for(detector, rows), rows) for language, rows in sentences.items()}

    def _prior(self, name: str) -> float:
        return float(np.mean([row["label"] for row in self._named(name, "train")]))

    def _named(self, name: str, split: str) -> list[Sentence]:
        return named_split(name, split, self.data_dir)


def named_split(name: str, split: str, data_dir: Path) -> list[Sentence]:
    return load_corpus(DataArguments(dataset_name=name, data_dir=str(data_dir)), [split]).splits[split].to_list()


def character_f1(predicted: Result, gold: Result) -> float:
    """A character counts as right if it is in the same kind of span on both sides."""
    ours, theirs = (
        {(name, place) for name in SPAN_NAMES if spans[name] for place in range(*spans[name])}
        for spans in (predicted, gold)
    )
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def logits_for(detector: Detector, rows: list[Sentence]) -> np.ndarray:
    found = np.array([result["probability"] for result in detector.detect([row["text"] for row in rows], split=False)])
    return np.log(np.stack([1 - found, found], axis=1) + 1e-12)


def scores_of(logits: np.ndarray, rows: list[Sentence]) -> Result:
    labels = np.array([row["label"] for row in rows])
    counts = {"sentences": len(labels), "counterfactuals": int(labels.sum())}
    return counts | classification_metrics(logits, labels) | bootstrap_intervals(logits.argmax(1), labels, 2)


def _spans(detector: Detector, rows: list[Sentence]) -> list[tuple[Sentence, Result]]:
    results = detector.detect([row["text"] for row in rows], split=False)
    spans = [{name: r[name] and (r[name]["start"], r[name]["end"]) for name in SPAN_NAMES} for r in results]
    return list(zip(rows, spans, strict=True))


def _mean(values: list[float]) -> Result:
    """With a 95% interval from resampling the sentences."""
    means = np.random.default_rng(0).choice(values, (_RESAMPLES, len(values))).mean(1)
    low, high = np.quantile(means, [0.025, 0.975]).tolist()
    return {"mean": float(np.mean(values)), "low": low, "high": high, "sentences": len(values)}


PARTS = (
    *("ordinary_reviews", "feedback", "all_reviews", "screened_public_sets"),
    *("all_reviews_by_encoder", "public_sets", "spans", "behaviour"),
)


def run_by(engine: str) -> Result:
    return {"engine": engine, "processor": device_name()}


def save_result(name: str, parts: Result) -> None:
    """Adds to the file, one part a line."""
    path = RESULTS / f"{name}.json"
    result = (json.loads(path.read_text()) if path.exists() else {}) | parts
    rounded = json.loads(json.dumps(result), parse_float=lambda number: round(float(number), 4))
    path.write_text("{\n" + ",\n".join(f'"{key}": {json.dumps(value)}' for key, value in rounded.items()) + "\n}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a ready detector, or a checkpoint's folder")
    parser.add_argument("--data_dir", type=Path, required=True, help="the folder that holds reviews/")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--split", default="test", choices=("test", "validation"))
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    detector = Detector(options.model, engine=options.engine, screen=False)
    scorer = Scorer(options.model, detector, options.split, options.data_dir)
    name = Path(options.model).name.removeprefix("ready:") + ("" if options.split == "test" else "-validation")
    for part in options.only:
        save_result(name, {f"{part}_run": run_by(detector.engine), part: getattr(scorer, part)()})


if __name__ == "__main__":
    main()
