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
    runs = [*system, *baseline]
    resampled = confusion_scores(_resampled_confusions(runs, labels, num_labels, draw))[metric]
    cells = [np.bincount(labels * num_labels + run, minlength=num_labels**2) for run in runs]
    observed = confusion_scores(np.reshape(cells, (-1, num_labels, num_labels)))[metric]
    differences = resampled[: len(system)].mean(0) - resampled[len(system) :].mean(0)
    sides = [side for side in np.split(observed, [len(system)]) if len(side) > 1]
    if sides:
        error = np.sqrt(sum(side.var(ddof=1) / len(side) for side in sides))
        differences += error * draw.standard_t(sum(len(side) - 1 for side in sides), RESAMPLES)
    low, high = np.quantile(differences, _TAILS).tolist()
    beyond_zero = min((differences <= 0).sum(), (differences >= 0).sum())
    return {
        "difference": float(observed[: len(system)].mean() - observed[len(system) :].mean()),
        "low": low,
        "high": high,
        "p": float(min(1, 2 * (beyond_zero + 1) / (RESAMPLES + 1))),
    }


def _resampled_confusions(
    runs: Sequence[np.ndarray], labels: np.ndarray, num_labels: int, draw: np.random.Generator
) -> np.ndarray:
    """Runs × resamples × true × predicted. Sentences that all runs treat alike are drawn as one kind."""
    kinds, counts = np.unique(labels * num_labels + np.stack(runs), axis=1, return_counts=True)
    drawn = draw.multinomial(len(labels), counts / len(labels), RESAMPLES).astype(float)
    return (drawn @ np.eye(num_labels**2)[kinds]).reshape(len(runs), RESAMPLES, num_labels, num_labels)
