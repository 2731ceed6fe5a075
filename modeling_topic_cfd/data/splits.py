"""Stratified splits and samples, and the sentences that splits share. All of it keeps the rows' order."""

import hashlib
import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from ..errors import counted
from .examples import Example

VALIDATION_SHARE = 0.1

ClassOf = Callable[[Example], int]

_WORDING = {
    "train": ("training sentence", "a validation or test split"),
    "validation": ("validation sentence", "a test split"),
}


def hold_out(examples: Sequence[Example], class_of: ClassOf) -> tuple[list[Example], list[Example]]:
    """Split into training and validation examples.

    Sentences are drawn by their hash, so the split doesn't depend on a seed, a library's version or the order of the
    rows, and copies of a sentence stay on one side. Every class keeps a training sentence.
    """
    keys = [text_key(example) for example in examples]
    by_class: defaultdict[int, set[str]] = defaultdict(set)
    for key, example in zip(keys, examples, strict=True):
        by_class[class_of(example)].add(key)
    held: set[str] = set()
    for members in by_class.values():
        count = min(max(1, round(len(members) * VALIDATION_SHARE)), len(members) - 1)
        held.update(sorted(members, key=lambda key: hashlib.sha256(key.encode()).digest())[:count])
    return (
        [example for key, example in zip(keys, examples, strict=True) if key not in held],
        [example for key, example in zip(keys, examples, strict=True) if key in held],
    )


def stratified_sample(examples: Sequence[Example], class_of: ClassOf, size: int, seed: int) -> list[Example]:
    """Exactly `size` examples in the classes' proportions, with one of each class where there is room."""
    by_class: defaultdict[int, list[int]] = defaultdict(list)
    for index, example in enumerate(examples):
        by_class[class_of(example)].append(index)
    generator = random.Random(seed)
    ranked = []
    for label in sorted(by_class):
        members = by_class[label]
        generator.shuffle(members)
        # Spreading each class evenly over [0, 1] makes every prefix of the ranking proportional.
        ranked += [((rank + 0.5) / len(members) if rank else 0.0, index) for rank, index in enumerate(members)]
    return [examples[index] for index in sorted(index for _, index in sorted(ranked)[:size])]


def text_key(example: Example) -> str:
    """Case, spacing and character width don't make a sentence new."""
    return "\t".join(" ".join(unicodedata.normalize("NFKC", text).casefold().split()) for text in example.texts)


def resolve_overlap(
    split: str, examples: Sequence[Example], protected: Iterable[Example], remove: bool
) -> tuple[list[Example], list[str]]:
    """Remove the examples that are also in `protected`, or only count them. Returns those kept, and notes."""
    keys = set(map(text_key, protected))
    leaks = [text_key(example) in keys for example in examples]
    counts = Counter(example.source for example, leak in zip(examples, leaks, strict=True) if leak)
    noun, where = _WORDING[split]
    verb = "Removed" if remove else "Kept"
    notes = [f"{verb} {counted(count, noun)} of {source} also found in {where}." for source, count in counts.items()]
    return [example for example, leak in zip(examples, leaks, strict=True) if not (leak and remove)], notes
