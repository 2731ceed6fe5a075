"""The share of sentences or documents that are counterfactual, overall and by group."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..columns.authors import cluster_numbers
from ..columns.column import Column, folded
from ..columns.grouping import EMPTY, several_languages
from ..columns.lookup import DOCUMENT
from ..columns.meaning import is_language
from ..detections.detections import Detections
from ..errors import InputError, listed
from ..text.language import UNDETERMINED
from .correction import LEAST_OWN_LABELS, NONE, POOLED, Correction, Labels, correct
from .intervals import Estimates, count_groups, differences

SMALL_BELOW = 30  # documents, or authors where those are resampled
OVERALL = "all"
# By how much a language's share of a group may differ from its share of the file, beyond what chance explains.
_HARMLESS_GAP, _STANDARD_ERRORS = 0.05, 3


@dataclass(frozen=True)
class Rate:
    """One group's figures, with 95% limits. Those with a default need a labelled sample, or a group to compare with."""

    unit: str
    by: str | None
    group: str
    total: int
    found: int
    rate: float
    low: float
    high: float
    resampled: str  # "document", or a column's name
    clusters: int
    small: bool
    corrected: float | None = None
    corrected_low: float | None = None
    corrected_high: float | None = None
    labelled: int | None = None
    correction: str | None = None
    precision: float | None = None
    precision_low: float | None = None
    precision_high: float | None = None
    recall: float | None = None
    recall_low: float | None = None
    recall_high: float | None = None
    versus: str | None = None  # the group whose rate is subtracted from this one's
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    corrected_difference: float | None = None
    corrected_difference_low: float | None = None
    corrected_difference_high: float | None = None

    def estimate(self, name: str) -> tuple[float | None, float | None, float | None]:
        """A figure such as "recall", with its limits."""
        return getattr(self, name), getattr(self, f"{name}_low"), getattr(self, f"{name}_high")


@dataclass(frozen=True)
class Rates:
    label: str  # the class that is counted
    rows: list[Rate]
    notes: list[str]  # what a reader of them needs to know


def rates_by(
    detections: Detections,
    unit: str,
    by: Column | None,
    cluster: Column | None,
    labels: Labels | None,
    versus: str | None = None,
) -> list[Rate]:
    """Without `by`, one rate for the whole file. Without `cluster`, documents are resampled."""
    detections.require_all_sentences()
    units = detections.units(unit)
    if by and cluster and by.name == cluster.name:
        cluster = None  # one author's rate can only vary with that author's documents
    group = by.codes[units.document] if by else np.zeros_like(units.document)
    counts = count_groups(units.found, group, cluster_numbers(cluster)[units.document] if cluster else units.document)
    raw = counts.rates
    correction = correct(units.found, group, counts, labels, _may_pool(detections, by, labels)) if labels else None
    names = by.values if by else [OVERALL]
    other = group_number(by, versus) if by and versus is not None else None
    return [
        Rate(
            unit,
            by.name if by else None,
            name,
            int(counts.total[index]),
            int(counts.found[index]),
            float(raw.value[index]),
            float(raw.low[index]),
            float(raw.high[index]),
            cluster.name if cluster else DOCUMENT,
            int(counts.clusters[index]),
            bool(counts.clusters[index] < SMALL_BELOW),
            **(_corrected(correction, index) if correction else {}),
            **({} if other is None or other == index else _compared(raw, correction, index, other, names[other])),
        )
        for index, name in enumerate(names)
    ]


def _may_pool(detections: Detections, by: Column | None, labels: Labels) -> np.ndarray | bool:
    """Whether each group can be taken to have the error rates of the whole sample."""
    if by is None:
        return True
    if is_language(by) or by.name == labels.drawn_by:
        return False
    languages = several_languages(detections)
    return _has_usual_languages(by, languages) if languages else True


def _has_usual_languages(by: Column, languages: Column) -> np.ndarray:
    """For each group, whether its mix of languages is that of the whole file. Error rates differ between them."""
    known = np.isin(languages.values, (EMPTY, UNDETERMINED), invert=True)[languages.codes]
    groups, codes = by.codes[known], languages.codes[known]
    sizes = np.bincount(groups, minlength=len(by.values))
    is_usual = np.ones(len(by.values), bool)
    for code in np.unique(codes):
        share = np.mean(codes == code)
        gap = np.abs(np.bincount(groups, codes == code, len(sizes)) - share * sizes)
        is_usual &= gap <= _HARMLESS_GAP * sizes + _STANDARD_ERRORS * np.sqrt(share * (1 - share) * sizes)
    return is_usual


def group_number(by: Column, name: str) -> int | None:
    """The group of this name: exactly, or else in another spelling."""
    for names, wanted in ((by.values, name), (list(map(folded, by.values)), folded(name))):
        if wanted in names:
            return names.index(wanted)
    return None


def check_versus(groupings: Sequence[Column], versus: str) -> None:
    if not groupings:
        raise InputError("--versus names a group, so it needs --by. For example: --by language --versus en.")
    if all(group_number(by, versus) is None for by in groupings):
        groups = listed(value for by in groupings for value in by.values)
        raise InputError(f"--versus {versus}: there is no such group. Name one of: {groups}.")


def _corrected(correction: Correction, index: int) -> dict[str, Any]:
    figures = {"corrected": correction.rates, "precision": correction.precision, "recall": correction.recall}
    basis = {"labelled": int(correction.labelled[index]), "correction": str(correction.method[index])}
    return basis | _known_figures(figures, index)


def _compared(raw: Estimates, correction: Correction | None, index: int, other: int, versus: str) -> dict[str, Any]:
    rates = {"difference": raw} | ({"corrected_difference": correction.rates} if correction else {})
    gaps = {name: differences(Estimates(*(part[[other, index]] for part in each)), 0) for name, each in rates.items()}
    return {"versus": versus} | _known_figures(gaps, 1)


def _known_figures(named: dict[str, Estimates], index: int) -> dict[str, Any]:
    return {
        name + ending: float(figures[index])
        for name, estimates in named.items()
        if not np.isnan(estimates.value[index])
        for ending, figures in zip(("", "_low", "_high"), estimates, strict=True)
    }


def percent(share: float, like: float | None = None) -> str:
    """With enough digits that a rare class doesn't read as 0%. A lower limit is written `like` its upper one."""
    size = share if like is None else like
    digits = 0 if share in (0, 1) else 1 if size >= 0.01 else 2 if size >= 0.0001 else 4
    return f"{share:.{digits}%}"


def reading_notes(rates: list[Rate]) -> list[str]:
    resampled = rates[0].resampled
    notes = [f"Intervals are 95%, and resample by {resampled}."]
    if any(rate.small for rate in rates):
        clusters = "documents" if resampled == DOCUMENT else f"different values of {resampled}"
        notes.append(f"Small: the group has fewer than {SMALL_BELOW} {clusters}.")
    if any(rate.versus for rate in rates):
        notes.append(
            "A difference is in percentage points. If its interval holds 0, the data don't show that the groups differ."
        )
    if any(rate.precision is not None for rate in rates):
        notes.append("Precision is the share of the finds that are right. Recall is the share of true cases found.")
    methods = {rate.correction for rate in rates}
    if POOLED in methods:
        notes.append(
            f"Pooled: the group's own labels are too few (under {LEAST_OWN_LABELS}, or none in a large stratum), so it "
            "is taken to have the recall and false alarms of the whole sample. If it doesn't, the interval may miss."
        )
    if NONE in methods:
        notes.append(
            "Some groups have too few labels for a corrected rate. They can't borrow the whole sample's error rates, "
            "because they differ in language or were sampled apart, or because it shows too few finds. "
            "`topic-cfd sample --by` draws from each."
        )
    if uncorrected := list(dict.fromkeys(rate.unit for rate in rates if rate.correction is None)):
        option = " --unit document" if uncorrected == [DOCUMENT] else ""
        notes.append(
            f"The {' and '.join(uncorrected)} rates are the detector's own, with its misses and false alarms. "
            f"To correct them, label the file that `topic-cfd sample{option}` draws, and pass it as `--sample`."
        )
    return notes
