"""A ranking of wishes, arranged for readers: the top ten with their trends, and a top ten for each group."""

import re
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..columns.dates import PERIODS
from ..columns.grouping import NO_DATE
from ..model.asks import PRODUCT
from ..wish_ranking.quotes import LINE_LENGTH
from ..wish_ranking.results import Breakdown, Find, Ranking, Rise, Slice, Standing, Wish
from ..wish_ranking.trends import LEAST_TESTED
from .analysis import TOP, period_name

_MOST_CARDS = 24
_MOST_PERIODS = 36
_MOST_NAMED_GROUPS = 2
_LEAD_IN = 24
_CLAUSE_BREAK = re.compile("[,.;!] |[、。]| (?=but |and )")
_THIN_PERIOD = 0.25  # of the usual number of documents


@dataclass(frozen=True)
class Bar:
    """A wish in one period."""

    period: str
    documents: int
    share: float
    height: float  # from 0 to 1
    is_rising: bool


@dataclass(frozen=True)
class Card:
    part: Slice
    top: list[Standing]


@dataclass(frozen=True)
class Comparison:
    """The top wishes of each value of a column."""

    columns: tuple[str, ...]
    cards: list[Card]
    left_out: int  # groups
    longest: float  # the share that a full bar stands for


def all_entries(ranking: Ranking) -> list[Wish]:
    return [*ranking.wishes, *ranking.unranked]


def documents_with(wishes: Sequence[Wish]) -> int:
    return len({find.row for wish in wishes for find in wish.finds})


def by_form(wish: Wish) -> str:
    """Such as "3 as a wish, 12 as a request"."""
    return ", ".join(f"{count:,} as a {form}" for form, count in wish.documents_by_form.items() if count)


def rise(ranking: Ranking, wish: Wish) -> str | None:
    """In the whole file."""
    return next((f"Rising since {period_name(each.since)}" for each in _rises(ranking, wish) if not each.within), None)


def changes(ranking: Ranking, wish: Wish) -> list[str]:
    """Apart from a rise in the whole file."""
    rises = (each for each in _rises(ranking, wish) if each.within)
    return ["New"] * wish.is_new + [f"Rising in {each.within} since {period_name(each.since)}" for each in rises]


def _rises(ranking: Ranking, wish: Wish) -> Iterator[Rise]:
    return (each for breakdown in ranking.breakdowns for each in breakdown.rises if each.wish is wish)


def strongholds(ranking: Ranking, wish: Wish) -> str | None:
    """Such as "More common in Dresses, Skirts"."""
    places = [
        (standing.here.documents, part.name if not part.name.isdecimal() else f"{breakdown.columns[0]} {part.name}")
        for breakdown in ranking.breakdowns
        if breakdown.period is None
        for part in breakdown.slices
        for standing in part.standings
        if standing.is_unusual and standing.overall is wish
    ]
    names = [name for _, name in sorted(places, key=lambda place: -place[0])]
    more = f" and {len(names) - _MOST_NAMED_GROUPS} more" * (len(names) > _MOST_NAMED_GROUPS)
    return f"More common in {', '.join(names[:_MOST_NAMED_GROUPS])}{more}" if names else None


def timeline(ranking: Ranking) -> Breakdown | None:
    return next((breakdown for breakdown in ranking.breakdowns if breakdown.columns == (breakdown.period,)), None)


def periods(ranking: Ranking) -> list[Slice]:
    """Those whose shares are known."""
    by_period = timeline(ranking)
    return [part for part in by_period.slices if part.documents and part.name != NO_DATE] if by_period else []


def standing_in(part: Slice, wish: Wish) -> Standing | None:
    return next((standing for standing in part.standings if standing.overall is wish), None)


def charted_periods(ranking: Ranking) -> list[Slice]:
    """Without those at either end that have very few documents, and so wild shares. One period is no trend."""
    parts = periods(ranking)
    usual = statistics.fmean(part.documents or 0 for part in parts) if parts else 0
    full = [place for place, part in enumerate(parts) if (part.documents or 0) >= _THIN_PERIOD * usual]
    return parts[full[0] : full[-1] + 1][-_MOST_PERIODS:] if len(full) > 1 else []


def trend(parts: Sequence[Slice], wish: Wish) -> list[Bar]:
    """Empty for a wish that is too rare to have one."""
    standings = [standing_in(part, wish) for part in parts]
    shares = [each.here.share.value if each and each.here.share else 0 for each in standings]
    if wish.documents < LEAST_TESTED or not any(shares):
        return []
    return [
        Bar(part.name, each.here.documents if each else 0, share, share / max(shares), bool(each and each.rising_since))
        for part, each, share in zip(parts, standings, shares, strict=True)
    ]


def top_of(part: Slice) -> list[Standing]:
    return [standing for standing in part.standings if standing.here.kind == PRODUCT][:TOP]


def comparisons(ranking: Ranking, asked: Sequence[str]) -> Iterator[Comparison]:
    """Periods are in the trends already, and get cards only if they were asked for."""
    for breakdown in ranking.breakdowns:
        if breakdown is timeline(ranking) and not any(
            name.rpartition(":")[2] in PERIODS for name in asked if "," not in name
        ):
            continue
        cards = [Card(part, top) for part in breakdown.slices if (top := top_of(part))]
        if breakdown.period is None:
            cards.sort(key=lambda card: -(card.part.documents or 0))
        shown = cards[-_MOST_CARDS:] if breakdown is timeline(ranking) else cards[:_MOST_CARDS]
        if shown:
            # A few reviews in a tiny group would dwarf every other bar.
            shares = [
                (each.here.documents >= LEAST_TESTED, each.here.share.value)
                for card in shown
                for each in card.top
                if each.here.share
            ]
            yield Comparison(breakdown.columns, shown, len(cards) - len(shown), max(shares, default=(0, 1))[1])


def short_quotes(wish: Wish) -> list[str]:
    return list(map(excerpt, wish.quotes))


def excerpt(find: Find) -> str:
    """One line of the sentence, around its wish. Exports from the web write "ä" as "&auml;"."""
    sentence, (first, last) = find.sentence, find.clause
    start = 0
    if last > LINE_LENGTH:
        # The wish needs its lead-in, such as "I wish it were", and a clause reads better than a stump.
        start = max(0, min(last - LINE_LENGTH, first - _LEAD_IN))
        clauses = [match.end() for match in _CLAUSE_BREAK.finditer(sentence, start, first - _LEAD_IN // 2)]
        start = clauses[-1] if clauses else start and (sentence.find(" ", start, first) + 1 or start)
    end = start + LINE_LENGTH
    if end < len(sentence) and (space := sentence.rfind(" ", end - _LEAD_IN, end + 1)) > 0:
        end = space
    text = " ".join(sentence[start:end].split())
    return "…" * (start > 0) + text + "…" * (end < len(sentence))
