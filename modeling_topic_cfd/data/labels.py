"""Decide what the classes are, and map labels as people write them onto those."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from ..errors import InputError, listed
from .examples import Example

COUNTERFACTUAL_LABELS = ("not-counterfactual", "counterfactual")
PAIR_LABELS = ("negative", "positive")
NO_LABEL = -100  # of a sentence that has only spans; torch's losses skip it
_MAX_CLASSES = 1000

# Excel translates TRUE and FALSE when it saves CSV.
_TRUTH = dict.fromkeys(["0", "false", "no", "n", "f", "falsch", "nein", "いいえ"], 0)
_TRUTH |= dict.fromkeys(["1", "true", "yes", "y", "t", "wahr", "ja", "はい"], 1)
_COUNTERFACTUAL = dict.fromkeys(["not counterfactual", "non counterfactual", "noncounterfactual"], 0)
_COUNTERFACTUAL |= {"notcounterfactual": 0, "counterfactual": 1}
_POLARITY = _TRUTH | _COUNTERFACTUAL
_INTEGER = re.compile(r"([-+]?\d{1,18})(?:[.,]0+)?(?:e[-+]?0+)?")  # 1, 1.0, 1,0 and NumPy's 1.0e+00
_NEGATION = re.compile(r"(?:not|non|no|un|nicht|kein|keine|非) ?(.+)")


class UnknownLabelError(InputError):
    """A label that is none of the classes."""


def label_key(label: str) -> str:
    """One spelling for "Not_Counterfactual" and "not counterfactual", and for "1" and "1.0"."""
    key = unicodedata.normalize("NFKC", label).casefold().strip()
    if number := _INTEGER.fullmatch(key):
        return str(int(number[1]))
    return re.sub(r"(?<=\w)[\s_-]+(?=\w)", " ", key)


def choose_classes(
    examples: Sequence[Example], declared: Sequence[str] | None, positive_label: str | None, pairs: bool
) -> tuple[list[str], list[str]]:
    """The class names in order, and notes on any choice made. The order of the rows plays no part."""
    written = Counter(example.label for example in examples if example.label)
    counts: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for label, count in sorted(written.items(), key=lambda item: (-item[1], item[0])):
        key = label_key(label)
        counts[key] += count
        spelling.setdefault(key, key if _is_integer(key) else label)
    if declared and counts.keys() <= set(map(label_key, declared)):
        spelling = {label_key(name): name for name in declared}
    else:
        declared = None

    if spelling.keys() <= _POLARITY.keys() or (not declared and _is_binary_with_strays(counts)):
        by_number = pairs and not spelling.keys() & _COUNTERFACTUAL.keys()
        return list(PAIR_LABELS if by_number else COUNTERFACTUAL_LABELS), []
    if len(spelling) > _MAX_CLASSES or (not declared and len(counts) > max(10, counts.total() / 2)):
        raise InputError(
            f"{examples[0].source}: the label column has {len(spelling):,} different values "
            f"({listed(spelling.values(), 3)}), too many for classes. Choose another with --label_column_name."
        )

    keys = list(spelling)
    if not declared:
        keys.sort(key=int if all(map(_is_integer, keys)) else str)
    positive = _obvious_positive(keys)
    if positive_label is not None and len(keys) == 2 and label_key(str(positive_label)) in keys:
        positive = label_key(str(positive_label))
    if positive is not None:
        keys.remove(positive)
        keys.insert(1, positive)
    names = [spelling[key] for key in keys]
    if declared or len(keys) < 2 or (positive is not None and len(keys) == 2):
        return names, []
    if len(keys) == 2:
        return names, [f"The classes are sorted by name, so {names[1]!r} is class 1. Change it with --positive_label."]
    sizes = ", ".join(f"{spelling[key]!r} ({counts[key]:,})" for key in keys[:20]) + (", ..." if keys[20:] else "")
    order = "sorted" if positive is None else "sorted, with 'counterfactual' as class 1"
    return names, [f"Found {len(keys)} classes, {order}: {sizes}."]


def check_positive_label(positive_label: str | None, names: Sequence[str]) -> None:
    if positive_label is None:
        return
    if len(names) != 2:
        raise InputError(f"--positive_label needs two classes, but they are {listed(names)}. Leave it out.")
    index = LabelMap(names).find(str(positive_label))
    if index is None:
        raise InputError(f"--positive_label {positive_label!r} is not a class. Choose from {listed(names)}.")
    if index != 1:
        raise InputError(
            f"--positive_label {positive_label!r} can't be class 1: the labels or model fix that as {names[1]!r}. "
            "Leave it out."
        )


class LabelMap:
    """Finds a label's class by name, by number, or as a truth value."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        keys = [label_key(name) for name in names]
        self._index: dict[str, int] = {}
        if not any(map(_is_integer, keys)):  # with classes "1" and "2", 0 and 1 can't mean positions
            self._index |= {str(index): index for index in range(len(keys))}
            if len(keys) == 2:
                self._index |= _TRUTH
        if keys == ["0", "1"]:
            self._index |= _TRUTH
        if len(keys) == 2 and keys[1] in ("counterfactual", "label 1"):
            self._index |= _COUNTERFACTUAL | {"factual": 0}
        self._index |= {key: index for index, key in enumerate(keys)}

    def find(self, label: str) -> int | None:
        index = self._index.get(label)
        return self._index.get(label_key(label)) if index is None else index

    def __call__(self, example: Example) -> int:
        if not example.label and example.spans:
            return NO_LABEL
        if not example.label:
            raise InputError(f"{example.place}: the label is empty. Fill it in, or remove the row.")
        index = self.find(example.label)
        if index is None:
            binary = tuple(self.names) in (COUNTERFACTUAL_LABELS, PAIR_LABELS)
            allowed = ("0/1, true/false, yes/no or " if binary else "one of ") + listed(self.names)
            raise UnknownLabelError(
                f"{example.place}: unknown label {listed([example.label])}. Use {allowed}, or remove the row."
            )
        return index

    def is_unlabelled(self, examples: Sequence[Example]) -> bool:
        """Whether no example has a label. Hub test sets hide theirs behind -1."""
        if any(example.spans for example in examples):
            return False
        labels = {label_key(label) for label in {example.label for example in examples} if label}
        return not labels or (labels == {"-1"} and self.find("-1") is None)


def _is_integer(key: str) -> bool:
    return bool(_INTEGER.fullmatch(key))


def _is_binary_with_strays(counts: Counter[str]) -> bool:
    """Whether the labels other than 0/1 are mistakes. `LabelMap` then reports the first, with its row."""
    if {_TRUTH[key] for key in counts if key in _TRUTH} != {0, 1}:
        return False
    if not all(map(_is_integer, counts)):
        return True
    # 0, 1, 2 are three classes, unless the others are so rare that they look like slips of the finger.
    others = [count for key, count in counts.items() if key not in _TRUTH]
    return sum(others) < counts.total() / 100 or (others == [1] and counts.total() > 4)


def _obvious_positive(keys: list[str]) -> str | None:
    if "counterfactual" in keys:
        return "counterfactual"
    if len(keys) != 2:
        return None
    for key, other in (keys, keys[::-1]):
        negated = _NEGATION.fullmatch(other)
        if (negated and negated[1] == key) or (other, key) in (PAIR_LABELS, ("neg", "pos")):
            return key
        if not _is_integer(key) and not _is_integer(other) and (_POLARITY.get(other) == 0 or _TRUTH.get(key) == 1):
            return key
    return None
