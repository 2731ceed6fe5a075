"""Read a labelled sample that may have been edited in a spreadsheet."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..columns.grouping import group_by
from ..data.labels import LabelMap
from ..detections.detections import Detections
from ..errors import InputError, counted, listed
from ..tables.columns import match_column
from ..tables.documents import TEXT_COLUMN
from ..tables.frames import Frame
from ..tables.reader import open_table
from ..tables.table import cell_text
from .correction import Labels
from .sample import COLUMNS, DESIGN_PATTERN, Design

logger = logging.getLogger(__name__)


# Weights are worked out again, from the rows that were really labelled.
_NEEDED = ("text", "label", "row", "start", "design")
_MOST_CHANGED_TEXTS = 0.3
# All that survives being saved in any encoding.
_NOT_PLAIN_LETTER = re.compile("[^a-zA-Z]")


class _Line(NamedTuple):
    place: str
    text: str
    label: str
    row: str
    start: str
    design: str
    text_column: str = ""


def read_samples(detections: Detections, paths: Iterable[Path | Frame]) -> dict[str, Labels]:
    """By the unit that each was drawn for."""
    samples: dict[str, Labels] = {}
    for path in paths:
        lines = _lines(path, (*_NEEDED, TEXT_COLUMN) if detections.text_column_names else _NEEDED)
        design = _design(detections, path, lines)
        if design.unit in samples:
            raise InputError(f"{path} is a second sample of {design.unit}s. Paste its rows below those of the first.")
        samples[design.unit] = _labels(design, path, lines)
    return samples


def _lines(path: Path | Frame, needed: tuple[str, ...]) -> list[_Line]:
    table = path.table() if isinstance(path, Frame) else open_table(path, COLUMNS)
    indices = [index for name in needed if (index := match_column(table, name)) is not None]
    if len(indices) < len(needed):
        missing = listed(name for name in needed if match_column(table, name) is None)
        raise InputError(f"{path} lacks the column {missing}. Name a file from `topic-cfd sample`, with its columns.")
    rows = (row for row in table if not row.is_blank)
    lines = [_Line(table.place(row), *(cell_text(row.cells[index]).strip() for index in indices)) for row in rows]
    if not any(line.label for line in lines):
        raise InputError(f"{path} has no labels yet. Fill its column 'label' with 1 for a counterfactual, otherwise 0.")
    return lines


def _design(detections: Detections, path: Path | Frame, lines: list[_Line]) -> Design:
    for line in lines:
        if not DESIGN_PATTERN.fullmatch(line.design) or line.design != lines[0].design:
            raise InputError(
                f"{line.place}: the design {listed([line.design])} is not this sample's. "
                "Rows that were added, or drawn in another way, would bias the rate: remove them."
            )
    stated = DESIGN_PATTERN.fullmatch(lines[0].design)
    assert stated is not None
    design = Design(detections, stated["unit"], group_by(detections, stated["by"]) if stated["by"] else None)
    if design.name != lines[0].design:
        raise InputError(
            f"{path} was not drawn from {detections.path}: the input, the model or the threshold differs. "
            "Name the output that it was drawn from, or draw a new sample."
        )
    return design


def _labels(design: Design, path: Path | Frame, lines: list[_Line]) -> Labels:
    detections = design.detections
    indices = [_sentence_index(detections, line) for line in lines]
    _check_texts(detections, path, lines, indices)
    label_map = LabelMap(detections.label_names if len(detections.label_names) == 2 else ["other", detections.label])
    truth_of: dict[int, bool] = {}
    for line, index in zip(lines, indices, strict=True):
        if line.label:
            truth = _truth(detections, label_map, line)
            if truth_of.setdefault(index, truth) != truth:
                raise InputError(f"{line.place}: this sentence is in the file twice, with different labels. Keep one.")

    drawn = set(indices if design.unit == "sentence" else detections.document[indices].tolist())
    labelled = {}
    for unit in sorted(drawn):
        truths = [truth_of.get(index) for index in design.sentences_of(unit)]
        if None not in truths:
            labelled[unit] = any(truths)
        elif set(truths) != {None}:
            # Leaving it out would bias the rate, if labelling stopped at its first counterfactual.
            raise InputError(f"{path}: the document of row {detections.rows[unit]} is labelled in part. Finish it.")
    if skipped := len(drawn) - len(labelled):
        logger.warning(f"{path}: left out {counted(skipped, design.unit)} without a label, of {len(drawn):,}.")
    return Labels(
        design.stratum,
        np.array(list(labelled)),
        np.array(list(labelled.values())),
        design.by.name if design.by else None,
    )


def _truth(detections: Detections, label_map: LabelMap, line: _Line) -> bool:
    if line.label in detections.label_names:
        return line.label == detections.label
    index = label_map.find(line.label)
    if index is None:
        raise InputError(f"{line.place}: unknown label {listed([line.label])}. Use 1 or 0, or leave it empty.")
    return index == 1


def _sentence_index(detections: Detections, line: _Line) -> int:
    # A spreadsheet may write 1200 as "1200.0" or "1,200".
    row, start = (re.sub(r"[.,]0{1,2}$|[.,\s]", "", number) for number in (line.row, line.start))
    if re.fullmatch(r"\d{1,15} \d{1,15}", f"{row} {start}"):
        document, names = int(np.searchsorted(detections.rows, int(row))), detections.text_column_names
        for index in range(*np.searchsorted(detections.document, [document, document + 1])):
            in_column = not names or names[detections.text_column[index]] == line.text_column
            if detections.rows[document] == int(row) and detections.start[index] == int(start) and in_column:
                return index
    raise InputError(
        f"{line.place}: {detections.path} has no sentence with row {listed([line.row])} and start "
        f"{listed([line.start])}. Restore those two cells."
    )


def _check_texts(detections: Detections, path: Path | Frame, lines: list[_Line], indices: list[int]) -> None:
    changed = sum(
        _NOT_PLAIN_LETTER.sub("", line.text) != _NOT_PLAIN_LETTER.sub("", detections.sentence(index))
        for line, index in zip(lines, indices, strict=True)
    )
    if changed > _MOST_CHANGED_TEXTS * len(lines):
        raise InputError(
            f"{path}: {changed:,} of {len(lines):,} texts are not those at their row and start. "
            "If some columns were sorted without the others, undo that."
        )
