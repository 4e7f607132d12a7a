"""A sheet of an xlsx, xls or ods workbook."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from lfd_desktop.files.tables.delimited import COMMENT, starts_a_row
from lfd_desktop.files.tables.grid import HEAD, Grid, WhichSheet, check_rows, check_width, find_sheet, padded
from lfd_desktop.files.tables.numbers import looks_like_number
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal


def read(content: bytes, sheet: str) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(book.sheet_names)
        name = find_sheet(names, sheet, "sheet") if sheet else _only_table(book)
        rows, first_line, has_merges = _rows_of(book, name)
    except PasswordError:
        raise Refusal("It is protected by a password. Save a copy without one, and open that.") from None
    except CalamineError:
        raise Refusal("It is a damaged workbook, or not a workbook.") from None
    kept, comments = dict[int, list[str]](), {}
    for line, row in enumerate(rows, first_line):
        cells = list(map(_spelled, row))
        if not "".join(cells).strip():
            continue
        if COMMENT.match(cells[0]) and not starts_a_row(cells, len(cells), among_rows=bool(kept)):
            comments[line] = [cells[0].lstrip(" #%/"), *cells[1:]]
        else:
            kept[line] = cells
    check_rows(len(kept))
    widths = np.array([len(row) for row in kept.values()])
    return Grid(
        padded([cell for row in kept.values() for cell in row], widths),
        widths,
        np.array(list(kept)),
        f"sheet {text.quoted(name)}",
        comments=comments,
        sheets=names,
        sheet=name,
        notes=("A merged cell counts in each of its rows.",) * has_merges,
    )


def _only_table(book: Any) -> str:
    """The one visible sheet with numbers on it, or else the one with anything on it."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    heads = {
        about.name: book.get_sheet_by_name(about.name, load_merged_cells=False).to_python(nrows=HEAD)
        for about in book.sheets_metadata
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
    }
    tables = [name for name, rows in heads.items() if _holds_numbers(rows)] or [name for name in heads if heads[name]]
    if len(tables) > 1:
        raise WhichSheet(tuple(book.sheet_names), "More than one sheet holds a table.")
    if not tables:
        raise Refusal("No visible sheet holds a table.")
    return tables[0]


def _holds_numbers(rows: Sequence[Sequence[object]]) -> bool:
    return sum(any(looks_like_number(str(cell)) for cell in row) for row in rows) > 1


def _rows_of(book: Any, name: str) -> tuple[list[list[object]], int, bool]:
    """The rows, the line of the first, and whether any cell was merged over several rows and so filled down."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merges = [(first, last[0]) for first, last in sheet.merged_cell_ranges if last[0] > first[0]]
    except MergedCellsNotSupported:  # in ods they read as empty, and the rows are named as having a missing value
        sheet, merges = book.get_sheet_by_name(name, load_merged_cells=False), []
    check_rows(sheet.height)
    check_width(sheet.width)
    rows, (top, left) = sheet.to_python(), sheet.start or (0, 0)
    for (first, column), last in merges:
        if top <= first < top + len(rows) and left <= column < left + sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows, top + 1, bool(merges)


def _spelled(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    # The exponent keeps a stored number, such as 1.234, from looking like grouped thousands.
    return np.format_float_scientific(cell, trim="0") if cell % 1 else str(cell).removesuffix(".0")
