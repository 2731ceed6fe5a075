"""Find sentences that occur in more than one split."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from modeling_topic_cfd.data.examples import Example
from modeling_topic_cfd.data.table import counted

_WORDING = {
    "train": ("training sentence", "a validation or test split"),
    "validation": ("validation sentence", "a test split"),
}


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
