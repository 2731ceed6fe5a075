"""Keeping each source's class shares out of what the model learns."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import datasets
import numpy as np

from ..errors import InputError
from ..model.label_prior import Prior, prior_distribution
from .survey import class_shares


class SourcePriors:
    """Training adds log(the source's prior / the reference prior) to each sentence's logits.

    The offset then explains why one source has more positives than another, and the model's own output is that under
    the reference prior (logit adjustment, Menon et al. 2021).
    """

    def __init__(self, dataset: Any, labels: Sequence[int], reference: Prior, num_labels: int) -> None:
        if not isinstance(dataset, datasets.Dataset):
            raise InputError("reference_prior needs the training data as a datasets.Dataset.")
        try:
            self.reference = prior_distribution(reference, num_labels)
        except ValueError as error:
            raise InputError(f"reference_prior: {error}") from error
        counts: dict[Any, Counter[int]] = {}
        for source, label in zip(sources_of(dataset), labels, strict=True):
            counts.setdefault(source, Counter())[label] += 1
        self.shares = {source: class_shares(counted, num_labels) for source, counted in counts.items()}
        self.overall = class_shares(Counter(labels), num_labels)

    def offsets(self, dataset: datasets.Dataset) -> np.ndarray:
        """One row per sentence. A source that training didn't see gets the shares of all the training data."""
        shares = [self.shares.get(source, self.overall) for source in sources_of(dataset)]
        return np.log(np.array(shares) / self.reference)


def sources_of(dataset: datasets.Dataset) -> list[Any]:
    return dataset.with_format(None)["source"][:] if "source" in dataset.column_names else [None] * len(dataset)
