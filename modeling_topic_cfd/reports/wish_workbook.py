"""A ranking of wishes as a workbook to pass on."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import Any

from .. import __version__
from ..columns.cell_types import typed
from ..columns.dates import parse_dates
from ..model.asks import FORMS, OTHER, PRAISE, PRODUCT, REGRET
from ..outputs.replacing import WISHES
from ..outputs.workbook import COUNT, PERCENT, Field, Sheet, save_workbook
from ..wish_ranking.results import Breakdown, Ranking, Wish
from .analysis import Analysis, period_name
from .wish_summary import all_entries, changes, periods, rise, standing_in, strongholds, timeline

_KINDS = {PRODUCT: "Wish", REGRET: "Buyer’s regret", PRAISE: "Praise", OTHER: "Other"}
_QUOTES = ("Quote", "Second quote", "Third quote")
_QUOTE_WIDTH, _NAME_WIDTH = 55, 34
_STARS = "0.0"

Cells = list[tuple[Field, list[Any]]]  # a sheet, column by column


def write_wish_workbook(analysis: Analysis, path: Path) -> None:
    ranking = analysis.ranking
    assert ranking is not None
    sheets = [_ranked("Top wishes", "Wish", ranking.of_kind(PRODUCT), ranking, analysis.noun)]
    sheets += [_within(each, analysis) for each in ranking.breakdowns if each is not timeline(ranking)]
    if periods(ranking):
        sheets.append(_trends(ranking))
    if regrets := ranking.of_kind(REGRET):
        sheets.append(_ranked("Buyers’ regrets", "Regret", regrets, ranking, analysis.noun))
    save_workbook(path, WISHES.contents, [*sheets, _sentences(ranking, analysis), _about(ranking, analysis)])


def _ranked(name: str, heading: str, wishes: Sequence[Wish], ranking: Ranking, noun: str) -> Sheet:
    marks = ([rise(ranking, wish), *changes(ranking, wish), strongholds(ranking, wish)] for wish in wishes)
    remarks = ["; ".join(filter(None, own)) for own in marks]
    return _sheet(name, _figures(heading, wishes, remarks, noun))


def _within(breakdown: Breakdown, analysis: Analysis) -> Sheet:
    parts = breakdown.slices if breakdown.period else sorted(breakdown.slices, key=lambda part: -(part.documents or 0))
    lines = [(part, each) for part in parts for each in part.standings if each.here.kind == PRODUCT]
    groups = [
        (Field(analysis.title_of([name]), widest=_NAME_WIDTH), typed(name, (part.values[place] for part, _ in lines)))
        for place, name in enumerate(breakdown.columns)
    ]
    remarks = [
        "; ".join(["More common here"] * each.is_unusual + ["Rising"] * bool(each.rising_since)) for _, each in lines
    ]
    figures = _figures("Wish", [each.here for _, each in lines], remarks, analysis.noun)
    return _sheet(f"By {analysis.title_of(breakdown.columns)}", groups + figures)


def _figures(heading: str, wishes: Sequence[Wish], remarks: list[str], noun: str) -> Cells:
    always: Cells = [
        (Field("Rank"), [wish.rank for wish in wishes]),
        (Field(heading, widest=_NAME_WIDTH, is_bold=True), [wish.name for wish in wishes]),
        (Field(f"{noun.capitalize()}s", COUNT), [wish.documents for wish in wishes]),
    ]
    if_known: Cells = [
        (Field(f"Share of {noun}s", PERCENT, has_bars=True), [wish.share and wish.share.value for wish in wishes]),
        (Field("Likely from", PERCENT), [wish.share and wish.share.low for wish in wishes]),
        (Field("Likely to", PERCENT), [wish.share and wish.share.high for wish in wishes]),
        (Field("Mean rating", _STARS), [wish.rating and wish.rating.mean for wish in wishes]),
        (Field("Others’ rating", _STARS), [wish.rating and wish.rating.rest for wish in wishes]),
        (Field("Stands out", widest=_NAME_WIDTH), [remark or None for remark in remarks]),
    ]
    for place, title in enumerate(_QUOTES):
        sentences = [wish.quotes[place].sentence if place < len(wish.quotes) else None for wish in wishes]
        if_known.append((Field(title, widest=_QUOTE_WIDTH), sentences))
    for form in FORMS if any(wish.kind == PRODUCT for wish in wishes) else ():
        if_known.append((Field(f"As a {form}", COUNT), [wish.documents_by_form[form] for wish in wishes]))
    return always + [(field, cells) for field, cells in if_known if any(cell is not None for cell in cells)]


def _trends(ranking: Ranking) -> Sheet:
    wishes = ranking.of_kind(PRODUCT)
    columns: Cells = [
        (Field("Rank"), [wish.rank for wish in wishes]),
        (Field("Wish", widest=_NAME_WIDTH, is_bold=True), [wish.name for wish in wishes]),
    ]
    for part in periods(ranking):
        standings = (standing_in(part, wish) for wish in wishes)
        shares = [each.here.share.value if each and each.here.share else 0.0 for each in standings]
        columns.append((Field(period_name(part.name), PERCENT), shares))
    return _sheet("Trends", columns)


def _sentences(ranking: Ranking, analysis: Analysis) -> Sheet:
    lines = [(wish, find) for wish in all_entries(ranking) for find in wish.finds]
    columns: Cells = [
        (Field("Sentence", widest=90), [find.sentence for _, find in lines]),
        (Field("Wish", widest=_NAME_WIDTH), [wish.name for wish, _ in lines]),
        (Field("Kind"), [_KINDS[wish.kind] for wish, _ in lines]),
    ]
    dated = {column.source for column in analysis.groupings if column.period}
    for name in dict.fromkeys(column.source for column in [*analysis.groupings, *analysis.shown]):
        column = analysis.detections.columns[name]
        values = _dates(column.values) if name in dated else typed(name, column.values)
        columns.append((Field(name, widest=_NAME_WIDTH), [values[column.codes[find.document]] for _, find in lines]))
    last: Cells = [
        (Field("Row"), [find.row for _, find in lines]),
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
            yield "Trends", f"The share of each period’s {analysis.noun}s that have the wish."
        yield "Row", f"A {analysis.noun}’s place in the input, counted from 0 below the header."
        yield "Made by", f"topic-cfd {__version__}"

    fields = [Field("About this workbook", widest=48, is_bold=True), Field("", widest=110)]
    return Sheet("About", fields, lines(), has_filters=False)


def _sheet(name: str, columns: Cells) -> Sheet:
    return Sheet(name, [field for field, _ in columns], zip(*(cells for _, cells in columns), strict=True))
