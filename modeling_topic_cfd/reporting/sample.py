"""Drawing the sample that a user labels, as a CSV file."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xxhash

from ..data.csv_cells import as_csv_cell
from ..errors import InputError
from .correction import LEAST_OWN_LABELS
from .detections import Column, Detections
from .files import write_whole
from .strata import BANDS, draw, stratify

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
    units: int
    sentences: int


def write_sample(design: Design, path: Path, size: int, seed: int) -> Drawn:
    """`weight` is how many units of the corpus a drawn one stands for."""
    _check_size(design, size)
    detections, name = design.detections, design.name
    chosen = draw(design.stratum, design.units.probability, size, np.random.default_rng(seed))
    sizes, quotas = np.bincount(design.stratum), np.bincount(design.stratum[chosen])
    lines = []
    for unit in chosen.tolist():
        stratum = int(design.stratum[unit])
        place = [design.stratum_name(stratum), round(sizes[stratum] / quotas[stratum], 4), name]
        for index in design.sentences_of(unit):
            row = detections.rows[detections.document[index]]
            lines.append([detections.sentence(index), "", row, detections.start[index], *place])
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS, *(map(as_csv_cell, line) for line in lines)])
    refuse_to_replace(path)
    write_whole(path, text.getvalue())
    return Drawn(len(chosen), len(lines))


def refuse_to_replace(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} exists, and may hold your labels. Name another --output, or delete it first.")


def _check_size(design: Design, size: int) -> None:
    if size < LEAST_SIZE:
        raise InputError(f"--size {size} is too small to reach every stratum. Use at least {LEAST_SIZE}.")
    if design.by:
        needed = int(np.minimum(np.bincount(design.stratum // len(BANDS)), LEAST_OWN_LABELS).sum())
        if size < needed:
            raise InputError(
                f"{design.by.name} has {len(design.by.values):,} groups, and each needs {LEAST_OWN_LABELS} labels. "
                f"Use --size {needed} or more, or leave out --by."
            )
