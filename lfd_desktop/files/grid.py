"""A file as a grid of text cells: delimited text, LIBSVM or a workbook's sheet."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lfd_desktop.core.arrays import Ints
from lfd_desktop.files.numbers import looks_like_number
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

Cells = NDArray[np.object_]
HEAD = 120  # rows that decide the layout
SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "blanks"}
_WIDEST = 1_000
_COMMENT = re.compile(r"\s*\"?(#(?!N/A|DIV/0|VALUE!|NUM!|REF!)|%|//|```)")
_LIBSVM = re.compile(r"\s*[^\s:,;]+(\s+\d+:[^\s:]+)+\s*(#.*)?")
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_ENCODINGS = (*_UNICODE, "cp1250", "cp1251", "cp1252", "cp932", "cp949", "gb18030", "big5")  # and Windows's own
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Grid(NamedTuple):
    cells: Cells  # (rows, columns), padded with ""
    widths: Ints  # of each row as written
    lines: Ints  # where each row is in the file, from 1
    form: str  # "commas", "LIBSVM", "sheet “Data”"
    comment: Sequence[str] = ()  # the cells of the comment just above the first row, which may be the header
    sheets: tuple[str, ...] = ()


class WhichSheet(Refusal):
    def __init__(self, sheets: tuple[str, ...], sentence: str) -> None:
        super().__init__(f"{sentence} Choose one of {text.listed([text.quoted(name) for name in sheets])}.", "sheet")
        self.sheets = sheets


def grid_of(content: bytes, sheet: str = "") -> Grid:
    if content.startswith(_WORKBOOK_STARTS):
        return _workbook(content, sheet)
    return grid_of_text(decode(content))


def decode(content: bytes) -> str:
    import chardet  # slow to import

    encoding = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise Refusal("It is not a text file.")
    return content.decode(encoding, "backslashreplace")


def grid_of_text(content: str) -> Grid:
    if "\0" in content:
        raise Refusal("It is not a text file.")
    lines = content.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "").rstrip("\x1a").split("\n")
    numbers = [
        i for i, line in enumerate(lines) if (start := line.lstrip(' \t,;"\xa0')) and not _is_comment(start[0], line)
    ]
    _check_rows(len(numbers))
    above = next((line for line in reversed(lines[: numbers[0]]) if line.strip()), "")
    kept = [lines[i] for i in numbers]
    if sum(bool(_LIBSVM.fullmatch(line)) for line in kept[:HEAD]) > len(kept[:HEAD]) / 2:
        return _libsvm(kept, np.add(numbers, 1))
    try:
        separator = _separator(kept[:HEAD])
        cells, widths, starts = _split_all(kept, separator)
        comment: list[str] = next(_split([above.lstrip(" \t#%/")], separator), [])
    except csv.Error:
        raise Refusal("A quotation mark is never closed, or a cell is far too long.") from None
    return Grid(_padded(cells, widths), widths, np.add(numbers, 1)[starts], SEPARATORS[separator], comment)


def _is_comment(first: str, line: str) -> bool:
    return first in "#%/`" and bool(_COMMENT.match(line))


def _check_rows(rows: int) -> None:
    if not rows:
        raise Refusal("It has no rows.")
    if rows > limits.ROWS + HEAD:  # the exact count is checked once the header is known
        limits.within(rows, limits.ROWS, "rows")


def _check_width(columns: int) -> None:
    if columns > _WIDEST:
        limits.within(columns - 1, limits.INPUTS, "inputs")


def _split(lines: Iterable[str], separator: str) -> Any:  # csv does not name its reader's type
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _split_all(lines: list[str], separator: str) -> tuple[list[str], Ints, Ints]:
    """All the cells in one list, since a list for each row would cost more than the parsing."""
    cells: list[str] = []
    ends, line_ends, reader = [0], [0], _split(lines, separator)
    for row in reader:
        cells += row
        ends.append(len(cells))
        line_ends.append(reader.line_num)
    last = lines[line_ends[-2] :]
    if len(last) > 1 and "".join(last).count('"') % 2:
        raise csv.Error
    return cells, np.diff(ends), np.array(line_ends[:-1])


def _separator(head: list[str]) -> str:
    """The separator that gives the most regular table of numbers. Blanks are the last resort: labels contain them."""
    scores, sound = {}, []
    for separator in SEPARATORS:
        if separator != " " and not any(separator in line for line in head):
            continue
        rows = [row[: _WIDEST + 1] for row in _split(head, separator)]
        width = Counter(map(len, rows)).most_common(1)[0][0]
        regular = [row for row in rows if len(row) == width]
        cells = [cell for row in regular for cell in row if cell.strip()]
        words = [cell for cell in cells if not looks_like_number(cell)]
        scores[separator] = (width > 1, len(cells) - len(words), -len(words))
        lumps = any(len(parts := word.split()) > 1 and all(map(looks_like_number, parts)) for word in words)
        if separator != " " and width > 1 and len(words) < len(cells) and not lumps and len(regular) >= 0.8 * len(rows):
            sound.append(separator)
    return max(sound or scores, key=lambda separator: scores[separator])


def _padded(cells: list[str], widths: Ints) -> Cells:
    _check_width(int(widths.max()))
    flat = np.fromiter(cells, dtype=object, count=len(cells))
    if widths.min() == widths.max():
        return flat.reshape(len(widths), int(widths[0]))
    limits.within(len(widths) * int(widths.max()), limits.ENTRIES, "cells")
    table = np.full((len(widths), widths.max()), "", dtype=object)
    table[np.arange(widths.max()) < widths[:, None]] = flat
    return table


def _libsvm(lines: list[str], numbers: Ints) -> Grid:
    """`label index:value …`, where an index left out means 0. The label moves to the last column."""
    labels, rows, columns, values = [], [], [], []
    for row, line in enumerate(lines):
        label, *pairs = line.partition("#")[0].split() or [""]
        labels.append(label)
        seen = set()
        for pair in pairs:
            index, _, value = pair.partition(":")
            if not (index.isdecimal() and len(index) < 10 and value) or int(index) in seen:
                raise Refusal(f"On line {numbers[row]}, {text.quoted(pair)} is not a new index:value pair.")
            seen.add(int(index))
            rows.append(row)
            columns.append(int(index))
            values.append(value)
    first = min(1, *columns) if columns else 1
    inputs = max(columns, default=1) + 1 - first
    limits.within(inputs, limits.INPUTS, "inputs")
    table = np.full((len(lines), inputs + 1), "0", dtype=object)
    table[rows, np.array(columns, dtype=int) - first], table[:, -1] = values, labels
    return Grid(table, np.full(len(lines), inputs + 1), numbers, "LIBSVM")


def _workbook(content: bytes, sheet: str) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(workbook.sheet_names)
        if sheet:
            by_number = {str(i + 1): name for i, name in enumerate(names)}
            chosen = [name for name in names if name.casefold() == sheet.strip().casefold()] or [
                by_number.get(sheet, "")
            ]
            if not chosen[0]:
                raise WhichSheet(names, f"It has no sheet {text.quoted(sheet)}.")
        else:
            chosen = [name for name in names if _holds_numbers(workbook.get_sheet_by_name(name).to_python(nrows=HEAD))]
            if len(chosen) > 1:
                raise WhichSheet(names, "More than one sheet holds numbers.")
        if not chosen:
            raise Refusal("No sheet holds a table of numbers.")
        found = workbook.get_sheet_by_name(chosen[0])
        _check_rows(found.height)
        _check_width(found.width)
        rows = dict(_filled_rows(found.to_python(), (found.start or (0, 0))[0] + 1))
    except CalamineError:
        raise Refusal("It is a damaged workbook, or not a workbook.") from None
    _check_rows(len(rows))
    widths = np.array([len(row) for row in rows.values()])
    cells = _padded([cell for row in rows.values() for cell in row], widths)
    return Grid(cells, widths, np.array(list(rows)), f"sheet {text.quoted(chosen[0])}", sheets=names)


def _holds_numbers(rows: Sequence[Sequence[object]]) -> bool:
    return sum(any(looks_like_number(str(cell)) for cell in row) for row in rows) > 1


def _filled_rows(rows: Sequence[Sequence[object]], first: int) -> Iterator[tuple[int, list[str]]]:
    for number, row in enumerate(rows, first):
        # 17 digits keep a stored number exact, and keep it from looking like grouped thousands.
        cells = [f"{c:.16e}" if isinstance(c, float) and c % 1 else str(c).removesuffix(".0") for c in row]
        if "".join(cells).strip() and not _COMMENT.match(cells[0] * (cells[0] != "#")):
            yield number, cells
