"""How often the 95% intervals of `topic-cfd rates` hold the true rate, on simulated corpora.

python -m benchmarks.rate_coverage
"""

import argparse
import time
from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from modeling_topic_cfd.estimation.correction import Labels, correct
from modeling_topic_cfd.estimation.intervals import Estimates, count_groups
from modeling_topic_cfd.estimation.sample import draw, stratify

from .common import save_result

SENTENCES_PER_DOCUMENT = 4  # the mean of a geometric distribution
# Beta(k·rate, k·(1 − rate)) gives each cluster its own rate. Two of its sentences then correlate by 1 / (k + 1).
CONCENTRATION = 4


@dataclass(frozen=True)
class Scenario:
    """The tuples have a value for each group."""

    name: str
    documents: int = 2000
    rates: tuple[float, ...] = (0.02,)
    recalls: tuple[float, ...] = (0.85,)
    false_alarms: tuple[float, ...] = (0.01,)
    shares: tuple[float, ...] = (1.0,)
    authors: int | None = None  # the clusters, of very unequal sizes; otherwise documents are
    unit: str = "sentence"
    labels: int = 400
    sample_by_group: bool = False
    pool: bool = True  # false for a column that is named as a language
    confident_misses: float = 0.3  # the share of misses with a probability below 0.02


_LANGUAGES: dict[str, Any] = {"rates": (0.02, 0.03, 0.02), "shares": (0.7, 0.2, 0.1), "documents": 3000}
_LANGUAGES |= {"recalls": (0.9, 0.8, 0.5), "false_alarms": (0.005, 0.04, 0.01)}
SCENARIOS = [
    Scenario("2% of sentences"),
    Scenario("20% of sentences", rates=(0.2,)),
    Scenario("0.2% of sentences", rates=(0.002,), false_alarms=(0.001,)),
    Scenario("30 documents", documents=30, labels=50),
    Scenario("100 labels", labels=100),
    Scenario("2,000 labels", labels=2000),
    Scenario("every miss is confident", recalls=(0.7,), confident_misses=1.0),
    Scenario("200 authors", authors=200),
    Scenario("20 authors", authors=20, rates=(0.1,)),
    Scenario("documents counted", unit="document"),
    Scenario("three languages, sampled by language", labels=600, sample_by_group=True, **_LANGUAGES),
    Scenario("three languages, one sample", labels=200, pool=False, **_LANGUAGES),
    Scenario("three languages, not named as such", labels=200, **_LANGUAGES),
    Scenario("a small group, same errors", 3000, (0.02, 0.1), (0.85, 0.85), (0.01, 0.01), (0.96, 0.04)),
]


def true_rates(scenario: Scenario) -> tuple[np.ndarray, np.ndarray]:
    """Of each group: the share that is counterfactual, and the share that the detector finds."""
    rate, recall, false_alarms = map(np.array, (scenario.rates, scenario.recalls, scenario.false_alarms))
    if scenario.unit == "sentence":
        return rate, rate * recall + (1 - rate) * false_alarms
    own = np.random.default_rng(0).beta(CONCENTRATION * rate, CONCENTRATION * (1 - rate), (4_000_000, len(rate)))

    def at_least_one(chance: np.ndarray) -> np.ndarray:
        return (chance * SENTENCES_PER_DOCUMENT / (1 + chance * (SENTENCES_PER_DOCUMENT - 1))).mean(axis=0)

    return at_least_one(own), at_least_one(own * recall + (1 - own) * false_alarms)


def corpus(scenario: Scenario, random: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Each unit's group, cluster, true label, detected label and probability."""
    lengths = random.geometric(1 / SENTENCES_PER_DOCUMENT, scenario.documents)
    cluster = np.arange(scenario.documents)
    if scenario.authors:
        activity = random.lognormal(size=scenario.authors)
        cluster = random.choice(scenario.authors, scenario.documents, p=activity / activity.sum())
    group_of_cluster = random.choice(len(scenario.shares), scenario.documents, p=scenario.shares)
    mean = np.array(scenario.rates)[group_of_cluster]
    own_rate = random.beta(CONCENTRATION * mean, CONCENTRATION * (1 - mean))
    cluster = np.repeat(cluster, lengths)
    group, size = group_of_cluster[cluster], len(cluster)
    true = random.random(size) < own_rate[cluster]
    found = random.random(size) < np.where(
        true, np.take(scenario.recalls, group), np.take(scenario.false_alarms, group)
    )
    is_confident = random.random(size) < np.where(true, scenario.confident_misses, 0.92)
    low = np.where(is_confident, 0.02, 0.5) * random.random(size) ** 2
    probability = np.where(found, 1 - 0.5 * random.random(size) ** np.where(true, 4, 1), low)
    columns = (group, cluster, true, found, probability)
    if scenario.unit == "document":
        return tuple(np.maximum.reduceat(column, np.cumsum(lengths) - lengths) for column in columns)
    return columns


def simulate(scenario: Scenario, runs: int, random: np.random.Generator) -> list[dict[str, Any]]:
    """The raw interval is for the share that the detector finds, and the corrected one for the true share."""
    true_rate, detected_rate = true_rates(scenario)
    seen: dict[tuple[str, str], list[tuple[float, ...]]] = defaultdict(list)

    def note(names: list[str], kinds: Any, estimates: Estimates, targets: np.ndarray) -> None:
        for name, kind, *figures in zip(names, kinds, targets, *estimates, strict=True):
            seen[name, str(kind)].append(tuple(figures))

    for _ in range(runs):
        group, cluster, true, found, probability = corpus(scenario, random)
        stratum = stratify(found, probability, group * scenario.sample_by_group)
        chosen = draw(stratum, probability, scenario.labels, random)
        labels = Labels(stratum, chosen, true[chosen])
        whole = [np.atleast_1d(rates @ scenario.shares) for rates in (true_rate, detected_rate)]
        views = [(["all"], group * 0, whole[0], whole[1])]
        if len(true_rate) > 1:
            views.append(([f"group {number + 1}" for number in range(len(true_rate))], group, true_rate, detected_rate))
        for names, by, true_target, detected_target in views:
            counts = count_groups(found, by, cluster)
            correction = correct(found, by, counts, labels, scenario.pool)
            note(names, ["raw"] * len(names), counts.rates, detected_target)
            note(names, ["raw, as the true rate"] * len(names), counts.rates, true_target)
            note(names, correction.method, correction.rates, true_target)
    return [{"group": name, "interval": kind} | _summary(np.array(rows)) for (name, kind), rows in sorted(seen.items())]


def _summary(rows: np.ndarray) -> dict[str, Any]:
    target, value, low, high = rows.T
    if np.isnan(value).all():
        return {"runs": len(rows)}
    figures = {"target": target[0], "mean": value.mean(), "median_low": np.median(low), "median_high": np.median(high)}
    figures["coverage"] = ((low <= target) & (target <= high)).mean()
    return {"runs": len(rows)} | {name: round(float(figure), 4) for name, figure in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs, started = parser.parse_args().runs, time.process_time()
    results = [
        asdict(scenario) | {"results": simulate(scenario, runs, np.random.default_rng(seed))}
        for seed, scenario in enumerate(SCENARIOS)
    ]
    save_result(
        "rate_coverage", {"runs": runs, "cpu_seconds": round(time.process_time() - started), "scenarios": results}
    )


if __name__ == "__main__":
    main()
