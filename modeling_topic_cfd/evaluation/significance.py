"""How much a score could owe to the choice of test sentences and of seeds."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 2000
_TAILS = (0.025, 0.975)


def confusion_scores(confusion: np.ndarray) -> dict[str, np.ndarray]:
    """Accuracy, MCC and F1 of many matrices at once, each true class × predicted class."""
    confusion = confusion.astype(float)
    true, predicted, right = confusion.sum(-1), confusion.sum(-2), np.diagonal(confusion, axis1=-2, axis2=-1)
    total = true.sum(-1)
    spread = np.sqrt((total**2 - (true**2).sum(-1)) * (total**2 - (predicted**2).sum(-1)))
    f1 = 2 * right / (true + predicted).clip(min=1)
    return {
        "accuracy": right.sum(-1) / total,
        "mcc": (right.sum(-1) * total - (true * predicted).sum(-1)) / spread.clip(min=1),
        "f1": f1[..., 1] if f1.shape[-1] == 2 else f1.sum(-1) / (true + predicted > 0).sum(-1),
    }


def bootstrap_intervals(predicted: np.ndarray, labels: np.ndarray, num_labels: int) -> dict[str, float]:
    """95% intervals from resampling the sentences, as `mcc_low`, `mcc_high` and so on."""
    confusion = _resampled_confusions([predicted], labels, num_labels, np.random.default_rng(0))[0]
    return {
        f"{name}_{end}": float(value)
        for name, scores in confusion_scores(confusion).items()
        for end, value in zip(("low", "high"), np.quantile(scores, _TAILS), strict=True)
    }


def paired_test(
    system: Sequence[np.ndarray],
    baseline: Sequence[np.ndarray],
    labels: np.ndarray,
    num_labels: int,
    metric: str = "mcc",
) -> dict[str, float]:
    """The difference between two systems' mean scores, given each one's predictions for every seed.

    Each resample scores both on the same sentences, and adds the uncertainty of a mean over so few seeds, from
    Student's t. With one seed only the sentences count. `p` is two-sided.
    """
    draw = np.random.default_rng(0)
    return _difference(*_scores([*system, *baseline], labels, num_labels, metric, draw), len(system), draw)


def paired_worst_group_test(system: Sequence[np.ndarray], baseline: Sequence[np.ndarray]) -> dict[str, float]:
    """`paired_test` for the accuracy on the worst group. Each of its arrays is a group's: seeds × whether right."""
    draw = np.random.default_rng(0)
    groups = [np.concatenate(both).astype(int) for both in zip(system, baseline, strict=True)]
    accuracies = [_scores(list(runs), np.ones(runs.shape[1], int), 2, "accuracy", draw) for runs in groups]
    observed, resampled = (np.min(part, axis=0) for part in zip(*accuracies, strict=True))
    return _difference(observed, resampled, len(system[0]), draw)


def mean_interval(runs: Sequence[np.ndarray], labels: np.ndarray, num_labels: int, metric: str) -> list[float]:
    """A 95% interval for one system's mean score, which allows for the sentences and the seeds as above."""
    draw = np.random.default_rng(0)
    observed, resampled = _scores(runs, labels, num_labels, metric, draw)
    return np.quantile(resampled.mean(0) + _seed_noise([observed], draw), _TAILS).tolist()


def _scores(
    runs: Sequence[np.ndarray], labels: np.ndarray, num_labels: int, metric: str, draw: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Each run's score, and its scores on the resamples."""
    cells = [np.bincount(labels * num_labels + run, minlength=num_labels**2) for run in runs]
    observed = confusion_scores(np.reshape(cells, (-1, num_labels, num_labels)))[metric]
    return observed, confusion_scores(_resampled_confusions(runs, labels, num_labels, draw))[metric]


def _difference(observed: np.ndarray, resampled: np.ndarray, split: int, draw: np.random.Generator) -> dict[str, float]:
    """Of the first `split` runs from the others."""
    differences = resampled[:split].mean(0) - resampled[split:].mean(0) + _seed_noise(np.split(observed, [split]), draw)
    low, high = np.quantile(differences, _TAILS).tolist()
    beyond_zero = min((differences <= 0).sum(), (differences >= 0).sum())
    return {
        "difference": float(observed[:split].mean() - observed[split:].mean()),
        "low": low,
        "high": high,
        "p": float(min(1, 2 * (beyond_zero + 1) / (RESAMPLES + 1))),
    }


def _seed_noise(systems: Sequence[np.ndarray], draw: np.random.Generator) -> np.ndarray | float:
    sides = [side for side in systems if len(side) > 1]
    if not sides:
        return 0.0
    error = np.sqrt(sum(side.var(ddof=1) / len(side) for side in sides))
    return error * draw.standard_t(sum(len(side) - 1 for side in sides), RESAMPLES)


def _resampled_confusions(
    runs: Sequence[np.ndarray], labels: np.ndarray, num_labels: int, draw: np.random.Generator
) -> np.ndarray:
    """Runs × resamples × true × predicted. Sentences that all runs treat alike are drawn as one kind."""
    kinds, counts = np.unique(labels * num_labels + np.stack(runs), axis=1, return_counts=True)
    drawn = draw.multinomial(len(labels), counts / len(labels), RESAMPLES).astype(float)
    return (drawn @ np.eye(num_labels**2)[kinds]).reshape(len(runs), RESAMPLES, num_labels, num_labels)
