"""Text with a separator between its cells: CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Ints
from lfd_desktop.files.tables import bulk, numbers
from lfd_desktop.files.tables.grid import HEAD, WIDEST, Grid, check_rows, padded
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "blanks"}
COMMENT = re.compile(r"\s*\"?(#|%|//|```)")
_COMMENT_STARTS = {"#", "%", "/", "`"}
_FILLER = ' \t,;"\xa0'  # a line of only these is empty
_FIRST_LINES = 2 * HEAD  # are always read cell by cell


def read(content: str, decimal: str) -> Grid:
    *first, rest = content.split("\n", _FIRST_LINES)
    if len(first) == _FIRST_LINES and (grid := _read_long(first, rest, decimal)):
        return grid
    return _read_lines(content.split("\n"))


def _read_long(first: list[str], rest: str, decimal: str) -> Grid | None:
    """The first lines cell by cell and the rest in bulk, if they are regular enough for that."""
    try:
        grid = _read_lines(first)
    except Refusal:  # they may end inside a quoted cell
        return None
    if len(grid.lines) < HEAD or "".join(first).count('"') % 2:
        return None
    separator = next(separator for separator, form in SEPARATORS.items() if form == grid.form)
    head = [row[:width] for row, width in zip(grid.cells.tolist(), grid.widths.tolist(), strict=True)]
    columns = bulk.read(head, rest, separator, decimal)
    if not columns:
        return None
    later = next(len(column) for column in columns if isinstance(column, np.ndarray))
    return grid._replace(rest=columns, lines=np.r_[grid.lines, len(first) + 1 + np.arange(later)])


def _read_lines(lines: list[str]) -> Grid:
    starts = [line.lstrip(_FILLER)[:1] for line in lines]
    marked = [i for i, start in enumerate(starts) if start in _COMMENT_STARTS and COMMENT.match(lines[i])]
    is_row = np.array(starts, dtype=object) != ""
    is_row[marked] = False
    try:
        head = [lines[i] for i in np.flatnonzero(is_row)[:HEAD]]
        sample = head if len(head) > 1 else head + [lines[i] for i in marked[:HEAD]]
        check_rows(len(sample))
        separator = _separator(sample)
        width = Counter(map(len, _split(sample, separator))).most_common(1)[0][0]
        limits.within(len(marked), 2 * limits.ROWS, "lines")
        first_row = int(is_row.argmax())
        comments: dict[int, list[str]] = {}
        for i in marked:
            if starts[i] == "#":
                row = _cells_of(lines[i], separator)
                is_numbered = len(head) < 2 and len(row) == width and row[0][1:].isdecimal()  # #1, #2, … in every row
                is_row[i] = is_numbered or starts_a_row(row, width, among_rows=bool(head) and i > first_row)
            if not is_row[i]:
                comments[i + 1] = _cells_of(lines[i].lstrip(" \t#%/"), separator)
        places = np.flatnonzero(is_row)
        check_rows(len(places))
        cells, widths, first_lines = _split_all([lines[i] for i in places.tolist()], separator)
    except csv.Error:
        raise Refusal("A quotation mark is never closed, or a cell is far too long.") from None
    run_on = (np.delete(places, first_lines) + 1).tolist()
    form = SEPARATORS[separator]
    return Grid(padded(cells, widths), widths, places[first_lines] + 1, form, comments=comments, run_on=run_on)


def starts_a_row(cells: list[str], width: int, among_rows: bool) -> bool:
    """Whether the # in front belongs to a value, such as a spreadsheet's #NAME?, and not to a comment."""
    first = cells[0].strip()
    if numbers.is_error(first):
        has_values = any(map(numbers.looks_like_value, cells[1:]))
        return len(cells) >= width > 1 and (has_values or (among_rows and first != "###"))
    is_word = bool(re.fullmatch(r"#\w+", first)) and not numbers.looks_like_number(first[1:])
    return is_word and len(cells) == width and sum(map(numbers.looks_like_number, cells)) >= max(2, width / 2)


def _split(lines: Iterable[str], separator: str) -> Any:  # csv does not name its reader's type
    if separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _cells_of(line: str, separator: str) -> list[str]:
    return next(_split([line[:100_000]], separator), None) or [""]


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


def _is_several_numbers(cell: str) -> bool:
    parts = cell.split(maxsplit=20)[:20]
    return len(parts) > 1 and all(map(numbers.looks_like_number, parts)) and not numbers.looks_like_number(cell)


def _separator(head: list[str]) -> str:
    """The separator that gives the most regular table of numbers. Blanks are the last resort: labels contain them."""
    scores, sound, shapes = {}, [], {}
    for separator in SEPARATORS:
        if separator != " " and not any(separator in line for line in head):
            continue
        rows = [row[: WIDEST + 1] for row in _split(head, separator)]
        width = Counter(map(len, rows)).most_common(1)[0][0]
        regular = [row for row in rows if len(row) == width]
        shapes[separator] = (width, len(regular))
        cells = [cell for row in regular for cell in row if cell.strip()]
        words = [cell for cell in cells if not numbers.looks_like_number(cell)]
        scores[separator] = (width > 1, len(cells) - len(words), -len(words))
        lumps = sum(any(map(_is_several_numbers, row)) for row in regular)  # in one row, they may be a header's
        is_table = len(words) < len(cells) or not any(map(numbers.looks_like_number, head[-1].split()[:2]))
        if (
            separator != " "
            and width > 1
            and is_table
            and lumps <= (len(regular) > 3)
            and len(regular) >= 0.8 * len(rows)
        ):
            sound.append(separator)
    if sound == ["\t"] and shapes[" "][0] == shapes["\t"][0] and shapes[" "] > shapes["\t"]:
        return " "  # aligned by hand, with a second tab here and there
    return max(sound or scores, key=lambda separator: scores[separator])
