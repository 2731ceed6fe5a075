"""From a detection output to a ranking."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..columns.authors import cluster_column
from ..columns.column import DETECTED_LANGUAGE, Column
from ..columns.ratings import rating_column
from ..columns.votes import thumbs_up
from ..detections.detections import Detections
from ..detections.language_counts import language_warnings
from ..errors import InputError
from ..model.asks import OTHER, PRAISE, PRODUCT, REGRET, WISH
from ..options import RankingOptions
from ..text.language import identify_language
from ..text.markup import cleaned
from .changes import compare
from .counting import Tally, ranked
from .grouping import LEAST_DOCUMENTS, Grouped, extended, group_finds, space_of
from .models import WishModels
from .phrases import phrase_of
from .results import MISSING_SHARES, RANKED_KINDS, Breakdown, Find, Sides, Versus, Wish
from .saved_groups import NO_WISH, UNGROUPED, SavedGroups
from .sides import asked_sides, halves
from .trends import FALSE_MARK_CHANCE, LEAST_TESTED, break_down, crossed_columns
from .workings import Workings

# Where finds outside every group are counted, with a name and a kind.
UNRANKED = {
    PRODUCT: ("Wishes that fit no group", PRODUCT),
    REGRET: ("Regrets that fit no group", REGRET),
    PRAISE: ("Praise or relief", PRAISE),
    OTHER: ("Wishes about something else", OTHER),
    NO_WISH: ("Marked as no wish", OTHER),
}
STAKE_NOTE = (
    "Stars at stake is how far the mean rating would rise if those who ask rated like the rest. "
    "It is an association: granting the wish may not bring them."
)
_LEAST_ASKING = 100  # documents. With fewer, most of a top ten rests on two or three each
_SAMPLED_SENTENCES = 2000


@dataclass(frozen=True)
class Ranking:
    """Every find is in exactly one entry of `wishes` or `unranked`."""

    documents: int | None  # all that the detector read, if the file says
    wishes: list[Wish]  # product wishes by rank, then regrets
    unranked: list[Wish]  # what fits no group, praise, the contentless, and the groups that the user dropped
    breakdowns: list[Breakdown]
    notes: list[str]  # what a reader of the figures needs to know
    cautions: list[str]  # why the whole ranking may not hold
    workings: Workings
    rating_scale: int | None  # the best rating
    versus: Versus | None  # as asked for, or else between the halves of the first breakdown's periods
    sort: str  # what the ranks go by
    only_counterfactuals: bool = False

    def of_kind(self, kind: str) -> list[Wish]:
        return [wish for wish in self.wishes if wish.kind == kind]


def open_models(options: RankingOptions) -> WishModels:
    """It refuses at once what would stop the ranking: a wrong file of groups, or a model that cannot be had."""
    saved = SavedGroups.read(options.groups) if options.groups else None
    return WishModels(options.reader, options.encoder or (saved.encoder if saved else None))


def rank_wishes(detections: Detections, options: RankingOptions, models: WishModels | None = None) -> Ranking:
    if reason := detections.why_no_documents():
        raise InputError(reason)
    crosses = [crossed_columns(detections, wanted) for wanted in options.by]
    ratings = rating_column(detections, options.rating)
    tally = Tally(
        detections, ratings, cluster_column(detections, options.cluster), thumbs_up(detections, options.thumbs_up)
    )
    _check_sort(options.sort, tally)
    sides = _sides(detections, options.versus, crosses)
    models = models or open_models(options)
    saved = SavedGroups(models.encoder_name, []) if options.groups is None else SavedGroups.read(options.groups)

    finds = list(read_finds(detections, models))
    space = space_of(finds, saved, models.encode)
    grouped = group_finds(finds, saved, space)
    saved = extended(saved, grouped, finds, models.encoder_name)
    if options.save_groups:
        saved.write(options.save_groups)
    if options.only_counterfactuals:
        finds, grouped = _of_form(WISH, finds, grouped)
    wishes, dropped = _counted(grouped, tally, options)
    rest = _rest(finds, grouped, saved)
    unranked = [tally.wish(*UNRANKED[place], left, tally.everything) for place, left in rest.items() if left] + dropped
    versus = compare(wishes, sides, tally) if sides else None
    breakdowns = [break_down(wishes, columns, tally) for columns in crosses]
    return Ranking(
        tally.everything.size,
        wishes,
        unranked,
        breakdowns,
        notes=list(_notes(detections, tally, wishes, breakdowns, versus if options.versus else None)),
        cautions=list(_cautions(detections, finds, models)),
        workings=Workings(tally, saved, grouped, rest[PRODUCT], space),
        rating_scale=tally.rating_scale,
        versus=versus,
        sort=options.sort,
        only_counterfactuals=options.only_counterfactuals,
    )


def _check_sort(sort: str, tally: Tally) -> None:
    if sort == "stars" and not tally.everything.rated:
        raise InputError("--sort stars needs the rating of every text. Name their column with --rating.")
    if sort == "thumbs-up" and tally.thumbs_up is None:
        raise InputError("--sort thumbs-up needs a column of them. Name it with --thumbs-up.")


def _sides(detections: Detections, wanted: Sequence[str], crosses: Sequence[Sequence[Column]]) -> Sides | None:
    columns = [column for cross in crosses for column in cross]
    if wanted:
        detections.require_all_sentences()
        return asked_sides(detections, wanted, columns)
    periods = next((column for column in columns if column.period), None)
    return halves(periods) if periods and not detections.why_no_rates() else None


def read_finds(detections: Detections, models: WishModels) -> Iterator[Find]:
    """Of every sentence, whatever the detector made of it."""
    batches = detections.table.select(["sentence"]).to_batches(max_chunksize=1 << 16)
    sentences = (cleaned(sentence) for batch in batches for sentence in batch["sentence"].to_pylist())
    for index, asks in enumerate(models.asks(sentences, len(detections))):
        if asks:
            clean, quote = detections.clean(index), detections.quote(index)
            document = int(detections.document[index])
            place = index, document, int(detections.rows[document]), int(detections.start[index])
            for start, end, kind, form, score in asks:
                phrase, clause = phrase_of(quote[start:end]), (start, end)
                yield Find(*place, quote, clause, kind, form, score, phrase, clean.in_source(clause))


def _of_form(form: str, finds: Sequence[Find], grouped: Sequence[Grouped]) -> tuple[list[Find], list[Grouped]]:
    """The groups are those of all forms, so that both rankings have the same names."""
    kept = (each._replace(finds=[find for find in each.finds if find.form == form]) for each in grouped)
    large = [each for each in kept if not each.is_new or len({find.row for find in each.finds}) >= LEAST_DOCUMENTS]
    return [find for find in finds if find.form == form], large


def _counted(grouped: Sequence[Grouped], tally: Tally, options: RankingOptions) -> tuple[list[Wish], list[Wish]]:
    """The ranked wishes and the dropped ones. Groups of one name and kind become one."""
    merged: dict[tuple[str, str, bool], Grouped] = {}
    for group, members, is_new in grouped:
        key = (group.kind, group.name.casefold(), group.is_dropped)
        merged.setdefault(key, Grouped(group, [], is_new)).finds.extend(members)
    wishes: list[Wish] = []
    dropped: list[Wish] = []
    for group, members, is_new in merged.values():
        name = f"Dropped: {group.name}" if group.is_dropped else group.name
        wish = tally.wish(name, group.kind, members, tally.everything, is_new and options.groups is not None)
        (wishes if group.kind in RANKED_KINDS and not group.is_dropped else dropped).append(wish)
    return [wish for _, wish in ranked(wishes, options.sort)], dropped


def _rest(finds: Sequence[Find], grouped: Sequence[Grouped], saved: SavedGroups) -> dict[str, list[Find]]:
    """The finds outside every group, by the keys of `UNRANKED`."""
    placed = {id(find) for each in grouped for find in each.finds}
    rest: dict[str, list[Find]] = {place: [] for place in UNRANKED}
    for find in finds:
        if id(find) not in placed:
            place = saved.place_of(find)
            rest[PRODUCT if place == UNGROUPED else place or find.kind].append(find)
    return rest


def _cautions(detections: Detections, finds: Sequence[Find], models: WishModels) -> Iterator[str]:
    if 0 < (asking := len({find.row for find in finds if find.kind == PRODUCT})) < _LEAST_ASKING:
        yield (
            f"Only {asking} of the texts {'asks' if asking == 1 else 'ask'} for a change, which is too few for a "
            "reliable ranking. Read the wishes as examples, and their order as chance."
        )
    yield from language_warnings(_languages(detections), models.reader.checkpoint.origin)
    if detections.summary and detections.summary.only_counterfactuals:
        yield "The detections hold only the counterfactual sentences, so most requests and lacks are not counted."


def _languages(detections: Detections) -> Counter[str]:
    """Of the documents or, where the output does not have them, of some sentences."""
    if detections.has_detected_language and (column := detections.columns.get(DETECTED_LANGUAGE)):
        return Counter(dict(zip(column.values, np.bincount(column.codes).tolist(), strict=False)))
    sampled = range(0, len(detections), len(detections) // _SAMPLED_SENTENCES + 1)
    return Counter(identify_language(detections.sentence(index)) for index in sampled)


def _notes(
    detections: Detections, tally: Tally, wishes: Sequence[Wish], breakdowns: Sequence[Breakdown], versus: Versus | None
) -> Iterator[str]:
    yield 'Plain complaints, such as "too long", and reports of faults ask for no change, and are not counted.'
    if tally.everything.size:
        yield f"Shares are of all {tally.everything.size:,} documents, with 95% intervals."
    if detections.repeats:
        yield detections.repeats_note
    if wishes and tally.everything.rated:
        yield STAKE_NOTE
    if any(0 < wish.documents < LEAST_TESTED for wish in wishes[:10]):
        yield f"A group of fewer than {LEAST_TESTED} documents may mix different wishes: read its quotes."
    if len(detections) and (breakdowns or not tally.everything.size) and (reason := detections.why_no_rates()):
        yield f"{MISSING_SHARES} {reason}"
    tests = {f"by {' and '.join(breakdown.columns)}": breakdown.comparisons for breakdown in breakdowns}
    for marks, comparisons in (tests | ({"between the two sides": versus.comparisons} if versus else {})).items():
        if comparisons:
            yield (
                f"The marks {marks} allow for {comparisons:,} comparisons: "
                f"the chance that luck alone gives any is at most {FALSE_MARK_CHANCE:.0%}."
            )
