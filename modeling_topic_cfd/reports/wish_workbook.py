"""A ranking of wishes as a workbook to pass on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time
from itertools import compress
from pathlib import Path
from typing import Any

from .. import __version__
from ..columns.cell_types import typed
from ..columns.dates import parse_dates
from ..columns.labels import label_of, period_name
from ..errors import counted
from ..model.asks import FORMS, OTHER, PRAISE, PRODUCT, REGRET
from ..outputs.replacing import WISHES
from ..outputs.workbook import COUNT, PERCENT, Chart, Field, Sheet, save_workbook
from ..wish_ranking.ranking import Ranking
from ..wish_ranking.results import Breakdown, Versus, Wish
from .analysis import Analysis
from .wish_summary import all_entries, periods, remarks, timeline

_KINDS = {PRODUCT: "Wish", REGRET: "Buyer’s regret", PRAISE: "Praise", OTHER: "Other"}
_QUOTES = ("Quote", "Second quote", "Third quote")
_QUOTE_WIDTH, _NAME_WIDTH = 55, 34
_STARS, _POINTS = "0.0", "+0.00%;-0.00%;0.00%"
_CHARTED = 5  # wishes

Cells = list[tuple[Field, list[Any]]]  # a sheet, column by column


def write_wish_workbook(analysis: Analysis, path: Path) -> None:
    ranking = analysis.ranking
    assert ranking is not None
    sheets = [_ranked("Top wishes", "Wish", ranking.of_kind(PRODUCT), ranking, analysis.noun)]
    sheets += [
        _within(each, analysis, ranking.rating_scale) for each in ranking.breakdowns if each is not timeline(ranking)
    ]
    if ranking.versus:
        sheets.append(_compared(ranking.versus, analysis.noun))
    if periods(ranking):
        sheets.append(_trends(ranking, analysis.noun))
    if regrets := ranking.of_kind(REGRET):
        sheets.append(_ranked("Buyers’ regrets", "Regret", regrets, ranking, analysis.noun))
    save_workbook(path, WISHES.contents, [*sheets, _sentences(ranking, analysis), _about(ranking, analysis)])


def _ranked(name: str, heading: str, wishes: Sequence[Wish], ranking: Ranking, noun: str) -> Sheet:
    marks = remarks(ranking)
    joined = ["; ".join((["Not in the saved groups"] if wish.is_new else []) + marks[id(wish)]) for wish in wishes]
    return _sheet(name, _figures(heading, wishes, joined, noun, ranking.rating_scale))


def _within(breakdown: Breakdown, analysis: Analysis, scale: int | None) -> Sheet:
    parts = breakdown.slices if breakdown.period else sorted(breakdown.slices, key=lambda part: -(part.documents or 0))
    lines = [(part, each) for part in parts for each in part.standings if each.here.kind == PRODUCT]
    groups = [
        (
            Field(analysis.title_of([name]), widest=_NAME_WIDTH),
            typed(name, (label_of(name, part.values[place]) for part, _ in lines)),
        )
        for place, name in enumerate(breakdown.columns)
    ]
    remarks = [
        "; ".join(compress(("More common here", "Rising"), (each.is_unusual, each.rising_since))) for _, each in lines
    ]
    figures = _figures(
        "Wish",
        [each.here for _, each in lines],
        remarks,
        analysis.noun,
        scale,
    )
    return _sheet(f"By {analysis.title_of(breakdown.columns)}", groups + figures)


def _figures(heading: str, wishes: Sequence[Wish], remarks: list[str], noun: str, scale: int | None) -> Cells:
    always: Cells = [
        (Field("Rank"), [wish.rank for wish in wishes]),
        (Field(heading, widest=_NAME_WIDTH, is_bold=True), [wish.name for wish in wishes]),
        (Field(f"{noun.capitalize()}s", COUNT), [wish.documents for wish in wishes]),
    ]
    if_known: Cells = [
        (Field(f"Share of {noun}s", PERCENT, has_bars=True), [wish.share and wish.share.value for wish in wishes]),
        (Field("Likely from", PERCENT), [wish.share and wish.share.low for wish in wishes]),
        (Field("Likely to", PERCENT), [wish.share and wish.share.high for wish in wishes]),
        (Field(f"Rating out of {scale}", _STARS), [wish.rating and wish.rating.mean for wish in wishes]),
        (Field("Rating of the rest", _STARS), [wish.rating and wish.rating.rest for wish in wishes]),
        (Field("Stars at stake", "+0.000;-0.000;0"), [wish.rating and wish.rating.at_stake for wish in wishes]),
        (Field("Thumbs-up", COUNT), [wish.thumbs_up for wish in wishes]),
        (Field("Stands out", widest=_NAME_WIDTH), [remark or None for remark in remarks]),
    ]
    for place, title in enumerate(_QUOTES):
        sentences = [wish.quotes[place].sentence if place < len(wish.quotes) else None for wish in wishes]
        if_known.append((Field(title, widest=_QUOTE_WIDTH), sentences))
    for form in FORMS if any(wish.kind == PRODUCT for wish in wishes) else ():
        if_known.append((Field(f"As a {form}", COUNT), [wish.documents_by_form[form] for wish in wishes]))
    return always + [(field, cells) for field, cells in if_known if any(cell is not None for cell in cells)]


def _compared(versus: Versus, noun: str) -> Sheet:
    changes = [change for change in versus.changes if change.wish.kind == PRODUCT and any(change.documents)]
    columns = _named([change.wish for change in changes])
    for at, side in enumerate((versus.sides.first, versus.sides.second)):
        columns += [
            (Field(f"{side.name}: {noun}s of {side.documents:,}", COUNT), [each.documents[at] for each in changes]),
            (Field(f"{side.name}: share", PERCENT), [(each.first, each.second)[at].value for each in changes]),
        ]
    columns += [
        (Field("Difference", _POINTS), [change.difference.value for change in changes]),
        (Field("Likely from", _POINTS), [change.difference.low for change in changes]),
        (Field("Likely to", _POINTS), [change.difference.high for change in changes]),
        (Field("Clear change"), [change.mark and change.mark.capitalize() for change in changes]),
    ]
    return _sheet("Compared", columns)


def _trends(ranking: Ranking, noun: str) -> Sheet:
    """A period without documents has a column too, and no share."""
    wishes = ranking.of_kind(PRODUCT)
    shares: Cells = []
    counts: Cells = []
    for period, part in periods(ranking).items():
        within = {id(each.overall): each.here.documents for each in part.standings} if part else {}
        found, size = [within.get(id(wish), 0) for wish in wishes], (part and part.documents) or 0
        shares.append((Field(period_name(period), PERCENT), [count / size if size else None for count in found]))
        counts.append((Field(f"{period_name(period)}: {noun}s of {size:,}", COUNT), found))
    named = _named(wishes)
    chart = Chart(f"Share of {noun}s", min(_CHARTED, len(wishes)), len(named) - 1, len(shares))
    return replace(_sheet("Trends", named + shares + counts), chart=chart if wishes else None)


def _named(wishes: Sequence[Wish]) -> Cells:
    return [
        (Field("Rank"), [wish.rank for wish in wishes]),
        (Field("Wish", widest=_NAME_WIDTH, is_bold=True), [wish.name for wish in wishes]),
    ]


def _sentences(ranking: Ranking, analysis: Analysis) -> Sheet:
    lines = [(wish, find) for wish in all_entries(ranking) for find in wish.finds]
    columns: Cells = [
        (Field("Sentence", widest=90), [find.sentence for _, find in lines]),
        (Field("Wish", widest=_NAME_WIDTH), [wish.name for wish, _ in lines]),
        (Field("Kind"), [_KINDS[wish.kind] for wish, _ in lines]),
    ]
    detections = analysis.detections
    if analysis.shows_text:
        texts = [" ".join(map(detections.quote, detections.sentences_of(find.document))) for _, find in lines]
        columns.append((Field(f"Whole {analysis.noun}", widest=90), texts))
    dated = {column.source for column in analysis.groupings if column.period}
    for name in dict.fromkeys(
        column.source for column in filter(None, [*analysis.groupings, *analysis.shown, analysis.ids])
    ):
        column = analysis.detections.columns[name]
        values = _dates(column.values) if name in dated else typed(name, column.values)
        columns.append((Field(name, widest=_NAME_WIDTH), [values[column.codes[find.document]] for _, find in lines]))
    places = [detections.place(find.document) for _, find in lines]
    if len(detections.sources) > 1:
        columns.append((Field("File", widest=_NAME_WIDTH), [file for file, _ in places]))
    last: Cells = [
        (Field("Row"), [row for _, row in places]),
        (Field("Asked for", widest=_NAME_WIDTH), [find.wanted for _, find in lines]),
        (Field("Worded as"), [find.form for _, find in lines]),
    ]
    return _sheet("Sentences", [*columns, *last])


def _dates(values: Sequence[str]) -> list[datetime | str]:
    """However they were spelt. What names no one day stays as it is."""
    dates = parse_dates(values)
    pairs = zip(dates.days, values, strict=True)
    return [datetime.combine(day, time()) if day and dates.finest == "day" else value for day, value in pairs]


def _about(ranking: Ranking, analysis: Analysis) -> Sheet:
    def lines() -> Iterator[tuple[str, str]]:
        yield from (analysis.facts() | {"Input": analysis.scope}).items()
        yield from analysis.notes()
        for wish in ranking.unranked:
            yield f"Not ranked: {wish.name}", f"In {wish.documents:,} of the {analysis.noun}s. See the sheet Sentences."
        if periods(ranking):
            yield "Trends", f"The share of each period’s {analysis.noun}s that have the wish, and then their numbers."
        if ranking.versus:
            yield (
                "Compared",
                f"Changes are called clear after allowing for {counted(ranking.versus.comparisons, 'comparison')}.",
            )
        yield "Row", f"A {analysis.noun}’s row in its file, as a spreadsheet shows it."
        yield "Made by", f"topic-cfd {__version__}"

    fields = [Field("About this workbook", widest=48, is_bold=True), Field("", widest=110)]
    return Sheet("About", fields, lines(), has_filters=False)


def _sheet(name: str, columns: Cells) -> Sheet:
    return Sheet(name, [field for field, _ in columns], zip(*(cells for _, cells in columns), strict=True))
