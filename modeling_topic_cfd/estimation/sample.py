"""Drawing the sample that a user labels, stratified by probability."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import xxhash

from ..columns.column import Column
from ..columns.grouping import group_by, several_detected_languages
from ..columns.lookup import find_column
from ..detections.detections import Detections
from ..errors import InputError, as_called
from ..tables.documents import TEXT_COLUMN
from .correction import LEAST_OWN_LABELS

logger = logging.getLogger(__name__)

# The detector's decision is one more boundary, wherever its threshold lay.
BANDS = ("unlikely", "doubtful", "near miss", "likely", "very likely")
_NOT_FOUND_EDGES, _FOUND_EDGE = (0.02, 0.15), 0.9
# Probabilities near 0 and 1 are usually overconfident.
_PLAUSIBLE_SHARES = (0.01, 0.95)

COLUMNS = ("text", "label", "row", "start", "stratum", "weight", "design")
DESIGN_PATTERN = re.compile(r"(?P<unit>sentence|document)s(?: by (?P<by>.+))? #[0-9a-f]{8}", re.DOTALL)
LEAST_SIZE = 2 * len(BANDS)


class Design:
    """How a sample is drawn. Every row of the file has its name, so that no second file can get lost."""

    def __init__(self, detections: Detections, unit: str, by: Column | None) -> None:
        detections.require_all_sentences()
        self.detections, self.unit, self.by = detections, unit, by
        self.units = detections.units(unit)
        group = by.codes[self.units.document] if by else np.zeros_like(self.units.document)
        self.stratum = stratify(self.units.found, self.units.probability, group)

    @property
    def name(self) -> str:
        """With a hash of the strata, which another model, threshold or input would change."""
        parts = (self.detections.rows[self.detections.document], self.detections.start, self.stratum)
        digest = xxhash.xxh32_hexdigest(np.concatenate(parts).astype("<i8").tobytes())
        return f"{self.unit}s{f' by {self.by.name}' if self.by else ''} #{digest}"

    def sentences_of(self, unit: int) -> range:
        if self.unit == "sentence":
            return range(unit, unit + 1)
        return range(*np.searchsorted(self.detections.document, [unit, unit + 1]))

    def stratum_name(self, stratum: int) -> str:
        """Bands are numbered, because "very likely" beside a sentence would steer its label."""
        group, band = divmod(stratum, len(BANDS))
        return f"{f'{self.by.values[group]}, ' if self.by else ''}band {band + 1}"


@dataclass(frozen=True)
class Drawn:
    label: str  # the class that is counted
    units: int
    header: Sequence[str]
    lines: list[list[Any]]  # one for each sentence
    by: str | None


def sample_design(detections: Detections, unit: str, by: str | None, size: int) -> Design:
    """Unasked, it is by detected language, if there are several and `size` gives each enough labels."""
    if by:
        is_none = by == "none" and not find_column(detections, by)
        return Design(detections, unit, None if is_none else group_by(detections, by))
    if languages := several_detected_languages(detections):
        design = Design(detections, unit, languages)
        if size >= _labels_needed(design):
            logger.info(f"Drawing evenly from the detected languages: {', '.join(languages.values)}.")
            return design
        hint = f"The texts are in several languages. --size {_labels_needed(design)} would draw from each."
        logger.info(as_called(hint))
    return Design(detections, unit, None)


def draw_sample(design: Design, size: int, seed: int) -> Drawn:
    """`weight` is how many units of the corpus a drawn one stands for."""
    _check_size(design, size)
    detections, name = design.detections, design.name
    chosen = draw(design.stratum, design.units.probability, size, np.random.default_rng(seed))
    sizes, quotas = np.bincount(design.stratum), np.bincount(design.stratum[chosen])
    lines = []
    for unit in chosen.tolist():
        stratum = int(design.stratum[unit])
        place = [design.stratum_name(stratum), float(round(sizes[stratum] / quotas[stratum], 4)), name]
        for index in design.sentences_of(unit):
            row = int(detections.rows[detections.document[index]])
            lines.append([detections.sentence(index), None, row, int(detections.start[index]), *place])
            if detections.text_column_names:
                lines[-1].append(detections.text_column_names[detections.text_column[index]])
    header = [*COLUMNS, TEXT_COLUMN] if detections.text_column_names else COLUMNS
    return Drawn(detections.label, len(chosen), header, lines, design.by.name if design.by else None)


def _check_size(design: Design, size: int) -> None:
    if size < LEAST_SIZE:
        raise InputError(f"--size {size} is too small to reach every stratum. Use at least {LEAST_SIZE}.")
    if design.by and size < (needed := _labels_needed(design)):
        raise InputError(
            f"{design.by.name} has {len(design.by.values):,} groups, and each needs {LEAST_OWN_LABELS} labels. "
            f"Use --size {needed} or more, or leave out --by."
        )


def _labels_needed(design: Design) -> int:
    return int(np.minimum(np.bincount(design.stratum // len(BANDS)), LEAST_OWN_LABELS).sum())


def stratify(found: np.ndarray, probability: np.ndarray, group: np.ndarray) -> np.ndarray:
    """Each unit's stratum: its group's number × the number of bands + its band."""
    first_found_band = len(_NOT_FOUND_EDGES) + 1
    band = np.where(found, first_found_band + (probability >= _FOUND_EDGE), np.digitize(probability, _NOT_FOUND_EDGES))
    return group.astype(np.int64) * len(BANDS) + band


def draw(stratum: np.ndarray, probability: np.ndarray, size: int, random: np.random.Generator) -> np.ndarray:
    """The positions of `size` units, shuffled, so that the first so many are a random sample of each stratum too."""
    length = (int(stratum.max()) // len(BANDS) + 1) * len(BANDS)
    sizes = np.bincount(stratum, minlength=length)
    expected = (np.bincount(stratum, probability, length) / np.maximum(sizes, 1)).clip(*_PLAUSIBLE_SHARES)
    by_group = sizes.reshape(-1, len(BANDS))
    spreads = by_group * np.sqrt(expected * (1 - expected)).reshape(by_group.shape)
    budgets = _share_out(size, np.ones(len(by_group)), by_group.sum(axis=1))
    quotas = np.concatenate([_quotas(*group) for group in zip(budgets, spreads, by_group, strict=True)])
    members = np.split(np.argsort(stratum, kind="stable"), np.cumsum(sizes)[:-1])
    chosen = [random.choice(units, quota, replace=False) for units, quota in zip(members, quotas, strict=True) if quota]
    return random.permutation(np.concatenate(chosen))


def _quotas(budget: int, spreads: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Half by Neyman's rule, which is best for the rate, and half evenly, which gives fine-tuning its hard cases."""
    return _share_out(budget, spreads / spreads.sum() + 1 / np.count_nonzero(sizes), sizes)


def _share_out(total: int, wishes: np.ndarray, capacities: np.ndarray) -> np.ndarray:
    """Whole numbers in proportion to the wishes, none above its capacity, and 1 for each before any gets 2."""
    turns = [np.arange(min(capacity, total)) / wish for wish, capacity in zip(wishes, capacities, strict=True)]
    owners = np.repeat(np.arange(len(turns)), [len(own) for own in turns])
    return np.bincount(owners[np.argsort(np.concatenate(turns), kind="stable")[:total]], minlength=len(turns))
