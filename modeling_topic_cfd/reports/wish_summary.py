"""A ranking of wishes, arranged for readers: what stands out about each, and the groups that get a top ten."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..columns.dates import PERIODS
from ..columns.grouping import NO_DATE
from ..columns.labels import MISSING, label_of, period_name, time_axis
from ..model.asks import PRODUCT
from ..wish_ranking.ranking import Ranking
from ..wish_ranking.results import Breakdown, Slice, Wish

_MOST_CARDS = 24
_MOST_NAMED_GROUPS = 2


def all_entries(ranking: Ranking) -> list[Wish]:
    return [*ranking.wishes, *ranking.unranked]


def remarks(ranking: Ranking) -> dict[int, list[str]]:
    """What has passed a test, by the `id` of each wish, such as "More common in Dresses, Skirts"."""
    found: dict[int, list[str]] = defaultdict(list)
    places = defaultdict(list)
    for breakdown in ranking.breakdowns:
        for rise in breakdown.rises:
            within = f" in {MISSING.get(rise.within, rise.within)}" if rise.within else ""
            found[id(rise.wish)].append(f"Rising{within} since {period_name(rise.since)}")
        for part in breakdown.slices if breakdown.period is None else ():
            name = slice_name(breakdown, part)
            name = (
                name
                if any(map(str.isalpha, name)) and part.name not in MISSING
                else f"{breakdown.columns[0]} {name.lower()}"
            )
            for standing in part.standings:
                if standing.is_unusual:
                    places[id(standing.overall)].append((-standing.here.documents, name))
    for wish, unusual in places.items():
        names = [name for _, name in sorted(unusual)]
        more = f" and {len(names) - _MOST_NAMED_GROUPS} more" * (len(names) > _MOST_NAMED_GROUPS)
        found[wish].append(f"More common in {', '.join(names[:_MOST_NAMED_GROUPS])}{more}")
    return found


def slice_name(breakdown: Breakdown, part: Slice) -> str:
    return " / ".join(map(label_of, breakdown.columns, part.values))


def timeline(ranking: Ranking) -> Breakdown | None:
    return next((breakdown for breakdown in ranking.breakdowns if breakdown.columns == (breakdown.period,)), None)


def periods(ranking: Ranking) -> dict[str, Slice | None]:
    """Every one from the first to the last, if shares are known. One without documents has no slice."""
    by_period = timeline(ranking)
    parts = {
        part.name: part for part in (by_period.slices if by_period else ()) if part.documents and part.name != NO_DATE
    }
    return {period: parts.get(period) for period in time_axis(list(parts))}


def carded(ranking: Ranking, asked: Sequence[str]) -> Iterator[tuple[Breakdown, list[Slice], int]]:
    """The slices that get a top ten, and how many more could. Periods get one only if they were asked for."""
    asks_for_periods = any(name.rpartition(":")[2] in PERIODS for name in asked if "," not in name)
    for breakdown in ranking.breakdowns:
        if breakdown is timeline(ranking) and not asks_for_periods:
            continue
        # Wishes that each came up once have no order.
        parts = [
            part
            for part in breakdown.slices
            if any(each.here.kind == PRODUCT and each.here.documents > 1 for each in part.standings)
        ]
        if breakdown.period is None:
            parts.sort(key=lambda part: -(part.documents or 0))
        if shown := parts[-_MOST_CARDS:] if breakdown is timeline(ranking) else parts[:_MOST_CARDS]:
            yield breakdown, shown, len(parts) - len(shown)
