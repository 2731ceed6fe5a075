"""Make a table of a grid of cells, from CSV or a spreadsheet: find the header, pass over titles, square the rows."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import Any

from ..errors import InputError, as_called, counted, listed
from .columns import HEADER_NAMES, TEXT_NAMES, heads_values, is_prose, is_value, name_key
from .surveys import is_form_title, is_heading, is_question, survey_header
from .table import HEAD_CHARS, HEAD_ROWS, Row, Table, Tally, cell_text, too_long

logger = logging.getLogger(__name__)


Record = tuple[int, list[Any]]  # position in the file, and cells; a row over the limit has none
MOST_SPARE_COLUMNS = 100  # empty ones without a name
_MAX_TITLE_ROWS = 20
_MAX_FORM_TITLES = 2


def grid_table(
    name: str, records: Iterable[Record], expected: Collection[str], unit: str = "line", header_row: int | None = None
) -> Table:
    """`header_row` is the header's position where the user gave it, or 0 for none."""
    if header_row is not None:
        return _stated_table(name, records, header_row, unit)
    records = iter(records)
    head = list(islice(records, HEAD_ROWS))
    filled, rows = filled_rows(head)
    if not rows:
        return Table(name, ["text"], _rows(name, chain(head, records), ["text"], False, unit), unit)

    first_position, read = head[0][0], len(head)
    survey = survey_header(rows[: _MAX_TITLE_ROWS + 3])
    header = survey.first if survey else find_header(rows, expected)
    fix = as_called("Change it with --header-row.")
    if header is None:
        columns = [""] * max(map(len, rows))
        logger.warning(f"{name} has no header that could be recognised, so its first row is read as data. {fix}")
    else:
        columns, position = survey.names if survey else rows[header], head[filled[header]][0]
        if titles := sum(not Row(0, *record).is_blank for record in head[: filled[header]]):
            logger.warning(f"{name}: skipped {counted(titles, 'row')} above the header ({unit} {position}). {fix}")
        if survey:
            logger.warning(f"{name}: skipped {counted(survey.last - header, 'row')} of a survey's header.")
        elif _may_continue_header(columns, rows[header + 1 :]):
            logger.warning(
                f"{name}: {unit} {head[filled[header + 1]][0]} ({listed(filter(None, rows[header + 1]), 3)}) is read "
                + as_called("as data. If it is a form's question or a second row of the header, give --header-row.")
            )
        elif doubt := _header_doubt(columns, rows[header + 1 :], expected):
            logger.warning(f"{name}: {unit} {position} {doubt} {as_called('If it is data, give --header-row 0.')}")
        head = head[filled[survey.last if survey else header] + 1 :]
    table = _table(name, columns, rows, chain(head, records), header is not None, unit)
    table.first_row = first_position + read - len(head)  # a header's cell may have several lines
    return table


def _stated_table(name: str, records: Iterable[Record], header_row: int, unit: str) -> Table:
    records = dropwhile(lambda record: record[0] < header_row, records)
    head = list(islice(records, HEAD_ROWS))
    rows = [[cell_text(cell)[:HEAD_CHARS].strip() for cell in cells] for _, cells in head]
    if not header_row:
        return _table(name, [""] * max(map(len, rows), default=1), rows, chain(head, records), False, unit)
    if not head or head[0][0] != header_row or not any(rows[0]):
        raise InputError(f"--header-row {header_row}: {name} has no names in that {unit}. Count from 1, or give 0.")
    return _table(name, rows[0], rows, chain(head[1:], records), True, unit)


def _table(
    name: str, columns: list[str], sample: Sequence[list[str]], records: Iterable[Record], has_header: bool, unit: str
) -> Table:
    used = max((index for row in sample for index, cell in enumerate(row) if cell), default=0) + 1
    columns = columns[:used] if len(columns) - used > MOST_SPARE_COLUMNS else columns
    columns = [cell or str(number + 1) for number, cell in enumerate(columns)]
    return Table(name, columns, _rows(name, records, columns, has_header, unit), unit, has_header)


def _header_doubt(row: list[str], below: Sequence[list[str]], expected: Collection[str]) -> str | None:
    """What to say of a header that may be the first row of data."""
    if _has_known_name(row) or heads_values(row, below):
        return None
    if any(map(is_question, row)):
        return "is taken as the question."
    given = {name_key(name) for name in expected}
    if any(is_heading(cell) or name_key(cell) in given for cell in row):
        return None
    return f"({listed(filter(None, row), 3)}) is taken as the header."


def _may_continue_header(names: list[str], rows: Sequence[list[str]]) -> bool:
    """Whether the first of these rows is unlike the others. It may still be a text, so it is never dropped."""
    if len(rows) < 2:
        return False
    row, below = rows[0], rows[1:]
    if _filled(names) == 1:
        return is_heading(max(names)) and name_key(max(names)) not in TEXT_NAMES[0] and _asks(row, below)
    if any(map(is_value, row)) or _repeats_below(row, below) or row == names:
        return False
    renames = any(cell and name_key(cell) == name_key(name) for name, cell in zip(names, row, strict=False))
    return renames or heads_values(row, below) or (any(map(is_heading, row)) and not any(map(is_prose, row)))


def filled_rows(records: Sequence[Record]) -> tuple[list[int], list[list[str]]]:
    """The indices of the records that are neither blank nor plainly titles, and their cells as trimmed text."""
    texts = [[cell_text(cell)[:HEAD_CHARS].strip() for cell in cells] for _, cells in records]
    filled = [index for index, row in enumerate(texts) if any(row)]
    rows = [texts[index] for index in filled]
    for start in range(1, min(len(rows) - 1, _MAX_TITLE_ROWS + 1)):
        row, above, below = rows[start], rows[start - 1], rows[start + 1 :]
        is_apart = filled[start] - filled[start - 1] > filled[start + 1] - filled[start]
        if _are_form_titles(rows[:start], is_apart) and _heads_one_column(row, below):
            return filled[start:], rows[start:]
        if start > 1 and _filled(rows[start - 2]) >= len(row):
            break  # a header and a row of data have been passed
        # "Comments, second quarter" has cells like a header's, but is set apart or punctuated like a phrase.
        is_phrase = _is_padded(records[filled[start - 1]]) and not _is_padded(records[filled[start]])
        is_narrower = _filled(above) < _filled(row) and not _has_known_name(above)
        is_sure = _has_known_name(row) and heads_values(row, below)
        if (is_apart or is_phrase or is_narrower or is_sure) and _is_clear_header(row, below):
            return filled[start:], rows[start:]
    return filled, rows


def _are_form_titles(rows: Sequence[list[str]], is_apart: bool) -> bool:
    """Above one column, a title has the shape of an answer, so its place or its words must show what it is."""
    if len(rows) > _MAX_FORM_TITLES or any(is_question(cell) for row in rows for cell in row):
        return False
    if _has_known_name(rows[-1]):
        return is_apart and name_key(max(rows[-1])) == "feedback"  # a form's title as often as a column's name
    return is_apart or any(map(is_form_title, rows[0]))


def _heads_one_column(row: list[str], below: Sequence[list[str]]) -> bool:
    """A lone unknown word may be a short text, and keeping it loses nothing."""
    is_one_column = bool(below) and max(map(_filled, [row, *below])) == 1
    return is_one_column and (is_heading(max(row)) or _asks(row, below))


def _is_padded(record: Record) -> bool:
    return any(cell_text(cell).startswith(" ") for cell in record[1][1:])


def _has_known_name(row: list[str]) -> bool:
    return any(name_key(cell) in HEADER_NAMES for cell in row)


def _is_clear_header(row: list[str], below: Sequence[list[str]]) -> bool:
    if _filled(row) < len(row) - 1 or usual_width(below)[0] != len(row) or _repeats_below(row, below):
        return False
    if any(is_value(cell) or (is_prose(cell) and not is_question(cell)) for cell in row):
        return False
    return _has_known_name(row) or (_filled(row) > 1 and heads_values(row, below))


def find_header(rows: Sequence[list[str]], expected: Collection[str]) -> int | None:
    """Which of these rows names the columns, if any does."""
    named = named_header(rows, expected)
    if named is not None:
        return named
    if max(map(_filled, rows)) == 1:
        return 0 if _heads_one_column(rows[0], rows[1:]) else None
    index = next(index for index, row in enumerate(rows) if _filled(row) > 1)
    row, below = rows[index], rows[index + 1 :]
    if index > _MAX_TITLE_ROWS or _repeats_below(row, below):
        return None
    if any(map(is_value, row)):  # years may name columns
        return index if any(map(is_heading, row)) and not any(map(is_prose, row)) else None
    return index if heads_values(row, below) or _asks(row, below) or not any(map(is_prose, row)) else None


def _asks(row: list[str], below: Sequence[list[str]]) -> bool:
    """Whether this row has a form's questions, and those below have answers."""
    asking = sum(any(map(is_question, other)) for other in below)
    return any(map(is_question, row)) and asking < len(below) / 2


def named_header(rows: Sequence[list[str]], expected: Collection[str]) -> int | None:
    """The row with a well-known column name, or one that the user gave, below nothing but titles."""
    known = HEADER_NAMES | {name_key(name) for name in expected if not name.strip().isdigit()}
    found, widest = None, 0
    for index, row in enumerate(rows[: _MAX_TITLE_ROWS + 1]):
        below = rows[index + 1 :]
        names = [cell if len(cell) < 200 and name_key(cell) in known else "" for cell in row]
        # A title can be "Reviews", so a wider header further down still wins.
        wide_enough = _filled(row) >= widest + (found is not None)
        if any(names) and wide_enough and _is_header(row, names, below, first=index == 0):
            found = index
        widest = max(widest, _filled(row))
    return found


def _is_header(row: list[str], names: list[str], below: Sequence[list[str]], first: bool) -> bool:
    """Whether a row with these known names is a header: "counterfactual" and "review" are values too."""
    if _filled(row) == 1 and len(below) > 1 and _is_unknown_header(below[0], below[1:]):
        return False  # a title, above a header of unknown names
    plain = not any(is_value(cell) or is_prose(cell) for cell, name in zip(row, names, strict=True) if not name)
    if first and any(name and name_key(name) != "counterfactual" for name in names):
        return plain or not _repeats_below(names, below)
    fits = first or not below or sum(len(other) >= _filled(row) for other in below) > len(below) / 2
    return plain and fits and not _repeats_below(names, below)


def _is_unknown_header(row: list[str], below: Sequence[list[str]]) -> bool:
    rectangular = sum(len(other) == len(row) for other in below) >= 0.9 * len(below)
    return _filled(row) > 1 and rectangular and not any(map(is_prose, row)) and heads_values(row, below)


def usual_width(rows: Sequence[list[str]]) -> tuple[int, float]:
    """The commonest number of cells, and the share of rows that have it."""
    width, count = max(Counter(map(len, rows)).items(), key=lambda item: item[::-1])
    return width, count / len(rows)


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _repeats_below(row: list[str], below: Sequence[list[str]]) -> bool:
    return any(
        cell and cell == other for lower in below if lower != row for cell, other in zip(row, lower, strict=False)
    )


def _rows(name: str, records: Iterable[Record], columns: list[str], has_header: bool, unit: str) -> Iterator[Row]:
    width = len(columns)
    short, headers = Tally(unit), Tally(unit)
    for number, (position, cells) in enumerate(records):
        if not cells:
            yield Row(number, position, [""] * width, too_long(f"{name}, line {position}"))
            continue
        if len(cells) != width:
            if not Row(number, position, cells[width:]).is_blank:
                problem = (
                    f"{name}, {unit} {position}: {len(cells)} cells, but the table has {counted(width, 'column')}. "
                    "Put double quotes around a text that contains the separator, or name every column."
                )
                yield Row(number, position, [""] * width, problem)
                continue
            if len(cells) < width and not Row(number, position, cells).is_blank:
                short.add(position)
            cells = cells[:width] + [""] * (width - len(cells))
        if has_header and width > 1 and cells == columns:  # left by joining files
            headers.add(position)
            cells = [""] * width
        yield Row(number, position, cells)
    short.warn(name, "had too few cells; the missing ones are read as empty")
    headers.warn(name, "repeated the header and counted as blank")
