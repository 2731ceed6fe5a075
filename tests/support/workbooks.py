import io

import openpyxl


def workbook(**sheets):
    """An xlsx file's bytes, with an empty sheet in front of these."""
    book, out = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()
