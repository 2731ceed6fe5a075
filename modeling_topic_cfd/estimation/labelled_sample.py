"""Read a labelled sample that may have been edited in a spreadsheet, or drawn before reviews were added."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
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
from ..text.markup import cleaned
from .correction import Labels
from .sample import BANDS, COLUMNS, DESIGN_PATTERN, Design

logger = logging.getLogger(__name__)


# Weights are worked out again, from the rows that were really labelled.
_NEEDED = ("text", "label", "row", "start", "design")
_MOST_CHANGED_TEXTS = 0.3
_MOST_GONE = 0.5  # of a sample's units. Stock phrases alone would be found in any file
_MOST_IN_OTHER_BANDS = 0.02  # a probability's last digits depend on the texts scored with it
# All that survives being saved in any encoding.
_NOT_PLAIN_LETTER = re.compile("[^a-zA-Z]")
_NOT_LETTER = re.compile(r"\W")


class _Line(NamedTuple):
    place: str
    text: str
    label: str
    row: str
    start: str
    design: str
    text_column: str
    stratum: str


def read_samples(detections: Detections, paths: Iterable[Path | Frame]) -> dict[str, Labels]:
    """By the unit that each was drawn for. Several of one unit are pooled."""
    designs: dict[str, Design] = {}
    placed: dict[str, list[tuple[_Line, int]]] = defaultdict(list)
    names: dict[str, list[str]] = defaultdict(list)
    for path in paths:
        for name, lines in _lines_by_design(detections, path).items():
            design = _design(detections, name)
            first = designs.setdefault(design.unit, design)
            if first.name != design.name:
                raise InputError(f"{path}: its {design.unit}s and the others were drawn with a different --by.")
            placed[design.unit] += (_in_place if name == design.name else _found_again)(design, path, lines)
            names[design.unit].append(str(path))
    return {unit: _labels(designs[unit], " and ".join(dict.fromkeys(names[unit])), placed[unit]) for unit in designs}


def _lines_by_design(detections: Detections, path: Path | Frame) -> dict[str, list[_Line]]:
    table = path.table() if isinstance(path, Frame) else open_table(path, COLUMNS)
    needed = (*_NEEDED, TEXT_COLUMN) if detections.text_column_names else _NEEDED
    places = {name: match_column(table, name) for name in (*_NEEDED, TEXT_COLUMN, "stratum")}
    if missing := [name for name in needed if places[name] is None]:
        raise InputError(
            f"{path} lacks the column {listed(missing)}. Name a file from `topic-cfd sample`, with its columns."
        )
    by_design = defaultdict(list)
    for row in (row for row in table if not row.is_blank):
        cells = ("" if place is None else cell_text(row.cells[place]).strip() for place in places.values())
        line = _Line(table.place(row), *cells)
        if not DESIGN_PATTERN.fullmatch(line.design):
            raise InputError(
                f"{line.place}: the design {listed([line.design])} is not this sample's. "
                "Rows that were added, or drawn in another way, would bias the rate: remove them."
            )
        by_design[line.design].append(line)
    if not any(line.label for lines in by_design.values() for line in lines):
        raise InputError(f"{path} has no labels yet. Fill its column 'label' with 1 for a counterfactual, otherwise 0.")
    return by_design


def _design(detections: Detections, name: str) -> Design:
    stated = DESIGN_PATTERN.fullmatch(name)
    assert stated is not None
    return Design(detections, stated["unit"], group_by(detections, stated["by"]) if stated["by"] else None)


def _in_place(design: Design, path: Path | Frame, lines: list[_Line]) -> list[tuple[_Line, int]]:
    """Each line with its sentence's index, in the very output that it was drawn from."""
    indices = [_sentence_index(design.detections, line) for line in lines]
    _check_texts(design.detections, path, lines, indices)
    return list(zip(lines, indices, strict=True))


def _found_again(design: Design, path: Path | Frame, lines: list[_Line]) -> list[tuple[_Line, int]]:
    """The same by their words, after rows were added, removed or sorted."""
    detections = design.detections
    drawn: dict[tuple[str, ...], dict[tuple[str, str], _Line]] = defaultdict(dict)
    for line in lines:
        within = (line.text_column, line.start)
        drawn[(line.row, *within) if design.unit == "sentence" else (line.row,)][within] = line
    wanted = [sorted(own.values(), key=lambda line: _letters(line.text)) for own in drawn.values()]
    letters = [_letters(sentence) for sentence in detections.table["sentence"].to_pylist()]
    alike: dict[tuple[str, ...], list[int]] = {tuple(_letters(line.text) for line in own): [] for own in wanted}
    for unit in range(len(design.stratum)):
        if (words := tuple(sorted(letters[index] for index in design.sentences_of(unit)))) in alike:
            alike[words].append(unit)

    placed: list[tuple[_Line, int]] = []
    found = in_other_bands = 0
    for own in wanted:
        if units := alike[tuple(_letters(line.text) for line in own)]:
            units.remove(unit := min(units, key=partial(_unlikeness, design, own[0])))
            placed += zip(own, sorted(design.sentences_of(unit), key=letters.__getitem__), strict=True)
            found += 1
            in_other_bands += not own[0].stratum.endswith(str(design.stratum[unit] % len(BANDS) + 1))
    fix = "Name the output that it was drawn from, or draw a new sample."
    if (gone := len(wanted) - found) > _MOST_GONE * len(wanted):
        raise InputError(f"{path} was not drawn from {detections.path}, which lacks {gone:,} of its texts. {fix}")
    # Units that were drawn with different chances must not share a stratum.
    if in_other_bands > _MOST_IN_OTHER_BANDS * found:
        differs = "the model or the threshold differs, or its column 'stratum' was changed"
        raise InputError(f"{path} was not drawn from {detections.path}: {differs}. {fix}")
    logger.warning(
        f"{path} was drawn before the input changed, and {found:,} of its {counted(len(wanted), design.unit)} are "
        "still there. The detector is taken to err on the newer texts as it did on these."
    )
    return placed


def _letters(text: str) -> str:
    return _NOT_LETTER.sub("", cleaned(text))


def _unlikeness(design: Design, line: _Line, unit: int) -> tuple[bool, bool]:
    """Which of several equal texts was drawn."""
    row = design.detections.rows[design.units.document[unit]]
    return design.stratum_name(int(design.stratum[unit])) != line.stratum, str(row) != line.row


def _labels(design: Design, path: str, placed: list[tuple[_Line, int]]) -> Labels:
    detections, indices = design.detections, [index for _, index in placed]
    label_map = LabelMap(detections.label_names if len(detections.label_names) == 2 else ["other", detections.label])
    truth_of: dict[int, bool] = {}
    for line, index in placed:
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
    if not labelled:
        raise InputError(f"{path}: none of its labelled texts is in {detections.path}. Draw a new sample.")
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
        _NOT_PLAIN_LETTER.sub("", cleaned(line.text)) != _NOT_PLAIN_LETTER.sub("", detections.sentence(index))
        for line, index in zip(lines, indices, strict=True)
    )
    if changed > _MOST_CHANGED_TEXTS * len(lines):
        raise InputError(
            f"{path}: {changed:,} of {len(lines):,} texts are not those at their row and start. "
            "If some columns were sorted without the others, undo that."
        )
