"""From finds to named groups, with the saved ones first."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from .groups import Encode, PhraseSpace, collected, group_phrases
from .names import names_for
from .phrases import Phrases
from .results import RANKED_KINDS, Find
from .saved_groups import Group, SavedGroups, free_keys

LEAST_DOCUMENTS = 2  # of a new group


class Grouped(NamedTuple):
    group: Group  # a saved one also has the phrases that joined it now
    finds: list[Find]  # the most typical first
    is_new: bool


def space_of(finds: Sequence[Find], saved: SavedGroups, encode: Encode) -> PhraseSpace:
    known = (phrase for group in saved.groups for phrase in (*group.phrases, *group.written))
    return PhraseSpace([*(find.phrase for find in finds if find.kind in RANKED_KINDS), *known], encode)


def group_finds(finds: Sequence[Find], saved: SavedGroups, space: PhraseSpace) -> list[Grouped]:
    placed: dict[str | None, list[Find]] = defaultdict(list)
    for find in finds:
        placed[saved.place_of(find)].append(find)
    grouped = [each for kind in RANKED_KINDS for each in _of_kind(kind, placed[None], saved, space)]
    for each in grouped:
        each.finds.extend(placed[each.group.key])
    return sorted(grouped, key=lambda each: each.is_new)


def extended(saved: SavedGroups, grouped: Sequence[Grouped], finds: Sequence[Find], encoder: str) -> SavedGroups:
    """What must be saved so that each of these finds stays where it is."""
    placed = {(each.group.found_kind, phrase) for each in grouped for phrase in each.group.phrases}
    left = {find.phrase for find in finds if find.kind in RANKED_KINDS and (find.kind, find.phrase) not in placed}
    return SavedGroups(encoder, [each.group for each in grouped], saved.ungrouped | left, saved.moved)


def _of_kind(kind: str, finds: Sequence[Find], saved: SavedGroups, space: PhraseSpace) -> Iterator[Grouped]:
    finds_of = defaultdict(list)
    for find in finds:
        if find.kind == kind:
            finds_of[find.phrase].append(find)
    known = [group for group in saved.groups if group.found_kind == kind]
    counts = {phrase: len(listed) for phrase, listed in finds_of.items()}
    # A wish that the user wrote comes first, and takes its phrases from whichever group had them.
    owner = collected(list(counts), [group.written for group in known], space)
    known = [replace(group, phrases=_without(group.phrases, owner)) for group in known]
    found = group_phrases(_without(counts, owner), [group.phrases for group in known], saved.ungrouped, space)
    for phrase, position in owner.items():
        found[position][phrase] = counts[phrase]
    new = sorted(found[len(known) :], key=lambda phrases: -sum(phrases.values()))
    keys = free_keys(kind, {group.key for group in saved.groups})
    taken = {group.name.casefold() for group in saved.groups if group.kind == kind}
    for position, phrases in enumerate(found[: len(known)] + new):
        members = [find for phrase in phrases for find in finds_of[phrase]]
        if position >= len(known) and len({find.row for find in members}) < LEAST_DOCUMENTS:
            continue
        typicality = space.typicality(phrases)
        members.sort(key=lambda find: (-round(typicality[find.phrase], 3), len(find.sentence), find.row))
        if position < len(known):
            yield Grouped(replace(known[position], phrases=phrases | known[position].phrases), members, False)
        else:
            name = next(
                name for name in names_for(members, typicality, space.name_score) if name.casefold() not in taken
            )
            taken.add(name.casefold())
            yield Grouped(Group(next(keys), name, kind, phrases), members, True)


def _without(phrases: Phrases, taken: Container[str]) -> Phrases:
    return {phrase: count for phrase, count in phrases.items() if phrase not in taken}
