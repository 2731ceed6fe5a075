"""From a detection output to a ranking."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..columns.authors import cluster_column
from ..columns.column import DETECTED_LANGUAGE
from ..columns.ratings import rating_column
from ..detections.detections import Detections
from ..detections.language_counts import unmeasured_warning
from ..errors import InputError
from ..model.asks import OTHER, PRAISE, PRODUCT, REGRET, WISH
from ..options import RankingOptions
from ..text.language import identify_language
from ..text.markup import cleaned
from .counting import Tally, ranked
from .grouping import LEAST_DOCUMENTS, Grouped, extended, group_finds
from .models import WishModels
from .phrases import phrase_of
from .results import MISSING_SHARES, RANKED_KINDS, Breakdown, Find, Ranking, Wish
from .saved_groups import SavedGroups
from .trends import FALSE_MARK_CHANCE, LEAST_TESTED, break_down, crossed_columns

UNRANKED_NAMES = {
    PRODUCT: "Wishes that fit no group",
    REGRET: "Regrets that fit no group",
    PRAISE: "Praise or relief",
    OTHER: "Wishes about something else",
}
_LEAST_ASKING = 100  # documents. With fewer, most of a top ten rests on two or three each
_SAMPLED_SENTENCES = 2000


def open_models(options: RankingOptions) -> WishModels:
    """It refuses at once what would stop the ranking: a wrong file of groups, or a model that cannot be had."""
    saved = SavedGroups.read(options.groups) if options.groups else None
    return WishModels(options.reader, options.encoder or (saved.encoder if saved else None))


def rank_wishes(detections: Detections, options: RankingOptions, models: WishModels | None = None) -> Ranking:
    if reason := detections.why_no_documents():
        raise InputError(reason)
    crosses = [crossed_columns(detections, wanted) for wanted in options.by]
    ratings = rating_column(detections, options.rating)
    tally = Tally(detections, ratings, cluster_column(detections, options.cluster))
    models = models or open_models(options)
    saved = SavedGroups(models.encoder_name, []) if options.groups is None else SavedGroups.read(options.groups)

    finds = list(read_finds(detections, models))
    grouped = group_finds(finds, saved, models.vectors)
    if options.save_groups:
        extended(saved, grouped, finds, models.encoder_name).write(options.save_groups)
    if options.only_counterfactuals:
        finds, grouped = _of_form(WISH, finds, grouped)
    wishes, unranked = _counted(grouped, finds, tally, marks_new=options.groups is not None)
    breakdowns = [break_down(wishes, columns, tally) for columns in crosses]
    return Ranking(
        tally.everything.size,
        wishes,
        unranked,
        breakdowns,
        ratings.name if ratings else None,
        notes=list(_notes(detections, tally, wishes, breakdowns)),
        cautions=list(_cautions(detections, finds, models)),
        only_counterfactuals=options.only_counterfactuals,
    )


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


def _counted(
    grouped: Sequence[Grouped], finds: Sequence[Find], tally: Tally, marks_new: bool
) -> tuple[list[Wish], list[Wish]]:
    """The ranked wishes and the rest. Groups of one name and kind become one."""
    merged: dict[tuple[str, str, bool], Grouped] = {}
    for group, members, is_new in grouped:
        key = (group.kind, group.name.casefold(), group.is_dropped)
        merged.setdefault(key, Grouped(group, [], is_new)).finds.extend(members)
    wishes: list[Wish] = []
    dropped: list[Wish] = []
    for group, members, is_new in merged.values():
        name = f"Dropped: {group.name}" if group.is_dropped else group.name
        wish = tally.wish(name, group.kind, members, tally.everything, is_new and marks_new)
        (wishes if group.kind in RANKED_KINDS and not group.is_dropped else dropped).append(wish)
    placed = {id(find) for each in grouped for find in each.finds}
    rest = [
        tally.wish(name, kind, left, tally.everything)
        for kind, name in UNRANKED_NAMES.items()
        if (left := [find for find in finds if find.kind == kind and id(find) not in placed])
    ]
    return [wish for _, wish in ranked(wishes)], rest + dropped


def _cautions(detections: Detections, finds: Sequence[Find], models: WishModels) -> Iterator[str]:
    if 0 < (asking := len({find.row for find in finds if find.kind == PRODUCT})) < _LEAST_ASKING:
        yield (
            f"Only {asking} of the texts {'asks' if asking == 1 else 'ask'} for a change, which is too few for a "
            "reliable ranking. Read the wishes as examples, and their order as chance."
        )
    if warning := unmeasured_warning(_languages(detections), models.reader.checkpoint.origin):
        yield warning
    if detections.summary and detections.summary.only_counterfactuals:
        yield "The detections hold only the counterfactual sentences, so most requests and lacks are not counted."


def _languages(detections: Detections) -> Counter[str]:
    """Of the documents or, where the output does not have them, of some sentences."""
    if detections.has_detected_language and (column := detections.columns.get(DETECTED_LANGUAGE)):
        return Counter(dict(zip(column.values, np.bincount(column.codes).tolist(), strict=False)))
    sampled = range(0, len(detections), len(detections) // _SAMPLED_SENTENCES + 1)
    return Counter(identify_language(detections.sentence(index)) for index in sampled)


def _notes(
    detections: Detections, tally: Tally, wishes: Sequence[Wish], breakdowns: Sequence[Breakdown]
) -> Iterator[str]:
    yield 'Plain complaints, such as "too long", and reports of faults ask for no change, and are not counted.'
    if tally.everything.size:
        yield f"Shares are of all {tally.everything.size:,} documents, with 95% intervals."
    if detections.repeats:
        yield detections.repeats_note
    if any(0 < wish.documents < LEAST_TESTED for wish in wishes[:10]):
        yield f"A group of fewer than {LEAST_TESTED} documents may mix different wishes: read its quotes."
    if len(detections) and (breakdowns or not tally.everything.size) and (reason := detections.why_no_rates()):
        yield f"{MISSING_SHARES} {reason}"
    for breakdown in breakdowns:
        if breakdown.comparisons:
            yield (
                f"The marks by {' and '.join(breakdown.columns)} allow for {breakdown.comparisons:,} comparisons: "
                f"the chance that luck alone gives any is at most {FALSE_MARK_CHANCE:.0%}."
            )
