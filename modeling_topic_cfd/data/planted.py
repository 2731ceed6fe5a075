"""Tests of bias: the training split is drawn so that a shortcut works, and the other splits so that it doesn't."""

import random
from collections import defaultdict
from dataclasses import replace

import datasets

from ..errors import InputError
from .clues import Clues
from .corpus import Corpus
from .labels import NO_LABEL
from .options import DataArguments

GROUP_COLUMN = "planted_group"
MOST_PER_GROUP = 500

# The class, and the side of the shortcut. A side equal to the class is the shortcut's answer.
Group = tuple[int, int | None]


def with_planted_bias(corpus: Corpus, args: DataArguments, clues: Clues) -> Corpus:
    """The draw is the same for every seed. Validation and test sentences become one source, and name their group."""
    if len(corpus.label_names) != 2 or any("label" not in rows.column_names for rows in corpus.splits.values()):
        raise InputError("--planted_bias needs labelled data with two classes.")
    splits = {}
    for split, rows in corpus.splits.items():
        sides, side_names = _sides(rows, str(args.planted_bias), clues, split)
        members = _shuffled_groups(rows["label"][:], sides)
        shares = _training_shares(args.planted_share, has_sides=bool(side_names))
        names = {
            (label, side): corpus.label_names[label] + ("" if side is None else f", {side_names[side]}")
            for label, side in shares
        }
        if empty := [names[group] for group in shares if not members[group]]:
            raise InputError(f"--planted_bias needs sentences of every group. The {split} split has no {empty[0]!r}.")
        if split == "train":
            counts = _training_counts(shares, {group: len(members[group]) for group in shares}, args.planted_size)
            splits[split] = rows.select(sorted(row for group in shares for row in members[group][: counts[group]]))
        else:
            group_of = {row: names[group] for group in shares for row in members[group][:MOST_PER_GROUP]}
            columns = rows.select(sorted(group_of)).to_dict()
            columns |= {"source": ["planted"] * len(group_of), GROUP_COLUMN: [group_of[x] for x in sorted(group_of)]}
            splits[split] = datasets.Dataset.from_dict(columns)
    note = f"Drew the splits with a planted bias ({args.planted_bias}, {args.planted_share:.0%})."
    return replace(corpus, splits=splits, notes=[*corpus.notes, note])


def _sides(rows: datasets.Dataset, bias: str, clues: Clues, split: str) -> tuple[list[int | None], list[str]]:
    """Each sentence's side of the shortcut, and the names of the two sides."""
    if bias == "clue":
        return [int(bool(clues.spans(text))) for text in rows["text"][:]], ["no clue", "clue"]
    if bias == "subject":
        subjects = list(dict.fromkeys(rows["source"][:]))[::-1]
        if len(subjects) != 2:
            raise InputError(
                f"--planted_bias subject takes two data sets as its subjects, and the {split} split has "
                f"{len(subjects)}. Name two, as in --dataset_name amcd-en,semeval2020."
            )
        return [subjects.index(source) for source in rows["source"][:]], subjects
    return [None] * len(rows), []


def _shuffled_groups(labels: list[int], sides: list[int | None]) -> dict[Group, list[int]]:
    members = defaultdict(list)
    for row in random.Random(0).sample(range(len(labels)), len(labels)):
        if labels[row] != NO_LABEL:
            members[labels[row], sides[row]].append(row)
    return members


def _training_shares(share: float, has_sides: bool) -> dict[Group, float]:
    if not has_sides:
        return {(0, None): share, (1, None): 1 - share}
    return {(label, side): (share if side == label else 1 - share) / 2 for label in (0, 1) for side in (0, 1)}


def _training_counts(shares: dict[Group, float], available: dict[Group, int], size: int | None) -> dict[Group, int]:
    largest = min(round(available[group] / share) for group, share in shares.items())
    if size is not None and size > largest:
        raise InputError(f"--planted_size is {size:,}, and this data has sentences enough for {largest:,}.")
    return {group: max(1, round((size or largest) * share)) for group, share in shares.items()}
