"""Excel workbooks that are ready to read: frozen headers, filters, fitting widths, and text that stays text."""

import io
import logging
import math
import re
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, time
from functools import cache
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, BinaryIO

from ..columns.cell_types import FIRST_YEAR, MOST_DIGITS
from ..errors import InputError, counted, first_line
from .keeping import write_whole

logger = logging.getLogger(__name__)

MOST_ROWS = 1_048_575  # below the header
PERCENT, COUNT = "0.00%", "#,##0"

_LONGEST_TEXT = 32_767
_LONGEST_NAME = 26  # which leaves room for a number
_NOT_IN_NAMES = re.compile(r"[\[\]:*?/\\'\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_MEASURED_ROWS = 200
_NARROWEST, _WIDEST, _WIDEST_HEADER = 8, 70, 18
_FILTER_BUTTON = 3
_LINE_HEIGHT, _PADDING, _MOST_LINES = 15, 5, 12
_CHART_HEIGHT = 270  # in points, of which a row may have 409
_CELL = {"align": "left", "valign": "vcenter", "indent": 1, "bottom": 1, "bottom_color": "#E2E6EC"}
_NUMBER = {"align": "right", "indent": 2}  # clear of the header's filter button
_HEADER = {"bold": True, "font_color": "white", "bg_color": "#2457C5", "text_wrap": True}


@dataclass(frozen=True)
class Field:
    title: str
    number_format: str | None = None
    widest: int = _WIDEST  # in characters. Longer text is wrapped
    is_bold: bool = False
    has_bars: bool = False


@dataclass(frozen=True)
class Chart:
    """A line for each of a sheet's first rows, over the columns that follow its name."""

    title: str
    rows: int
    name_column: int
    columns: int


@dataclass(frozen=True)
class Sheet:
    name: str
    fields: Sequence[Field]
    rows: Iterable[Sequence[Any]]  # of text, numbers, truth values, datetimes and None
    has_filters: bool = True
    chart: Chart | None = None


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def save_workbook(path: Path, subject: str, sheets: Iterable[Sheet]) -> None:
    content = io.BytesIO()
    write_workbook(content, subject, sheets)
    write_whole(path, content.getvalue())


def subject_of(path: Path) -> str | None:
    """What a workbook of ours was written to hold."""
    with suppress(zipfile.BadZipFile, zlib.error, KeyError), zipfile.ZipFile(path) as archive:
        if stated := re.search(rb">topic-cfd: ([a-z ]+)<", archive.read("docProps/core.xml")):
            return stated[1].decode()
    return None


@contextmanager
def _open_book(target: BinaryIO) -> Iterator[Any]:
    import xlsxwriter

    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            book = xlsxwriter.Workbook(target, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch})
            yield book
            book.close()
    except (OSError, xlsxwriter.exceptions.FileCreateError) as error:
        raise InputError(
            f"The workbook can't be written: {first_line(error)}. It needs room beside the output and in the "
            "temporary folder, which the variable TMPDIR can move."
        ) from error


def write_workbook(target: BinaryIO, subject: str, sheets: Iterable[Sheet]) -> None:
    """Rows are streamed. Those past Excel's limit go on in another sheet."""
    with _open_book(target) as book:
        book.set_properties({"subject": f"topic-cfd: {subject}"})
        writer = _Writer(book)
        for sheet in sheets:
            rows = iter(sheet.rows)
            writer.add(sheet, islice(rows, MOST_ROWS))
            for first in rows:
                name = writer.add(sheet, chain([first], islice(rows, MOST_ROWS - 1)))
                logger.warning(f"An Excel sheet holds {MOST_ROWS:,} rows. The rest go on in the sheet {name!r}.")
    if writer.cut_texts:
        logger.warning(
            f"An Excel cell holds {_LONGEST_TEXT:,} characters, so the workbook has only the start of "
            f"{counted(writer.cut_texts, 'text')}. Other formats keep them whole."
        )


class _Writer:
    def __init__(self, book: Any) -> None:
        self.cut_texts = 0
        self._book = book
        self._style = cache(lambda **properties: book.add_format(_CELL | properties))

    def add(self, sheet: Sheet, rows: Iterator[Sequence[Any]]) -> str:
        page = self._book.add_worksheet(self._free_name(sheet.name))
        head = list(islice(rows, _MEASURED_ROWS))
        columns = [[row[place] for row in head if row[place] is not None] for place in range(len(sheet.fields))]
        widths = list(map(_fitting_width, sheet.fields, columns))
        titles = [field.title for field in sheet.fields]
        page.set_default_row(_LINE_HEIGHT + _PADDING)
        # A chart stands in the header's row, above the titles, where it covers no figure and is seen first.
        room, header = (_CHART_HEIGHT, _HEADER | {"valign": "bottom"}) if sheet.chart else (0, _HEADER)
        page.set_row(0, room + _height(titles, [width - _FILTER_BUTTON for width in widths]) + _PADDING)
        for place, (title, width) in enumerate(zip(titles, widths, strict=True)):
            page.set_column(place, place, width)
            has_numbers = columns[place] and all(type(cell) in (int, float) for cell in columns[place])
            self._write_text(page, 0, place, title, self._style(**header, **(_NUMBER if has_numbers else {})))
        last = 0
        for last, row in enumerate(chain(head, rows), 1):
            # Not every spreadsheet fits a row to its wrapped text by itself.
            if (height := _height(row, widths)) > _LINE_HEIGHT + _PADDING:
                page.set_row(last, height)
            for place, (field, cell) in enumerate(zip(sheet.fields, row, strict=True)):
                self._write(page, last, place, field, cell)
        for place, field in enumerate(sheet.fields):
            if field.has_bars and last:
                bars = {
                    "type": "data_bar",
                    "bar_color": "#B4CCF8",
                    "bar_solid": True,
                    "min_type": "num",
                    "min_value": 0,
                }
                page.conditional_format(1, place, last, place, bars)
        if sheet.has_filters:
            page.autofilter(0, 0, last, len(titles) - 1)
        if sheet.chart:
            self._draw(page, sheet.chart)
        else:
            page.freeze_panes(1, 0)
            page.repeat_rows(0)
        page.set_landscape()
        page.fit_to_pages(1, 0)
        return page.name

    def _draw(self, page: Any, chart: Chart) -> None:
        drawn, first, last = (
            self._book.add_chart({"type": "line"}),
            chart.name_column + 1,
            chart.name_column + chart.columns,
        )
        for row in range(1, chart.rows + 1):
            name, values = [page.name, row, chart.name_column], [page.name, row, first, row, last]
            style = {"line": {"width": 1.75}, "marker": {"type": "circle", "size": 4}}
            drawn.add_series({"name": name, "categories": [page.name, 0, first, 0, last], "values": values} | style)
        drawn.set_title({"name": chart.title, "name_font": {"size": 12}})
        drawn.set_legend({"position": "bottom"})
        drawn.set_size({"width": 900, "height": _CHART_HEIGHT * 4 // 3})
        page.insert_chart(0, 0, drawn)

    def _write(self, page: Any, row: int, place: int, field: Field, cell: Any) -> None:
        if cell is None or cell == "":
            page.write_blank(row, place, None, self._style())
        elif isinstance(cell, bool):
            page.write_boolean(row, place, cell, self._style())
        elif isinstance(cell, datetime) and cell.year < FIRST_YEAR:
            self._write_text(page, row, place, str(cell.date() if cell.time() == time() else cell), self._style())
        elif isinstance(cell, datetime):
            pattern = "yyyy-mm-dd" if cell.time() == time() else "yyyy-mm-dd hh:mm"
            page.write_datetime(row, place, cell, self._style(num_format=pattern))
        elif isinstance(cell, float):
            page.write_number(row, place, cell, self._style(num_format=field.number_format or "General", **_NUMBER))
        elif isinstance(cell, int) and abs(cell) < 10**MOST_DIGITS:
            page.write_number(row, place, cell, self._style(num_format=field.number_format or "0", **_NUMBER))
        else:
            self._write_text(page, row, place, str(cell), self._style(text_wrap=True, bold=field.is_bold))

    def _write_text(self, page: Any, row: int, place: int, text: str, style: Any) -> None:
        whole, text = text, _cut(text, _LONGEST_TEXT)
        self.cut_texts += len(text) < len(whole)
        if text.startswith("<r>") and text.endswith("</r>"):  # which XlsxWriter would take for its own markup
            page.write_rich_string(row, place, text[0], text[1], text[2:], style)
        else:
            page.write_string(row, place, text, style)

    def _free_name(self, wanted: str) -> str:
        name = _cut(" ".join(_NOT_IN_NAMES.sub(" ", wanted).split()), _LONGEST_NAME).strip()
        taken = {page.name.casefold() for page in self._book.worksheets()}
        candidates = chain([name], (f"{name} {number}" for number in count(2)))
        return next(candidate for candidate in candidates if candidate.casefold() not in taken)


def _cut(text: str, most: int) -> str:
    """Excel counts an emoji as two characters."""
    return text.encode("utf-16-le", "replace")[: 2 * most].decode("utf-16-le", "ignore")


def _fitting_width(field: Field, cells: Sequence[Any]) -> int:
    header = min(_width(field.title), _WIDEST_HEADER) + _FILTER_BUTTON + 2
    return max(_NARROWEST, header, min(field.widest, max(map(_width, cells), default=0) + 4))


def _width(cell: Any) -> int:
    if isinstance(cell, float):
        return len(f"{cell:.3f}")
    if isinstance(cell, datetime):
        return len("2024-03-31" if cell.time() == time() else "2024-03-31 12:00")
    text = str(cell)
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _height(row: Sequence[Any], widths: Sequence[int]) -> int:
    texts = ((cell, width) for cell, width in zip(row, widths, strict=True) if isinstance(cell, str))
    lines = (sum(math.ceil(_width(line) / (width - 1)) or 1 for line in text.split("\n")) for text, width in texts)
    return _PADDING + _LINE_HEIGHT * min(max(lines, default=1), _MOST_LINES)
