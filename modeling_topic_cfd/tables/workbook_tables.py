"""Excel and OpenDocument workbooks: which sheets hold the texts, and their cells."""

import logging
import re
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from datetime import date, datetime, time
from itertools import count, islice
from typing import IO, Any

from ..errors import InputError, as_called, first_line, listed
from .columns import filled_cells, is_value
from .header import MOST_SPARE_COLUMNS, Record, grid_table
from .table import HEAD_ROWS, Table, quiet
from .text_column import has_named_text, prose_cells

logger = logging.getLogger(__name__)

ALL_SHEETS = "all"
MAX_WORKBOOK_BYTES = 2_000_000_000  # unpacked

_ERROR_CELL = re.compile(rb' t="e"(?=[^<>]*>)')
# What Excel, Google Sheets and LibreOffice call the columns of a pivot table.
_PIVOT_COLUMN = re.compile(
    r"row labels$|zeilenbeschriftungen$|行ラベル$|(counta?|sum|average|anzahl|summe) (of|von|-) ", re.IGNORECASE
)


def workbook_tables(
    name: str, file: IO[bytes], expected: Collection[str], wanted: str | None, header_row: int | None
) -> Iterator[Table]:
    """`wanted` is a sheet's name, or "all" for those with texts. By default it is the likeliest."""
    sheets, is_all = _sheets(name, file, wanted)
    if len(sheets) > 1:
        sheets = _with_texts(name, sheets, expected, is_all)
    if not sheets:
        yield grid_table(name, (), expected, "row")
    for sheet in sheets:
        title = f"{name}, sheet {sheet.name!r}" if is_all else name
        table = grid_table(title, _records(title, sheet), expected, "row", header_row)
        table.origin = {"sheet": sheet.name} if is_all else {}
        yield table


def _sheets(name: str, file: IO[bytes], wanted: str | None) -> tuple[list[Any], bool]:
    """The sheet of that name, or else the visible ones that aren't empty; and whether all are asked for."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with file, ExitStack() as stack:
            source = _with_errors_as_text(name, file, stack) if zipfile.is_zipfile(file) else file
            source.seek(0)
            workbook = CalamineWorkbook.from_filelike(source)
        stated = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if wanted not in (None, ALL_SHEETS):
            named = [sheet.name for sheet in stated if sheet.name.strip().casefold() == wanted.strip().casefold()]
            if not named:
                names = listed(sheet.name for sheet in stated)
                raise InputError(f"{name} has no sheet {wanted!r}. Set --sheet to {ALL_SHEETS}, or one of: {names}.")
            return [workbook.get_sheet_by_name(named[0])], False
        visible = (workbook.get_sheet_by_name(one.name) for one in stated if one.visible == SheetVisibleEnum.Visible)
        return [sheet for sheet in visible if sheet.start], wanted == ALL_SHEETS
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        fix = "Save it as xlsx or CSV, without a password"
        if "Cell limit" in str(error):
            fix = "Delete the cells that lie far outside the table"
        raise InputError(f"{name} is not a readable workbook ({first_line(error)}). {fix}.") from None


def _with_errors_as_text(name: str, file: IO[bytes], stack: ExitStack) -> IO[bytes]:
    """calamine gives #DIV/0! and #NAME? as empty cells, so it gets a copy that calls them the results of formulas."""
    workbook = zipfile.ZipFile(file)
    members = workbook.infolist()
    if sum(member.file_size for member in members) > MAX_WORKBOOK_BYTES:
        raise InputError(f"{name} unpacks to over {MAX_WORKBOOK_BYTES:,} bytes. Save it as CSV.")
    sheets = [member for member in members if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename)]
    if not any(_ERROR_CELL.search(piece) for member in sheets for piece in _pieces(workbook, member)):
        return file
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as changed:
        for member in members:
            with changed.open(member.filename, "w") as target:
                for piece in _pieces(workbook, member):
                    target.write(_ERROR_CELL.sub(b' t="str"', piece) if member in sheets else piece)
    return copy


def _pieces(workbook: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Cut so that no tag is in two of them."""
    with workbook.open(member) as content:
        rest = b""
        while block := content.read(1 << 20):
            whole, end, block = block.rpartition(b">")
            yield rest + whole + end
            rest = block
        yield rest


def _with_texts(name: str, sheets: list[Any], expected: Collection[str], is_all: bool) -> list[Any]:
    """A pivot table has no texts, and a cover sheet has few, and no header."""
    with quiet():
        heads = [grid_table(name, islice(_records(name, sheet), HEAD_ROWS), expected, "row") for sheet in sheets]
    pivots = list(map(_is_pivot, heads))
    named = [not is_pivot and has_named_text(head, expected) for head, is_pivot in zip(heads, pivots, strict=True)]
    amounts = [-1 if is_pivot else prose_cells(head) for head, is_pivot in zip(heads, pivots, strict=True)]
    best = named.index(True) if any(named) else amounts.index(max(amounts))
    chosen = [sheets[best]]
    if is_all:
        chosen = [
            sheet
            for sheet, head, is_named, amount in zip(sheets, heads, named, amounts, strict=True)
            if is_named or head.columns == heads[best].columns or (amount > 0 and head.has_header and not expected)
        ]
    others = listed(sheet.name for sheet in sheets if sheet not in chosen)
    if not is_all:
        fix = as_called(f"`detect` takes --sheet NAME or --sheet {ALL_SHEETS}.")
        logger.warning(f"{name}: reading sheet {sheets[best].name!r} only, and not {others}. {fix}")
    elif others:
        logger.warning(f"{name}: left out {others}, for having no column of texts.")
    return chosen


def _is_pivot(table: Table) -> bool:
    """Its labels may be long names, under a text's name. All its other columns are numbers."""
    wordy = sum(not all(map(is_value, filled_cells(table, index))) for index in range(len(table.columns)))
    return wordy == 1 and any(map(_PIVOT_COLUMN.match, table.columns))


def _records(name: str, sheet: Any) -> Iterator[Record]:
    if not sheet.start:
        return
    margin, used = [None] * sheet.start[1], list(range(sheet.width))
    if sheet.width > MOST_SPARE_COLUMNS:
        # A note far to the right of the table would bring thousands of empty columns with it.
        filled = {index for _, cells in _rows(name, sheet) for index, cell in enumerate(cells) if cell != ""}
        used = sorted(filled) if sheet.width - len(filled) > MOST_SPARE_COLUMNS else used
    for position, cells in _rows(name, sheet):
        yield position, margin + [_cell(cells[index]) for index in used]


def _rows(name: str, sheet: Any) -> Iterator[Record]:
    rows = sheet.iter_rows()
    for position in count(1):
        try:
            cells = next(rows, None)
        except BaseException as error:
            # A panic in calamine is no Exception, and its class can't be imported.
            if type(error).__name__ not in ("OverflowError", "PanicException"):
                raise
            raise InputError(
                f"{name}, row {position}: a cell holds a duration that is too long to be one. Format it as a number."
            ) from None
        if cells is None:
            return
        yield position, cells


def _cell(cell: Any) -> Any:
    """A workbook stores 7 as 7.0. A day gets a time, so that a column of moments has one type."""
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n") or None
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return int(cell)
    return datetime.combine(cell, time()) if type(cell) is date else cell
