"""A ranking of wishes for the terminal."""

from collections.abc import Iterator, Sequence

from ..columns.labels import label_of, period_name
from ..errors import counted
from ..estimation.rates import percent
from ..model.asks import FORMS, PRODUCT, REGRET
from ..wish_ranking.ranking import Ranking
from ..wish_ranking.results import Breakdown, Standing, Versus, Wish
from .terminal import aligned, in_points, one_line, with_interval

_TITLES = {PRODUCT: "Wishes about the product or service", REGRET: "Buyers' own regrets"}
_MOST_SLICES = 30
_LONGEST_QUOTE = 110


def as_text(ranking: Ranking, top: int, compares: bool) -> str:
    blocks = []
    for kind, title in _TITLES.items():
        if wishes := ranking.of_kind(kind):
            shown = wishes[: top if kind == PRODUCT else (top + 1) // 2]
            blocks.append(f"{title} ({len(shown):,} of {len(wishes):,})\n{_with_quotes(shown, ranking)}")
    if new := [wish for wish in ranking.wishes if wish.is_new]:
        blocks.append(f"New wishes ({len(new[:top]):,} of {len(new):,})\n{wish_table(new[:top], ranking)}")
    if ranking.unranked:
        blocks.append(f"Not ranked\n{wish_table(ranking.unranked, ranking)}")
    if compares and ranking.versus:
        blocks.append(versus_table(ranking.versus, top))
    for breakdown in ranking.breakdowns:
        blocks += _breakdown(breakdown, ranking, top)
    return "\n\n".join(blocks) or "No sentence asks for anything, so there is nothing to rank."


def _with_quotes(wishes: Sequence[Wish], ranking: Ranking) -> str:
    header, *lines = wish_table(wishes, ranking).splitlines()
    result = [header]
    for wish, line in zip(wishes, lines, strict=True):
        result += [line, *(f'        "{one_line(quote.sentence, _LONGEST_QUOTE)}"' for quote in wish.quotes)]
    return "\n".join(result)


def wish_table(wishes: Sequence[Wish], ranking: Ranking, marks: Sequence[str] = ()) -> str:
    """A column without a figure is left out."""
    pairs = zip(wishes, marks or [""] * len(wishes), strict=True)
    rows = [_cells(wish, ranking) | {"": ", ".join(filter(None, ["new" * wish.is_new, mark]))} for wish, mark in pairs]
    header = [title for title in rows[0] if title in ("rank", "") or any(row[title] for row in rows)]
    return aligned(header, ([row[title] for title in header] for row in rows), left=(1, len(header) - 1))


def _cells(wish: Wish, ranking: Ranking) -> dict[str, str]:
    def figure(value: float | None, form: str) -> str:
        return "" if value is None else format(value, form)

    share, rating = wish.share, wish.rating
    mean, rest, at_stake = (rating.mean, rating.rest, rating.at_stake) if rating else (None, None, None)
    value, interval = with_interval(share.value, share.low, share.high) if share else ("", "")
    return {
        **{"rank": str(wish.rank or ""), "wish": one_line(wish.name), "documents": f"{wish.documents:,}"},
        **{"share": value, "interval": interval, "/".join(FORMS): "/".join(map(str, wish.documents_by_form.values()))},
        f"rating out of {ranking.rating_scale}": figure(mean, ".1f"),
        "of the rest": figure(rest, ".1f"),
        "stars at stake": figure(at_stake, "+z.3f"),
        "thumbs-up": figure(wish.thumbs_up, ","),
    }


def versus_table(versus: Versus, top: int) -> str:
    """The top wishes, and any other with a mark."""
    sides = versus.sides.first, versus.sides.second
    title = " and ".join(f"{one_line(side.name)} ({counted(side.documents, 'document')})" for side in sides)
    rows = (
        [
            one_line(change.wish.name),
            *(
                f"{percent(share.value)} ({count:,})"
                for share, count in zip((change.first, change.second), change.documents, strict=True)
            ),
            *in_points(change.difference.value, change.difference.low, change.difference.high),
            change.mark or "",
        ]
        for change in versus.changes
        if change.mark or (change.wish.kind == PRODUCT and (change.wish.rank or 0) <= top and any(change.documents))
    )
    header = ["wish", *(one_line(side.name) for side in sides), "difference in points", "interval", ""]
    return f"{title}\n{aligned(header, rows, left=(0, 5))}"


def _breakdown(breakdown: Breakdown, ranking: Ranking, top: int) -> Iterator[str]:
    by = one_line(" / ".join(breakdown.columns))
    slices = [part for part in breakdown.slices if part.standings]
    # Those with a mark first, then those with the most wishes.
    order = sorted(slices, key=lambda part: (not any(map(_mark, part.standings)), -len(part.standings)))
    chosen = {part.values for part in order[:_MOST_SLICES]}
    for part in slices:
        shown = [each for place, each in enumerate(part.standings) if _mark(each) or _is_top(each, place, top)]
        if part.values in chosen and shown:
            size = "" if part.documents is None else f" ({counted(part.documents, 'document')})"
            table = wish_table([each.here for each in shown], ranking, list(map(_mark, shown)))
            name = " / ".join(map(label_of, breakdown.columns, part.values))
            yield f"{by} = {one_line(name)}{size}\n{table}"
    if len(slices) > _MOST_SLICES:
        yield f"--output also has the other {len(slices) - _MOST_SLICES:,} values of {by}."
    if breakdown.rises:
        rows = (
            [
                *map(one_line, (rise.wish.name, rise.within or "", period_name(rise.since))),
                percent(rise.before),
                percent(rise.after),
            ]
            for rise in breakdown.rises
        )
        yield "Rising\n" + aligned(["wish", "", "since", "before", "after"], rows, left=(0, 1, 2))


def _is_top(standing: Standing, place: int, top: int) -> bool:
    return place < top and standing.here.kind == PRODUCT


def _mark(standing: Standing) -> str:
    marks = [f"unusually common ({percent(standing.elsewhere or 0)} elsewhere)"] if standing.is_unusual else []
    if standing.rising_since:
        marks.append("rising")
    return ", ".join([REGRET, *marks] if marks and standing.here.kind == REGRET else marks)
