"""Reading a workbook back with another library than the one that wrote it."""

import warnings

import openpyxl


def sheets(path):
    """Each sheet's rows, as dictionaries."""
    with warnings.catch_warnings(action="ignore"):  # that it would not save the bars in cells
        book = openpyxl.load_workbook(path)
    return {sheet.title: _records(*sheet.values) for sheet in book}


def _records(header, *rows):
    return [dict(zip(header, row, strict=True)) for row in rows]
