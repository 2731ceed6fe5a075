"""A ranking of wishes for the terminal."""

from collections.abc import Iterator, Sequence

from ..errors import counted
from ..estimation.rates import percent
from ..model.asks import FORMS, PRODUCT, REGRET
from ..wish_ranking.results import Breakdown, Ranking, Standing, Wish
from .terminal import aligned, one_line, with_interval

_TITLES = {PRODUCT: "Wishes about the product or service", REGRET: "Buyers' own regrets"}
_MOST_SLICES = 30
_LONGEST_QUOTE = 110


def as_text(ranking: Ranking, top: int) -> str:
    blocks = []
    for kind, title in _TITLES.items():
        if wishes := ranking.of_kind(kind):
            shown = wishes[: top if kind == PRODUCT else (top + 1) // 2]
            blocks.append(f"{title} ({len(shown):,} of {len(wishes):,})\n{_with_quotes(shown, ranking)}")
    if new := [wish for wish in ranking.wishes if wish.is_new]:
        blocks.append(f"New wishes ({len(new[:top]):,} of {len(new):,})\n{wish_table(new[:top], ranking)}")
    if ranking.unranked:
        blocks.append(f"Not ranked\n{wish_table(ranking.unranked, ranking)}")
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
    header = ["rank", "wish", "documents", "share", "interval", "/".join(FORMS)]
    header += ["rating", "others"] if ranking.rating_column else []
    rows = []
    for wish, mark in zip(wishes, marks or [""] * len(wishes), strict=True):
        share, rating = wish.share, wish.rating
        cells = [str(wish.rank or ""), one_line(wish.name), f"{wish.documents:,}"]
        cells += with_interval(share.value, share.low, share.high) if share else ["-", "-"]
        cells.append("/".join(map(str, wish.documents_by_form.values())))
        if ranking.rating_column:
            means = (rating.mean, rating.rest) if rating else (None, None)
            cells += ["-" if mean is None else f"{mean:.1f}" for mean in means]
        rows.append([*cells, ", ".join(filter(None, ["new" * wish.is_new, mark]))])
    return aligned([*header, ""], rows, left=(1, len(header)))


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
            yield f"{by} = {one_line(part.name)}{size}\n{table}"
    if len(slices) > _MOST_SLICES:
        yield f"--output also has the other {len(slices) - _MOST_SLICES:,} values of {by}."
    if breakdown.rises:
        rows = (
            [*map(one_line, (rise.wish.name, rise.within or "", rise.since)), percent(rise.before), percent(rise.after)]
            for rise in breakdown.rises
        )
        yield "Rising\n" + aligned(["wish", "", "since", "before", "after"], rows, left=(0, 1, 2))


def _is_top(standing: Standing, place: int, top: int) -> bool:
    return place < top and standing.here.kind == PRODUCT


def _mark(standing: Standing) -> str:
    marks = [f"unusually common ({percent(standing.elsewhere or 0)} elsewhere)"] * standing.is_unusual
    marks += ["rising"] * bool(standing.rising_since)
    return ", ".join([REGRET] * bool(marks and standing.here.kind == REGRET) + marks)
