"""From sets of finds to wishes with shares and ratings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..columns.authors import cluster_numbers
from ..columns.column import Column
from ..columns.ratings import numbers_in
from ..detections.detections import Detections
from ..estimation.intervals import exact_interval
from ..model.asks import KINDS
from .quotes import quotes_for
from .results import Find, Rating, Share, Wish


@dataclass(frozen=True)
class Population:
    """The documents that a share is taken of: all of them, or a slice."""

    size: int | None
    rated: int = 0  # 0 unless the file has all of them
    rating_sum: float = 0.0


class Tally:
    """Counts documents. Its arrays have an entry for each one in the file."""

    def __init__(self, detections: Detections, rating: Column | None, authors: Column | None) -> None:
        self.has_all = detections.why_no_rates() is None
        self._ratings = np.full(len(detections.rows), np.nan) if rating is None else numbers_in(rating)
        self._authors = None if authors is None else cluster_numbers(authors)
        summary = detections.summary
        if self.has_all:
            [self.everything] = self.populations(np.zeros(len(detections.rows), int), 1)
        else:
            self.everything = Population(
                summary.documents if summary and summary.rows_written == len(detections) else None
            )

    def populations(self, codes: np.ndarray, count: int) -> list[Population]:
        if not self.has_all:
            return [Population(None)] * count
        weights = (None, ~np.isnan(self._ratings), np.nan_to_num(self._ratings))
        sums = (np.bincount(codes, weight, count) for weight in weights)
        return [Population(int(size), int(rated), float(total)) for size, rated, total in zip(*sums, strict=True)]

    def repetition(self, documents: np.ndarray) -> float:
        """How many of these documents count as one, because an author who has a wish tends to repeat it."""
        if self._authors is None or not len(documents):
            return 1.0
        return float((np.unique(self._authors[documents], return_counts=True)[1] ** 2).sum() / len(documents))

    def wish(self, name: str, kind: str, finds: list[Find], among: Population, is_new: bool = False) -> Wish:
        """Still without a rank."""
        documents = documents_of(finds)
        share, rating = self._share(documents, among), self._rating(documents, among)
        return Wish(None, name, kind, finds, quotes_for(name, finds), share, rating, is_new)

    def _share(self, documents: np.ndarray, among: Population) -> Share | None:
        if not among.size:
            return None
        size = among.size / self.repetition(documents)
        return Share(*map(float, exact_interval(np.array(len(documents) / among.size), np.array(size))))

    def _rating(self, documents: np.ndarray, among: Population) -> Rating | None:
        given = self._ratings[documents]
        given = given[~np.isnan(given)]
        if not len(given):
            return None
        others = among.rated - len(given)
        rest = float(among.rating_sum - given.sum()) / others if others > 0 else None
        return Rating(float(given.mean()), len(given), rest)


def documents_of(finds: Iterable[Find]) -> np.ndarray:
    return np.array(sorted({find.document for find in finds}), int)


def ranked(wishes: Sequence[Wish]) -> list[tuple[int, Wish]]:
    """The wishes in order and with their ranks, each with the position that it had. Ties keep their order."""
    order = sorted(enumerate(wishes), key=lambda entry: (KINDS.index(entry[1].kind), -entry[1].documents))
    ranks: Counter[str] = Counter()
    result = []
    for position, wish in order:
        ranks[wish.kind] += 1
        result.append((position, replace(wish, rank=ranks[wish.kind])))
    return result
