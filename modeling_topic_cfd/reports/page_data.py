"""What the page's script is given. Long lists are held column by column, which is smaller and quicker to read."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xxhash

from ..columns.column import Column
from ..columns.grouping import by_value
from ..columns.labels import MISSING, label_of, period_name
from ..options import ReportOptions
from ..wish_ranking.ranking import Ranking
from ..wish_ranking.sides import given_codes, is_ordered
from ..wish_ranking.trends import FALSE_MARK_CHANCE, LEAST_TESTED
from .analysis import TOP, Analysis
from .group_data import GroupData
from .listing import listed_data, listing
from .sentence_parts import shortened
from .topic_cards import Topics
from .wish_summary import carded, periods, slice_name, timeline

_MOST_COMPARED_VALUES = 500


def page_data(analysis: Analysis, topics: Topics, options: ReportOptions) -> dict[str, Any]:
    detections, ranking = analysis.detections, analysis.ranking
    groups = GroupData(ranking) if ranking else None
    asks, needed, liked = (groups.asks, groups.needed, groups.liked) if groups else ([], [], [])
    table = listing(analysis, asks, needed, liked, options.max_rows)
    # The page knows only the documents of its lines, and counts of the others.
    documents, document_of = np.unique(
        detections.document[[line.position for line in table.lines]], return_inverse=True
    )
    columns = _columns(analysis)
    kept = {column.name: _kept_codes(column, documents) for column in columns}
    data = {
        "noun": analysis.noun,
        "total": table.total,
        "showsText": analysis.shows_text,
        "isPartial": bool(detections.summary and detections.summary.only_counterfactuals),
        "document": document_of.tolist(),
        "columns": [_column(column, kept[column.name], documents, ranking) for column in columns],
        "filters": len(analysis.groupings),
        **listed_data(analysis, topics, table),
        "ranking": None,
    }
    if ranking and groups:
        data["ranking"] = (
            groups.data() | _figures(ranking, documents) | _views(analysis, groups, columns, kept, options)
        )
        # Edits are stored by the positions of asks and groups, so they fit only a page with the same ones.
        identity = [table.listed, data["document"], data["ranking"]["asks"], data["ranking"]["groups"]]
        data["ranking"]["digest"] = xxhash.xxh3_64_hexdigest(ascii(identity).encode())
    return data


def _columns(analysis: Analysis) -> list[Column]:
    """The groupings, and what else can be compared."""
    detections, ranking, more = analysis.detections, analysis.ranking, []
    if ranking and ranking.versus:
        more.append(ranking.versus.sides.column)
    if ranking and len(detections.sources) > 1 and "file" in detections.columns:
        more.append(by_value(detections.columns["file"]))
    names = {column.name for column in analysis.groupings}
    return [*analysis.groupings, *{column.name: column for column in more if column.name not in names}.values()]


def _kept_codes(column: Column, documents: np.ndarray) -> np.ndarray:
    """Of very many values, only those of the page's documents."""
    is_whole = column.period or len(column.values) <= _MOST_COMPARED_VALUES
    return np.arange(len(column.values)) if is_whole else np.unique(column.codes[documents])


def _column(column: Column, kept: np.ndarray, documents: np.ndarray, ranking: Ranking | None) -> dict[str, Any]:
    scale = f" of {ranking.rating_scale}" if ranking and ranking.workings.tally.rating_name == column.name else ""
    values = [column.values[code] for code in kept]
    return {
        "title": shortened(column.title),
        "values": [shortened(label_of(column.name, value)) + ("" if value in MISSING else scale) for value in values],
        "codes": np.searchsorted(kept, column.codes[documents]).tolist(),
        "sizes": np.bincount(column.codes)[kept].tolist(),
        "given": np.flatnonzero(np.isin(kept, given_codes(column))).tolist(),
        "restSize": int(np.isin(column.codes, np.setdiff1d(given_codes(column), kept)).sum()),
        "isOrdered": is_ordered(column) and len(kept) == len(column.values),
    }


def _figures(ranking: Ranking, documents: np.ndarray) -> dict[str, Any]:
    tally = ranking.workings.tally
    ratings = [None if np.isnan(rating) else rating for rating in tally.ratings[documents].tolist()]
    return {
        "size": ranking.documents,
        "hasAll": tally.has_all,
        "ratings": ratings if ranking.rating_scale else None,
        "scale": ranking.rating_scale,
        "rated": tally.everything.rated,
        "ratingSum": tally.everything.rating_sum,
        "thumbsUp": None if tally.thumbs_up is None else tally.thumbs_up[documents].tolist(),
        "authors": None
        if tally.authors is None
        else np.unique(tally.authors[documents], return_inverse=True)[1].tolist(),
        "sort": ranking.sort,
        **{"top": TOP, "leastTested": LEAST_TESTED, "falseMarkChance": FALSE_MARK_CHANCE},
    }


def _views(
    analysis: Analysis,
    groups: GroupData,
    columns: Sequence[Column],
    kept: dict[str, np.ndarray],
    options: ReportOptions,
) -> dict[str, Any]:
    """The time axis, the first comparison and the cards, by the positions of the page's columns and values."""
    ranking = analysis.ranking
    assert ranking is not None
    place = {column.name: at for at, column in enumerate(columns)}
    code = {column.name: {column.values[own]: at for at, own in enumerate(kept[column.name])} for column in columns}
    views: dict[str, Any] = {"timeline": None, "versus": None}
    if (by_period := timeline(ranking)) and len(axis := periods(ranking)) > 1:
        [name] = by_period.columns
        views["timeline"] = {
            "column": place[name],
            "period": columns[place[name]].period,
            "periods": [{"name": period_name(period), "code": code[name].get(period)} for period in axis],
        }
    if ranking.versus:
        sides, name = ranking.versus.sides, ranking.versus.sides.column.name
        first, second = (
            np.flatnonzero(np.isin(kept[name], side.codes)).tolist() for side in (sides.first, sides.second)
        )
        if first and second:
            is_rest = not sides.is_ordered and len(sides.second.codes) > 1
            ends = {"first": [first[0], first[-1]], "second": None if is_rest else [second[0], second[-1]]}
            views["versus"] = {"column": place[name]} | ends
    views["breakdowns"] = [
        {
            "title": shortened(analysis.title_of(breakdown.columns)),
            "columns": [place[name] for name in breakdown.columns],
            "leftOut": left_out,
            "cards": [
                {
                    "name": shortened(slice_name(breakdown, part)),
                    "codes": [code[name][value] for name, value in zip(breakdown.columns, part.values, strict=True)],
                    "size": part.documents,
                    "marks": {
                        groups.leader(each.overall): "Rising" if each.rising_since else "More common here"
                        for each in part.standings
                        if each.is_unusual or each.rising_since
                    },
                }
                for part in parts
            ],
        }
        for breakdown, parts, left_out in carded(ranking, options.by)
    ]
    return views
