"""Average linkage of unit vectors, without a table of all their distances."""

import numpy as np

_PRODUCTS_AT_ONCE = 1 << 24


def average_linkage(vectors: np.ndarray, weights: np.ndarray, threshold: float) -> np.ndarray:
    """A label for each vector. Two clusters are joined while their members' mean cosine is at least `threshold`.

    That mean is the product of the clusters' centres. Joining never brings a third cluster nearer, so all pairs that
    are each other's nearest can be joined at once, and a cluster with none near enough is finished.
    """
    centres, sizes = vectors.astype(np.float32), weights.astype(np.float32)
    labels, nearest = np.arange(len(vectors)), np.zeros(len(vectors), int)
    active = stale = labels.copy()
    while len(active) > 1:
        places, likeness = nearest_rows(centres[stale], centres[active], np.searchsorted(active, stale))
        nearest[stale] = active[places]
        finished = stale[likeness < threshold]
        active = np.setdiff1d(active, finished, assume_unique=True)
        kept = active[(nearest[nearest[active]] == active) & (active < nearest[active])]
        kept = kept[~np.isin(nearest[kept], finished)]
        if not len(kept) and not len(finished):  # Rounding has made a ring of clusters that are equally near.
            kept = active[:1]
        gone = nearest[kept]
        share = (sizes[gone] / (sizes[kept] + sizes[gone]))[:, None]
        centres[kept] += share * (centres[gone] - centres[kept])
        sizes[kept] += sizes[gone]
        labels[gone] = kept
        active = np.setdiff1d(active, gone, assume_unique=True)
        stale = active[np.isin(active, kept) | np.isin(nearest[active], np.concatenate([kept, gone, finished]))]
    while (labels[labels] != labels).any():
        labels = labels[labels]
    return labels


def nearest_rows(vectors: np.ndarray, rows: np.ndarray, own: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """For each vector, the row with which it has the highest product, and that product. Its `own` row is left out."""
    places, products = np.empty(len(vectors), int), np.empty(len(vectors), np.float32)
    step = max(1, _PRODUCTS_AT_ONCE // len(rows))
    for first in range(0, len(vectors), step):
        part = slice(first, first + step)
        table = vectors[part] @ rows.T
        lines = np.arange(len(table))
        if own is not None:
            table[lines, own[part]] = -np.inf
        places[part] = table.argmax(axis=1)
        products[part] = table[lines, places[part]]
    return places, products
