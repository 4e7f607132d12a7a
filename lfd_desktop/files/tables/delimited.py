"""Text with a separator between its cells: CSV and its relatives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lfd_desktop.core.arrays import Ints
from lfd_desktop.files.tables import numbers
from lfd_desktop.files.tables.grid import HEAD, WIDEST, Grid, check_rows, padded
from lfd_desktop.model.limits import Refusal

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "blanks"}
COMMENT = re.compile(r"\s*\"?(#|%|//|```)")
_FILLER = ' \t,;"\xa0'  # a line of only these is empty
_PLAIN_NUMBER = re.compile(r"\s*[-+]?[0-9]*[.,]?[0-9]+([eE][-+]?[0-9]+)?\s*")


def read(lines: list[str], decimal: str) -> Grid:
    starts = np.array([line.lstrip(_FILLER)[:1] for line in lines], dtype="U1")
    is_row = starts != ""
    marked = [i for i in np.flatnonzero(np.isin(starts, list("#%/`"))).tolist() if COMMENT.match(lines[i])]
    is_row[marked] = False
    try:
        head = [lines[i] for i in np.flatnonzero(is_row)[:HEAD]]
        sample = head if len(head) > 1 else head + [lines[i] for i in marked[:HEAD]]
        check_rows(len(sample))
        separator = _separator(sample)
        width = Counter(map(len, _split(sample, separator))).most_common(1)[0][0]
        comments: dict[int, list[str]] = {}
        for i in marked:
            is_row[i] = starts[i] == "#" and starts_a_row(_cells_of(lines[i], separator), width)
            if not is_row[i]:
                comments[i + 1] = [] if len(comments) > HEAD else _cells_of(lines[i].lstrip(" \t#%/"), separator)
        places = np.flatnonzero(is_row)
        check_rows(len(places))
        rows = np.array(lines, dtype=object)[places].tolist()
        rest = _read_in_bulk(rows, separator, decimal) if len(rows) > 2 * HEAD else []
        cells, widths, first_lines = _split_all(rows[:HEAD] if rest else rows, separator)
    except csv.Error:
        raise Refusal("A quotation mark is never closed, or a cell is far too long.") from None
    numbered = (places if rest else places[first_lines]) + 1
    return Grid(padded(cells, widths), widths, numbered, SEPARATORS[separator], rest, comments=comments)


def starts_a_row(cells: list[str], width: int) -> bool:
    """Whether the # in front belongs to a value, such as a spreadsheet's #NAME?, and not to a comment."""
    first = cells[0].strip()
    if numbers.is_error(first):
        return len(cells) >= width > 1 and any(map(numbers.looks_like_value, cells[1:]))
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


def _read_in_bulk(rows: list[str], separator: str, decimal: str) -> list[NDArray[Any]]:
    """The rows after the head, a column each, through numpy's quicker reader. Nothing if they are irregular."""
    *head, _ = _split(rows[: HEAD + 1], separator)
    if len(head) != HEAD or max(map(len, head)) > WIDEST or {len(row) for row in head[-20:]} != {max(map(len, head))}:
        return []
    plain = [all(map(_PLAIN_NUMBER.fullmatch, column)) for column in zip(*head[-20:], strict=True)]
    has_commas = any("," in cell for row in head for cell in row if _PLAIN_NUMBER.fullmatch(cell))
    decimal_commas = decimal == "comma" or has_commas
    later: Iterable[str] = rows[HEAD:]
    whole = "\n".join(later)
    if not any(plain) or (separator != " " and ' "' in whole):  # numpy would keep quotes that follow a space
        return []
    if decimal_commas:
        marks = (cell for row in head[-20:] for cell in row)
        if "." in whole or separator == "," or (decimal or numbers.decimal_mark(marks)) not in ("comma", ","):
            return []
        later = whole.replace(",", ".").split("\n")
    kinds = np.dtype([(str(place), float if is_plain else object) for place, is_plain in enumerate(plain)])
    try:
        table = np.loadtxt(later, kinds, comments=None, delimiter=separator.strip(" ") or None, quotechar='"', ndmin=1)
    except ValueError:
        return []
    if len(table) != len(rows) - HEAD:  # a quoted cell runs over several lines
        return []
    columns = [table[str(place)] for place in range(len(plain))]
    return list(_with_commas_again(columns)) if decimal_commas else columns


def _with_commas_again(columns: list[NDArray[Any]]) -> Iterator[NDArray[Any]]:
    for column in columns:
        if column.dtype == object and "." in (whole := "\n".join(column.tolist())):
            column = np.array(whole.replace(".", ",").split("\n"), dtype=object)
        yield column


def _is_several_numbers(cell: str) -> bool:
    parts = cell.split()
    return len(parts) > 1 and all(map(numbers.looks_like_number, parts)) and not numbers.looks_like_number(cell)


def _separator(head: list[str]) -> str:
    """The separator that gives the most regular table of numbers. Blanks are the last resort: labels contain them."""
    scores, sound = {}, []
    for separator in SEPARATORS:
        if separator != " " and not any(separator in line for line in head):
            continue
        rows = [row[: WIDEST + 1] for row in _split(head, separator)]
        width = Counter(map(len, rows)).most_common(1)[0][0]
        regular = [row for row in rows if len(row) == width]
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
    return max(sound or scores, key=lambda separator: scores[separator])
