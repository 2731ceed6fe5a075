"""From a detection output to a ranking."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import count

import numpy as np

from ..columns.lookup import cluster_column, rating_column
from ..detections.detections import Detections
from ..errors import InputError
from ..options import RankingOptions
from .content import product_words
from .counting import Tally, ranked
from .gists import Gist, gist_of
from .groups import group_phrases
from .names import names_for
from .results import MISSING_SHARES, OTHER, PRAISE, PRODUCT, RANKED_KINDS, REGRET, Breakdown, Find, Ranking, Wish
from .saved_groups import Group, SavedGroups
from .space import Encode, Phrases, PhraseSpace
from .trends import FALSE_MARK_CHANCE, LEAST_TESTED, break_down, crossed_columns

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LEAST_DOCUMENTS = 2  # of a new group
UNRANKED_NAMES = {
    PRODUCT: "Wishes that fit no group",
    REGRET: "Regrets that fit no group",
    PRAISE: "Praise or relief",
    OTHER: "No particular wish",
}
_SAMPLED_SENTENCES = 30_000

Member = tuple[Find, Gist]


def rank_wishes(detections: Detections, options: RankingOptions) -> Ranking:
    if reason := detections.why_no_documents():
        raise InputError(reason)
    saved = SavedGroups.read(options.groups) if options.groups else None
    crosses = [crossed_columns(detections, wanted) for wanted in options.by]
    ratings = rating_column(detections, options.rating)
    tally = Tally(detections, ratings, cluster_column(detections, options.cluster))
    encoder = options.encoder or (saved.encoder if saved else DEFAULT_ENCODER)

    members = list(read_finds(detections))
    known = saved.groups if saved else []
    grouped = group_members(members, known, _lazy_encoder(encoder))
    wishes, unranked = _counted(grouped, members, tally, len(known) if saved else len(grouped))
    if options.save_groups:
        SavedGroups(encoder, [group for group, _ in grouped]).write(options.save_groups)
    breakdowns = [break_down(wishes, columns, tally) for columns in crosses]
    notes = list(_notes(detections, tally, wishes, breakdowns))
    return Ranking(tally.everything.size, wishes, unranked, breakdowns, ratings.name if ratings else None, notes)


def read_finds(detections: Detections) -> Iterator[Member]:
    sampled = range(0, len(detections), len(detections) // _SAMPLED_SENTENCES + 1)
    products = product_words(map(detections.sentence, sampled))
    for index in np.flatnonzero(detections.found).tolist():
        sentence, document = detections.sentence(index), int(detections.document[index])
        gist = gist_of(sentence, detections.spans(index).get("antecedent"), products)
        yield Find(document, int(detections.rows[document]), int(detections.start[index]), sentence, gist.clause), gist


def group_members(members: Sequence[Member], known: Sequence[Group], encode: Encode) -> list[tuple[Group, list[Find]]]:
    """The known groups and then the new ones, each with its finds, the most typical first."""
    members_of: dict[str, dict[str, list[Member]]] = {kind: defaultdict(list) for kind in RANKED_KINDS}
    for find, gist in members:
        if gist.phrase:
            members_of[gist.kind][gist.phrase].append((find, gist))
    all_phrases = set().union(*members_of.values(), *(group.phrases for group in known))
    space = PhraseSpace(all_phrases, encode)

    def in_order(kind: str, phrases: Phrases) -> list[Member]:
        typicality = space.typicality(phrases) if phrases else {}
        listed = (member for phrase in phrases for member in members_of[kind][phrase])
        return sorted(listed, key=lambda member: (-round(typicality[member[1].phrase], 4), len(member[0].sentence)))

    old: dict[str, list[Member]] = {}
    new = []
    for kind, by_phrase in members_of.items():
        own = [group for group in known if group.found_kind == kind]
        counts = {phrase: len(listed) for phrase, listed in by_phrase.items()}
        found = group_phrases(counts, [group.phrases for group in own], space)
        old |= {group.key: in_order(kind, phrases) for group, phrases in zip(own, found, strict=False)}
        new += [(kind, phrases, in_order(kind, phrases)) for phrases in found[len(own) :]]

    result = [(group, [find for find, _ in old[group.key]]) for group in known]
    keys = {kind: _free_keys(kind, old) for kind in RANKED_KINDS}
    taken = {(group.kind, group.name.casefold()) for group in known}
    for kind, phrases, listed in sorted(new, key=lambda entry: (entry[0], -len(entry[2]))):
        if len({find.row for find, _ in listed}) >= LEAST_DOCUMENTS:
            names = names_for([gist for _, gist in listed])
            name = next(name for name in names if (kind, name.casefold()) not in taken)
            taken.add((kind, name.casefold()))
            result.append((Group(next(keys[kind]), name, kind, phrases), [find for find, _ in listed]))
    return result


def _free_keys(kind: str, taken: Container[str]) -> Iterator[str]:
    return (key for number in count(1) if (key := f"{kind}-{number}") not in taken)


def _counted(
    grouped: Sequence[tuple[Group, list[Find]]], members: Sequence[Member], tally: Tally, first_new: int
) -> tuple[list[Wish], list[Wish]]:
    """The ranked wishes and the rest. Groups of one name and kind become one."""
    merged: dict[tuple[str, str, bool], tuple[Group, list[Find], bool]] = {}
    for position, (group, finds) in enumerate(grouped):
        key = (group.kind, group.name.casefold(), group.is_dropped)
        merged.setdefault(key, (group, [], position >= first_new))[1].extend(finds)
    wishes: list[Wish] = []
    dropped: list[Wish] = []
    for group, finds, is_new in merged.values():
        name = f"Dropped: {group.name}" if group.is_dropped else group.name
        wish = tally.wish(name, group.kind, finds, tally.everything, is_new)
        (wishes if group.kind in RANKED_KINDS and not group.is_dropped else dropped).append(wish)
    placed = {id(find) for _, finds in grouped for find in finds}
    rest = [
        tally.wish(name, kind, finds, tally.everything)
        for kind, name in UNRANKED_NAMES.items()
        if (finds := [find for find, gist in members if gist.kind == kind and id(find) not in placed])
    ]
    return [wish for _, wish in ranked(wishes)], rest + dropped


def _lazy_encoder(name: str) -> Encode:
    """A file without wishes needs neither torch nor a download."""

    def encode(texts: Sequence[str]) -> np.ndarray:
        from .encoder import Encoder

        return Encoder(name)(texts)

    return encode


def _notes(
    detections: Detections, tally: Tally, wishes: Sequence[Wish], breakdowns: Sequence[Breakdown]
) -> Iterator[str]:
    yield 'Only wishes that the detector found are counted. Plain complaints, such as "too long", are not.'
    if tally.everything.size:
        yield f"Shares are of all {tally.everything.size:,} documents, with 95% intervals."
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
