"""How a ranking compares with the labelled asks of the same reviews."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.stats import binomtest, bootstrap

TOP = 10
Review = dict[str, Any]


def product_asks(review: Review) -> list[dict[str, Any]]:
    return [ask for ask in review["asks"] if ask["kind"] == "product"]


def f1_score(truth: Sequence[bool], found: Sequence[bool]) -> dict[str, Any]:
    """With a 95% interval from resampling the reviews."""

    def f1(truth: np.ndarray, found: np.ndarray, axis: int = -1) -> np.ndarray:
        return 2 * (truth * found).sum(axis) / np.maximum(truth.sum(axis) + found.sum(axis), 1)

    pair = np.array(truth, float), np.array(found, float)
    interval = bootstrap(pair, f1, paired=True, n_resamples=2000, method="percentile", rng=0).confidence_interval
    both = float(pair[0] @ pair[1])
    parts = {"precision": both / max(sum(found), 1), "recall": both / max(sum(truth), 1), "positives": sum(truth)}
    return {"value": float(f1(*pair)), "interval": list(map(float, interval)), **parts}


def share(count: int, total: int) -> dict[str, Any]:
    interval = binomtest(count, total).proportion_ci() if total else (0, 1)
    return {"value": count / max(total, 1), "interval": list(map(float, interval)), "count": count, "of": total}


def b_cubed(truth: Sequence[Hashable], guess: Sequence[Hashable | None]) -> dict[str, Any]:
    """An ask without a group is a group of its own. The interval comes from resampling the asks' own scores."""
    pairs = [
        (wish, (place,) if group is None else group)
        for place, (wish, group) in enumerate(zip(truth, guess, strict=True))
    ]
    both, true_sizes, sizes = Counter(pairs), Counter(truth), Counter(group for _, group in pairs)
    precisions = np.array([both[pair] / sizes[pair[1]] for pair in pairs])
    recalls = np.array([both[pair] / true_sizes[pair[0]] for pair in pairs])

    def f1(precisions: np.ndarray, recalls: np.ndarray, axis: int = -1) -> np.ndarray:
        return 2 / (1 / precisions.mean(axis) + 1 / recalls.mean(axis))

    resampled = bootstrap((precisions, recalls), f1, paired=True, n_resamples=2000, method="percentile", rng=0)
    parts = {"precision": float(precisions.mean()), "recall": float(recalls.mean())}
    return {
        "value": float(f1(precisions, recalls)),
        "interval": list(map(float, resampled.confidence_interval)),
        **parts,
    }


def ranking_scores(reviews: Sequence[Review], placed: Iterable[tuple[int, int | None]]) -> dict[str, Any]:
    """`placed` has each found ask's row and the rank of its group.

    A group stands for the wish that most of its reviews have, and a review belongs if it has that wish.
    A wish that ties with the tenth counts as one of the true top ten.
    """
    wishes = [dict.fromkeys(ask["wish"] for ask in product_asks(review)) for review in reviews]
    rows: dict[int | None, set[int]] = defaultdict(set)
    for row, rank in placed:
        rows[rank].add(row)
    found = set().union(*rows.values())
    sizes = Counter(wish for own in wishes for wish in own)
    least = max(2, sizes.most_common(TOP)[-1][1])
    top = [sorted(rows[rank]) for rank in range(1, TOP + 1) if rank in rows]
    mains = [_commonest(Counter(wish for row in group for wish in wishes[row])) for group in top]
    return {
        "reviews": len(reviews),
        "asks": sum(len(product_asks(review)) for review in reviews),
        "asking": f1_score(list(map(bool, wishes)), [row in found for row in range(len(reviews))]),
        "true_top_ten_found": len({wish for wish, _ in mains if sizes[wish] >= least}),
        "reviews_of_the_true_tenth": least,
        "members_belonging": share(sum(count for _, count in mains), sum(map(len, top))),
        "top_ten": [[wish, count, len(group)] for (wish, count), group in zip(mains, top, strict=True)],
    }


def _commonest(counts: Mapping[str, int]) -> tuple[str, int]:
    return max(counts.items(), key=lambda entry: entry[1], default=("", 0))
