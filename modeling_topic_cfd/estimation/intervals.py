"""95% intervals for shares that are small, and whose units come in clusters."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, stdtrit

_TAIL = 0.025


class Estimates(NamedTuple):
    """Shares and their limits, as arrays of one shape."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True)
class GroupCounts:
    """One entry for each group."""

    total: np.ndarray
    found: np.ndarray
    clusters: np.ndarray
    effective_size: np.ndarray  # how many independent units would give the same precision
    least_size: np.ndarray  # what that would be if all units of a cluster always agreed

    @property
    def rates(self) -> Estimates:
        return exact_interval(self.found / self.total, self.effective_size)


def exact_interval(share: np.ndarray, size: np.ndarray) -> Estimates:
    """Clopper and Pearson's interval, for sizes that need not be whole. A size of 0 gives 0 to 1."""
    hits, misses = share * size, (1 - share) * size
    low = np.where(hits > 0, betaincinv(hits, misses + 1, _TAIL), 0.0)
    high = np.where(misses > 0, betaincinv(hits + 1, misses, 1 - _TAIL), 1.0)
    return Estimates(share, low, high)


def differences(shares: Estimates, other: int) -> Estimates:
    """Each share less the one at position `other`, by Newcombe's method, which takes the two to be independent."""
    value, down, up = shares.value - shares.value[other], shares.value - shares.low, shares.high - shares.value
    return Estimates(value, value - np.hypot(down, up[other]), value + np.hypot(up, down[other]))


def count_groups(found: np.ndarray, group: np.ndarray, cluster: np.ndarray) -> GroupCounts:
    """The arguments have one entry for each unit. Groups are numbered from 0, without gaps.

    The variance is the jackknife's, which leaves out each cluster in turn. It becomes an effective size, as in Korn and
    Graubard's interval: a bootstrap's percentiles would say "0% to 0%" wherever nothing was found.
    """
    width = int(cluster.max()) + 1
    pairs, pair_of_unit = np.unique(group.astype(np.int64) * width + cluster, return_inverse=True)
    owner, sizes, hits = pairs // width, np.bincount(pair_of_unit), np.bincount(pair_of_unit, found)
    total, positives, clusters = np.bincount(owner, sizes), np.bincount(owner, hits), np.bincount(owner)
    share = positives / total

    shift_if_left_out = (hits - share[owner] * sizes) / np.maximum(total[owner] - sizes, 1)
    variance = np.bincount(owner, shift_if_left_out**2) * (clusters - 1) / clusters
    usual_cluster_size = np.bincount(owner, sizes**2) / total
    # A few finds can't show how finds bunch, so one imagined find counts as bunching as badly as is possible.
    design_effect = (variance * total**2 + usual_cluster_size) / (total * share * (1 - share) + 1)
    # If a few prolific authors happen to have no finds, the jackknife misses their variance. The others show it.
    design_effect = np.maximum(design_effect, 1 + (usual_cluster_size - 1) * _correlation(owner, sizes, hits, share))
    least_size = total / usual_cluster_size
    size = total / np.maximum(design_effect, 1) * (_t_quantile(total) / _t_quantile(least_size)) ** 2
    size = np.where(clusters > 1, np.maximum(size, least_size), 1.0)
    return GroupCounts(total.astype(int), positives.astype(int), clusters, size, least_size)


def _correlation(owner: np.ndarray, sizes: np.ndarray, hits: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Between two units of one cluster, for each group. Large and small clusters count about equally."""
    expected = share[owner]
    products = (hits - expected * sizes) ** 2 - hits * (1 - expected) ** 2 - (sizes - hits) * expected**2
    if_all_agreed = np.bincount(owner, 1 - 1 / sizes) * share * (1 - share)
    return np.bincount(owner, products / sizes**2) / np.where(if_all_agreed > 0, if_all_agreed, np.inf)


def _t_quantile(count: np.ndarray) -> np.ndarray:
    return stdtrit(np.maximum(count - 1, 1), 1 - _TAIL)
