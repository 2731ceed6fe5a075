"""From sets of finds to wishes with shares and ratings."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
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

_SCALES = (5, 7, 10, 20, 100)
_WEIGHTS: dict[str, Callable[[Wish], float]] = {
    "documents": lambda wish: wish.documents,
    "stars": lambda wish: (wish.rating and wish.rating.at_stake) or 0,
    "thumbs-up": lambda wish: wish.thumbs_up or 0,
}


@dataclass(frozen=True)
class Population:
    """The documents that a share is taken of: all of them, or a slice."""

    size: int | None
    rated: int = 0  # 0 unless the file has all of them
    rating_sum: float = 0.0


class Tally:
    """Counts documents. Its arrays have an entry for each one in the file."""

    def __init__(
        self, detections: Detections, rating: Column | None, authors: Column | None, thumbs_up: np.ndarray | None = None
    ) -> None:
        self.thumbs_up, self.rating_name = thumbs_up, rating and rating.name
        self.has_all = detections.why_no_rates() is None
        self.ratings = np.full(len(detections.rows), np.nan) if rating is None else numbers_in(rating)
        self.authors = None if authors is None else cluster_numbers(authors)
        summary = detections.summary
        if self.has_all:
            [self.everything] = self.populations(np.zeros(len(detections.rows), int), 1)
        else:
            self.everything = Population(
                summary.documents if summary and summary.rows_written == len(detections) else None
            )

    @property
    def rating_scale(self) -> int | None:
        """The best rating that could be given, or None without ratings."""
        if np.isnan(self.ratings).all():
            return None
        best = math.ceil(np.nanmax(self.ratings))
        return next((scale for scale in _SCALES if best <= scale), best)

    def populations(self, codes: np.ndarray, count: int) -> list[Population]:
        if not self.has_all:
            return [Population(None)] * count
        weights = (None, ~np.isnan(self.ratings), np.nan_to_num(self.ratings))
        sums = (np.bincount(codes, weight, count) for weight in weights)
        return [Population(int(size), int(rated), float(total)) for size, rated, total in zip(*sums, strict=True)]

    def repetition(self, documents: np.ndarray) -> float:
        """How many of these documents count as one, because an author who has a wish tends to repeat it."""
        if self.authors is None or not len(documents):
            return 1.0
        return float((np.unique(self.authors[documents], return_counts=True)[1] ** 2).sum() / len(documents))

    def wish(self, name: str, kind: str, finds: list[Find], among: Population, is_new: bool = False) -> Wish:
        """Still without a rank."""
        documents = documents_of(finds)
        share, rating = self._share(documents, among), self._rating(documents, among)
        thumbs_up = None if self.thumbs_up is None else int(self.thumbs_up[documents].sum())
        return Wish(None, name, kind, finds, quotes_for(name, finds), share, rating, is_new, thumbs_up)

    def _share(self, documents: np.ndarray, among: Population) -> Share | None:
        if not among.size:
            return None
        size = among.size / self.repetition(documents)
        return Share(*map(float, exact_interval(np.array(len(documents) / among.size), np.array(size))))

    def _rating(self, documents: np.ndarray, among: Population) -> Rating | None:
        given = self.ratings[documents]
        given = given[~np.isnan(given)]
        if not len(given):
            return None
        others = among.rated - len(given)
        rest = float(among.rating_sum - given.sum()) / others if others > 0 else None
        return Rating(
            float(given.mean()), len(given), rest, None if rest is None else rest - among.rating_sum / among.rated
        )


def documents_of(finds: Iterable[Find]) -> np.ndarray:
    return np.array(sorted({find.document for find in finds}), int)


def ranked(wishes: Sequence[Wish], sort: str = "documents") -> list[tuple[int, Wish]]:
    """The wishes in order and with their ranks, each with the position that it had. Ties keep their order."""
    weight = _WEIGHTS[sort]
    order = sorted(enumerate(wishes), key=lambda at: (KINDS.index(at[1].kind), -weight(at[1]), -at[1].documents))
    ranks: Counter[str] = Counter()
    result = []
    for position, wish in order:
        ranks[wish.kind] += 1
        result.append((position, replace(wish, rank=ranks[wish.kind])))
    return result
