"""Descriptions of a run: for whoever reads its output, and for telling whether another run may continue it."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from ... import __version__
from ...data.texts import SkippedRows, Texts
from ...model.label_prior import prior_distribution
from .. import ready
from ..detector import Detector
from .columns import Columns
from .options import BulkOptions
from .output import Counts

FORMAT_VERSION = 1


def summary(options: BulkOptions, detector: Detector, texts: Texts, columns: Columns, counts: Counts) -> dict[str, Any]:
    return {
        "format_version": FORMAT_VERSION,
        "model": options.model or ready.NAME,
        "engine": detector.engine,
        "labels": detector._checkpoint.label_names,
        "threshold": options.threshold,
        "class_prior": _assumed_prior(options, detector),
        "topic_words": detector.topic_words(),
        "input": Path(texts.table.name).name,
        "text_column": None if options.text or texts.is_typed else texts.table.columns[texts.column],
        "kept_columns": [column.name for column in columns.kept],
        "only_counterfactuals": options.only_counterfactuals,
        **asdict(counts),
        "empty_rows": _listed(texts.empty),
        "unreadable_rows": _listed(texts.unreadable),
    }


def model_identity(detector: Detector) -> dict[str, Any]:
    """What two detectors must share to give the same numbers."""
    device = getattr(detector._engine, "device", None)
    return {
        "model": detector._checkpoint.fingerprint(),
        "engine": detector.engine,
        "kind of device": "cpu" if device is None else device.type,
        "version of topic-cfd": __version__,
    }


def run_settings(options: BulkOptions, detector: Detector, texts: Texts, columns: Columns) -> dict[str, Any]:
    return model_identity(detector) | {
        "--threshold": options.threshold,
        "--class-prior": None if options.class_prior is None else _assumed_prior(options, detector),
        "--no-split": not options.split,
        "--only-counterfactuals": options.only_counterfactuals,
        "text column": texts.column,
        "set of kept columns": [[name, position, str(kind)] for name, position, kind in columns.kept],
    }


def _assumed_prior(options: BulkOptions, detector: Detector) -> list[float] | None:
    config = detector._checkpoint.config
    prior = options.class_prior or config.get("class_prior")
    return config.get("train_prior") if prior is None else prior_distribution(prior, len(config["id2label"]))


def _listed(skipped: SkippedRows) -> dict[str, Any]:
    return {"count": skipped.places.count, "rows": skipped.rows}
