"""The report of a training run: the loss parts and γ, the precision-recall curve, and the topic shares."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..data.labels import COUNTERFACTUAL_LABELS
from ..errors import InputError
from ..evaluation.run_folder import COLLAPSED, TrainingRun
from .page import Axis, LineChart, line_chart, render

_LOSS_PARTS = {
    "classification_loss": ("Classification loss", "Cross-entropy of the labels."),
    "total_loss": ("Total loss", "The weighted sum of the parts."),
    "span_loss": ("Span loss", "Cross-entropy of the four span ends."),
    "topic_loss": ("Topic loss", "Weighted KL + reconstruction − γ · D."),
    "topic_kl": ("KL", "How far the topic proportions are from their prior."),
    "topic_reconstruction": ("Reconstruction", "How badly the topics predict a sentence's words."),
    "topic_deconfounding": ("Deconfounding term D", "Training raises it, with the weight γ."),
    "gamma": ("γ", "The weight of D, as it is warmed up."),
}
_VALIDATION_CURVES = {
    "eval_loss": ("Validation loss", "Cross-entropy alone."),
    "eval_mcc": ("Validation MCC", "Matthews correlation."),
    "eval_f1": ("Validation F1", "Of class 1, or the macro average."),
}
_METRICS = {"accuracy": "Accuracy", "f1": "F1", "mcc": "MCC", "precision": "Precision", "recall": "Recall"}
_METRICS |= {"calibration_error": "Calibration error", "span_f1": "Span F1", "span_exact_match": "Span exact match"}
_SPLIT_NAMES = {"eval": "Validation", "predict": "Test"}
_WORDS_SHOWN = 8


@dataclass(frozen=True)
class _TopicShare:
    number: int
    words: list[str]
    train: float | None
    test: float | None


def training_report(folder: Path, title: str | None = None) -> str:
    run = TrainingRun.read(folder)
    try:
        # A log without `total_loss` has the whole objective as `loss`.
        total = "total_loss" if run.series("total_loss") else "loss"
        parts = {total if key == "total_loss" else key: described for key, described in _LOSS_PARTS.items()}
        curve, shares = _precision_recall(run), _topic_shares(run)
        losses, validation = _curves(run, parts), _curves(run, _VALIDATION_CURVES)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{folder}: its predictions or log are not as training writes them ({error!r}).") from None
    scores = {
        name: {
            metric: run.results[f"{prefix}_{metric}"]
            for metric in [*_METRICS, "samples"]
            if f"{prefix}_{metric}" in run.results
        }
        for prefix, name in _score_rows(run)
    }
    return render(
        "training.html.jinja",
        title=title or f"Training run {folder.resolve().name}",
        facts=_facts(run),
        unfinished_at=run.unfinished_at,
        collapsed=COLLAPSED in run.results,
        scores={split: found for split, found in scores.items() if found.keys() & _METRICS.keys()},
        metrics={key: name for key, name in _METRICS.items() if any(key in found for found in scores.values())},
        losses=losses,
        validation=validation,
        diverged=[key for key in parts if not all(math.isfinite(value) for _, value in run.series(key))],
        has_history=bool(run.history),
        curve=curve,
        has_topics=run.config.get("topic_model") != "none",
        shares=shares,
        known=[side for side in ("train", "test") if any(getattr(share, side) is not None for share in shares)],
        share_axis=Axis.covering(0, max((max(share.train or 0, share.test or 0) for share in shares), default=1)),
    )


def _score_rows(run: TrainingRun) -> Iterator[tuple[str, str]]:
    """The prefix and the title of each split's scores, and of those of its classes."""
    for split, name in _SPLIT_NAMES.items():
        yield split, name
        for key in run.results:
            if found := re.fullmatch(f"({split}_class_(.+))_precision", key):
                yield found[1], f"{name}, class {found[2]}"


def _curves(run: TrainingRun, described: dict[str, tuple[str, str]]) -> list[LineChart]:
    finite = {key: [point for point in run.series(key) if math.isfinite(point[1])] for key in described}
    return [line_chart(*described[key], "step", points) for key, points in finite.items() if points]


def _precision_recall(run: TrainingRun) -> LineChart | str:
    """The curve, or why there is none."""
    names = run.label_names or list(COUNTERFACTUAL_LABELS)
    labelled = [row for row in run.predictions if row.get("gold_label") is not None]
    if not run.predictions:
        return "The run has no predictions.jsonl. Add `--do_predict` and a labelled `--test_file`."
    if not labelled:
        return "predictions.jsonl has no gold_label. Predict a `--test_file` that has labels."
    if len(names) != 2:
        return f"It needs two classes, and this model has {len(names)}."
    true = np.array([row["gold_label"] == names[1] for row in labelled])
    if not true.any():
        return f"No test sentence is labelled {names[1]}."

    from sklearn.metrics import average_precision_score, precision_recall_curve

    probabilities = [float(row["probability"]) for row in labelled]
    precision, recall, _ = precision_recall_curve(true, probabilities)
    # scikit-learn ends on a made-up point of precision 1.
    points = list(zip(recall[:-1].tolist(), precision[:-1].tolist(), strict=True))
    chosen = np.array([row["label"] == names[1] for row in labelled])
    dots = [(float(chosen[true].mean()), float(true[chosen].mean()))] if chosen.any() else []
    caption = (
        f"Average precision {average_precision_score(true, probabilities):.3f} on {len(true):,} test sentences, "
        f"of which {true.sum():,} are {names[1]}.{' The dot is the model’s own decision.' if dots else ''}"
    )
    return line_chart("Precision against recall", caption, "recall", [*points, (0, points[-1][1])], True, dots)


def _topic_shares(run: TrainingRun) -> list[_TopicShare]:
    """The largest first."""
    words, train = run.config.get("topic_word_table") or [], run.config.get("topic_shares") or []
    leading = Counter(int(row["topic"]) for row in run.predictions if row.get("topic") is not None)
    shares = [
        _TopicShare(
            number,
            words[number][:_WORDS_SHOWN] if number < len(words) else [],
            float(train[number]) if number < len(train) else None,
            leading[number] / leading.total() if leading else None,
        )
        for number in sorted({*range(len(words)), *range(len(train)), *leading})
    ]
    return sorted(shares, key=lambda share: (-(share.train or 0), -(share.test or 0)))


def _facts(run: TrainingRun) -> dict[str, str]:
    encoder, results = run.config.get("backbone_name"), run.results
    facts = {
        "Encoder": encoder and (Path(encoder).name if Path(encoder).is_absolute() else encoder),
        "Labels": ", ".join(run.label_names),
        "Training sentences": "train_samples" in results and f"{results['train_samples']:,}",
        "Steps": run.history and f"{run.history[-1].get('step', 0):,}",
        "Training time": "train_runtime" in results and f"{results['train_runtime'] / 60:,.1f} min",
    }
    return {name: str(value) for name, value in facts.items() if value}
