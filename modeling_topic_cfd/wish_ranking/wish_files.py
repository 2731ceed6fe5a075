"""A ranking as flat records, and the files that hold them."""

from collections.abc import Iterator
from dataclasses import astuple
from pathlib import Path
from typing import Any

from ..model.asks import FORMS
from ..outputs.replacing import WISH_SENTENCES, WISHES
from ..outputs.results import write_results
from .ranking import Ranking
from .results import Versus, Wish

Record = dict[str, Any]

WISH_FIELDS = (
    *("rank", "name", "kind", "documents", "share", "low", "high", "rating", "rating_of_rest"),
    *("by", "group", "new", "unusual", "rising_since", "quotes", "rows", *(f"as_{form}" for form in FORMS)),
    *("stars_at_stake", "thumbs_up"),
)
VERSUS_FIELDS = (
    *("first", "first_documents", "first_share", "second", "second_documents", "second_share"),
    *("difference", "difference_low", "difference_high", "change"),
)
SENTENCE_FIELDS = ("sentence", "name", "kind", "rank", "clause", "row", "start", "form", "clause_start", "clause_end")


def wish_fields(ranking: Ranking) -> tuple[str, ...]:
    return WISH_FIELDS + (VERSUS_FIELDS if ranking.versus else ())


def wish_records(ranking: Ranking) -> Iterator[Record]:
    """Those of the whole file, then those of each slice."""
    rising = {
        (rise.wish.kind, rise.wish.rank): rise.since
        for breakdown in ranking.breakdowns
        for rise in breakdown.rises
        if rise.within is None
    }
    compared = _compared(ranking.versus)
    for wish in [*ranking.wishes, *ranking.unranked]:
        yield _record(wish) | {"rising_since": rising.get((wish.kind, wish.rank))} | next(compared, {})
    for breakdown in ranking.breakdowns:
        for part in breakdown.slices:
            for standing in part.standings:
                yield _record(standing.here) | {
                    "by": ",".join(breakdown.columns),
                    "group": part.name,
                    "unusual": standing.is_unusual,
                    "rising_since": standing.rising_since,
                }


def sentence_records(ranking: Ranking) -> Iterator[Record]:
    for wish in [*ranking.wishes, *ranking.unranked]:
        for find in wish.finds:
            values = (find.sentence, wish.name, wish.kind, wish.rank, find.wanted, find.row, find.start, find.form)
            yield dict(zip(SENTENCE_FIELDS, (*values, *(find.start + end for end in find.source_clause)), strict=True))


def write_ranking(ranking: Ranking, path: Path) -> None:
    write_results(path, WISHES, wish_fields(ranking), wish_records(ranking))


def write_sentences(ranking: Ranking, path: Path) -> None:
    write_results(path, WISH_SENTENCES, SENTENCE_FIELDS, sentence_records(ranking))


def _compared(versus: Versus | None) -> Iterator[Record]:
    if versus is None:
        return
    for change in versus.changes:
        first = versus.sides.first.name, change.documents[0], change.first.value
        second = versus.sides.second.name, change.documents[1], change.second.value
        yield dict(zip(VERSUS_FIELDS, (*first, *second, *astuple(change.difference), change.mark), strict=True))


def _record(wish: Wish) -> Record:
    record: Record = dict.fromkeys(WISH_FIELDS + VERSUS_FIELDS) | {"thumbs_up": wish.thumbs_up}
    record |= {"rank": wish.rank, "name": wish.name, "kind": wish.kind, "documents": wish.documents, "new": wish.is_new}
    record |= {"quotes": [quote.sentence for quote in wish.quotes], "rows": wish.rows}
    record |= {f"as_{form}": count for form, count in wish.documents_by_form.items()}
    if wish.share:
        record |= {"share": wish.share.value, "low": wish.share.low, "high": wish.share.high}
    if wish.rating:
        record |= {
            "rating": wish.rating.mean,
            "rating_of_rest": wish.rating.rest,
            "stars_at_stake": wish.rating.at_stake,
        }
    return record
