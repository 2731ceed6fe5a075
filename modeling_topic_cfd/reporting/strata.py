"""Which units go into a sample to label."""

import numpy as np

# The detector's decision is one more boundary, wherever its threshold lay.
BANDS = ("unlikely", "doubtful", "near miss", "likely", "very likely")
_NOT_FOUND_EDGES, _FOUND_EDGE = (0.02, 0.15), 0.9
# Probabilities near 0 and 1 are usually overconfident.
_PLAUSIBLE_SHARES = (0.01, 0.95)


def stratify(found: np.ndarray, probability: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Each unit's stratum: its group's number × the number of bands + its band."""
    first_found_band = len(_NOT_FOUND_EDGES) + 1
    band = np.where(found, first_found_band + (probability >= _FOUND_EDGE), np.digitize(probability, _NOT_FOUND_EDGES))
    return group.astype(np.int64) * len(BANDS) + band


def draw(stratum: np.ndarray, probability: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """The positions of `size` units, shuffled, so that the first so many are a random sample of each stratum too."""
    length = (int(stratum.max()) // len(BANDS) + 1) * len(BANDS)
    sizes = np.bincount(stratum, minlength=length)
    expected = (np.bincount(stratum, probability, length) / np.maximum(sizes, 1)).clip(*_PLAUSIBLE_SHARES)
    by_group = sizes.reshape(-1, len(BANDS))
    spreads = by_group * np.sqrt(expected * (1 - expected)).reshape(by_group.shape)
    budgets = _share_out(size, np.ones(len(by_group)), by_group.sum(axis=1))
    quotas = np.concatenate([_quotas(*group) for group in zip(budgets, spreads, by_group, strict=True)])
    members = np.split(np.argsort(stratum, kind="stable"), np.cumsum(sizes)[:-1])
    chosen = [random.choice(units, quota, replace=False) for units, quota in zip(members, quotas, strict=True) if quota]
    return random.permutation(np.concatenate(chosen))


def _quotas(budget: int, spreads: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Half by Neyman's rule, which is best for the rate, and half evenly, which gives fine-tuning its hard cases."""
    return _share_out(budget, spreads / spreads.sum() + 1 / np.count_nonzero(sizes), sizes)


def _share_out(total: int, wishes: np.ndarray, capacities: np.ndarray) -> np.ndarray:
    """Whole numbers in proportion to the wishes, none above its capacity, and 1 for each before any gets 2."""
    turns = [np.arange(min(capacity, total)) / wish for wish, capacity in zip(wishes, capacities, strict=True)]
    owners = np.repeat(np.arange(len(turns)), [len(own) for own in turns])
    return np.bincount(owners[np.argsort(np.concatenate(turns), kind="stable")[:total]], minlength=len(turns))
