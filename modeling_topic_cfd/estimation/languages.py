"""Allowing for the documents' languages, between which a detector's error rates differ."""

import numpy as np

from ..formats.detections import Column, Detections
from ..formats.schema import DETECTED_LANGUAGE
from ..text.language import UNDETERMINED
from .grouping import EMPTY, LANGUAGE, OTHER, group_by, has_column

# By how much a language's share of a group may differ from its share of the file, beyond what chance explains.
_HARMLESS_GAP = 0.05
_STANDARD_ERRORS = 3


def several_languages(detections: Detections) -> Column | None:
    """The input's own column of languages, or else the detected one. None if the file has only one language."""
    if not has_column(detections, LANGUAGE):
        return None
    languages = group_by(detections, LANGUAGE)
    return languages if len(set(languages.values) - {EMPTY, OTHER, UNDETERMINED}) > 1 else None


def several_detected_languages(detections: Detections) -> Column | None:
    """None also if the input has a column of its own."""
    languages = several_languages(detections)
    return languages if languages and languages.name == DETECTED_LANGUAGE else None


def has_usual_languages(by: Column, languages: Column) -> np.ndarray:
    """For each group, whether its mix of languages is that of the whole file."""
    known = np.isin(languages.values, (EMPTY, UNDETERMINED), invert=True)[languages.codes]
    groups, codes = by.codes[known], languages.codes[known]
    sizes = np.bincount(groups, minlength=len(by.values))
    is_usual = np.ones(len(by.values), bool)
    for code in np.unique(codes):
        share = np.mean(codes == code)
        gap = np.abs(np.bincount(groups, codes == code, len(sizes)) - share * sizes)
        is_usual &= gap <= _HARMLESS_GAP * sizes + _STANDARD_ERRORS * np.sqrt(share * (1 - share) * sizes)
    return is_usual
