"""The official metric of SemEval-2020 Task 5, subtask 2 (Yang et al. 2020)."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..model.spans import SPAN_NAMES, Span

Spans = Mapping[str, Span | None]


def span_metrics(texts: Sequence[str], predicted: Sequence[Spans], gold: Sequence[Spans]) -> dict[str, float]:
    """Means over the sentences."""
    rows = [_sentence_scores(*sentence) for sentence in zip(texts, predicted, gold, strict=True)]
    names = ("span_exact_match", "span_f1", "span_precision", "span_recall")
    return dict(zip(names, np.mean(rows, axis=0).tolist(), strict=True))


def _sentence_scores(text: str, predicted: Spans, gold: Spans) -> tuple[float, float, float, float]:
    def words(start: int, end: int) -> int:
        # The official scorer slices with inclusive ends, and so drops each span's last character.
        return len(text[start : max(start, end - 1)].split())

    exact = all(tuple(predicted[name] or ()) == tuple(gold[name] or ()) for name in SPAN_NAMES)
    shared = found = wanted = 0
    for ours, theirs in ((predicted[name], gold[name]) for name in SPAN_NAMES):
        found += words(*ours) if ours else 0
        wanted += words(*theirs) if theirs else 0
        shared += words(max(ours[0], theirs[0]), min(ours[1], theirs[1])) if ours and theirs else 0
    antecedent = predicted["antecedent"]
    if not shared or antecedent is None or not words(*antecedent):
        return exact, 0, 0, 0
    return exact, 2 * shared / (found + wanted), shared / found, shared / wanted
