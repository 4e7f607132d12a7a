"""Where a grid's data starts, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from lfd_desktop.files.tables import numbers, orange
from lfd_desktop.files.tables.answers import NONE
from lfd_desktop.files.tables.grid import HEAD, LEFT_OUT, Declared, Grid
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings.limits import Refusal

Rows = list[list[str]]
_UNIT = re.compile(r"([kcmµ]?(m|g|s|l|Hz|Pa|W)|min|h|years?|°[CF]|USD|EUR)([/^]\S+|[²³])?")
NO_TABLE = "It holds no table of numbers or categories."


class Header(NamedTuple):
    start: int  # the first row of data
    names: Sequence[str] = ()
    lines: tuple[int, ...] = ()  # that it takes up in the file, the names' line first
    declared: Mapping[int, Declared] = MappingProxyType({})


def head_of(grid: Grid) -> Rows:
    return [[cell.strip() for cell in row] for row in grid.cells[:HEAD].tolist()]


def filled_width(row: Sequence[str]) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def usual_width(rows: Rows) -> int:
    return Counter(map(filled_width, rows)).most_common(1)[0][0] if rows else 0


def header_of(grid: Grid, answer: str) -> Header:
    """`answer` is the user's: a line, none, or nothing."""
    if grid.names is not None:
        return Header(0, grid.names)
    head = head_of(grid)
    if answer:
        header = _chosen(grid, head, answer.strip().lower())
    elif grid.declared:  # points that this app exported
        header = Header(1, head[0], (int(grid.lines[0]),))
    elif declaration := orange.header_rows(head):
        start, declared = declaration
        return Header(start, _trimmed(head[0]), tuple(grid.lines[:start].tolist()), declared)
    else:
        header = _found(grid, head)
    if grid.declared:
        return header
    names, declared = orange.prefixes(header.names)
    return header._replace(names=names, declared={**header.declared, **declared})


def _trimmed(row: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in row[: filled_width(row)]]


def _chosen(grid: Grid, head: Rows, answer: str) -> Header:
    if answer in (NONE, "0"):
        return Header(_first_data_row(grid, head, numbered_names=False) if _has_numbers(head) else 0)
    line = int(answer) if answer.isdecimal() and len(answer) < 10 else -1
    after = int(np.searchsorted(grid.lines, line, side="right"))
    if after >= len(head) or not (line in grid.comments or line in grid.lines[:after]):
        raise Refusal(
            f"The header must be none, or a filled line among the first {HEAD} with rows below it, "
            f"not {text.quoted(answer)}.",
            "header",
        )
    names = _trimmed(grid.comments[line] if line in grid.comments else head[after - 1])
    start = after
    if _has_numbers(head[after:]):  # a row of units may follow
        start += next(i for i, row in enumerate(head[after:]) if _has_numbers([row]))
    return _fitted(grid, Header(start, names, (line,)), usual_width(head[start:]))


def _found(grid: Grid, head: Rows) -> Header:
    has_numbers = _has_numbers(head[1:] or head)
    start = _first_data_row(grid, head, numbered_names=True) if has_numbers else _first_row_of_words(grid, head)
    width, aligned = usual_width(head[start:]), grid.form == "blanks"
    above = {int(grid.lines[i]): _trimmed(head[i]) for i in range(start) if not _gives_counts(grid, head, i)}
    rows = {line: _without_caption(row, width) for line, row in above.items() if re.search(r"\w", "".join(row))}
    if aligned:  # any sentence splits at its blanks, so only the lines right above the data can be names
        nearest = max(rows, default=0)
        fitting = {line for line, row in rows.items() if len(row) == width}
        rows = {
            line: row for line, row in rows.items() if line == nearest or {line, line + 1} <= fitting & {line, nearest}
        }
    rows = {line: row for line, row in rows.items() if sum(map(bool, row)) > 1 or len(row) > 1}
    if fitting := {line for line, row in rows.items() if len(row) == width or (len(row) > width and not aligned)}:
        line = max(fitting, key=lambda line: (min(_count_names(_without_units(rows[line])), width), line))
        if _count_names(rows[line]) > 1 or width <= 2:
            stacked = [other for other in sorted(rows, reverse=True) if other > line or other == line - 1 in fitting]
            return Header(start, _told_apart(rows[line], [rows[other] for other in stacked]), (line,))
    if rows and max(rows) == max(above) and _count_names(names := rows[max(rows)]) > 1:
        header = _fitted(grid, Header(start, names, (max(rows),)), width, refuse=not aligned)
        if len(header.names) == width:
            return header
    line = max((line for line in grid.comments if line < grid.lines[start]), default=0)
    comment = _without_caption(_trimmed(grid.comments.get(line, ())), width)
    if len(comment) == width and not any(map(numbers.looks_like_number, comment)):
        return Header(start, comment, (line,))
    return Header(start)


def _fitted(grid: Grid, header: Header, width: int, refuse: bool = True) -> Header:
    """A header that may have a name too few, as R's does, which leaves the column of row names unnamed."""
    names = _without_caption(list(header.names), width)
    if len(names) == width - 1:
        first = grid.cells[header.start :, 0].tolist()
        if len(set(first)) == len(first) and not any(re.fullmatch(r"[-+−]?\d*[.,]\d+\S*", c) for c in first[:HEAD]):
            return header._replace(names=["", *names], declared={0: Declared(LEFT_OUT)})
        words_first = not _has_numbers([first[:HEAD]])
        if words_first and _has_numbers([grid.cells[header.start : HEAD, width - 1].tolist()]):
            return header._replace(names=["", *names])  # the measurements are named, and the classes are not
        return header._replace(names=[*names, ""])
    if len(names) < width and refuse:
        raise Refusal(
            f"The header on line {header.lines[0]} has {len(names)} names, but the rows have {width} cells.", "header"
        )
    return header._replace(names=names)


def _without_caption(row: list[str], width: int) -> list[str]:
    """`Data:  y  x` names two columns."""
    return row[1:] if len(row) == width + 1 and row[0].endswith(":") else row


def _without_units(row: list[str]) -> list[str]:
    return [cell for cell in row if not _UNIT.fullmatch(cell)]


def _count_names(row: list[str]) -> int:
    """Different cells that are not units in brackets."""
    return len({cell for cell in row if re.search(r"\w", cell) and cell[0] not in "(["})


def _told_apart(names: list[str], others: Rows) -> list[str]:
    """Columns that share a name take on what another header row says about them."""
    for row in others:
        extras = [*row, *[""] * len(names)]
        kinds = Counter(name for name, _ in set(zip(names, extras, strict=False)))
        names = [f"{name} {x}".strip() if kinds[name] > 1 else name for name, x in zip(names, extras, strict=False)]
    return names


def _has_numbers(rows: Rows) -> bool:
    return any(numbers.looks_like_number(cell) for row in rows for cell in row)


def _first_data_row(grid: Grid, head: Rows, numbered_names: bool) -> int:
    is_number = np.array([[numbers.looks_like_number(cell) for cell in row] for row in head], dtype=bool)
    is_word = ~is_number
    is_word[is_word] = [not numbers.is_missing(head[row][place]) for row, place in np.argwhere(is_word).tolist()]
    # The longest stretch of equally wide rows with numbers shows what data looks like, however much prose is above it.
    shapes = np.where(is_number.any(axis=1), grid.widths[: len(head)], 0)
    stretches = [list(rows) for shape, rows in groupby(range(len(head)), shapes.__getitem__) if shape]
    body = max(reversed(stretches), key=len)
    numeric = is_number[body].sum(axis=0) > is_word[body].sum(axis=0)
    if not numeric.any():
        return _first_row_of_words(grid, head)
    for place in np.flatnonzero(numeric & is_word[body].any(axis=0)):  # a category among numbers, such as "5 or more"
        seen = Counter(head[i][place] for i in body)
        is_word[:, place] &= [seen[row[place]] < 3 for row in head]
    found, words = is_number[:, numeric].sum(axis=1), is_word[:, numeric].sum(axis=1)
    typical = (found - words >= np.median((found - words)[body])) & (shapes > 0)
    start = int(np.argmax(typical & (shapes == shapes[body[0]]) if grid.form == "blanks" else typical))
    while start and found[start - 1] >= words[start - 1] and (found[start - 1] or not is_word[start - 1].any()):
        if not re.search(r"\w", "".join(head[start - 1])) and any(len(cell) > 2 for cell in head[start - 1]):
            break  # a ruled line
        start -= 1  # a row with a typo or a gap is still data, to be named later
    start += _gives_counts(grid, head, start)
    return start + (numbered_names and _is_numbered_header(head[start], head[start + 1 :]))


def _first_row_of_words(grid: Grid, head: Rows) -> int:
    """In a table of categories, the header is the row whose words do not come again."""
    width = usual_width(head)
    first = next(i for i, row in enumerate(head) if filled_width(row) >= width)
    columns = [Counter(map(str.strip, column)) for column in grid.cells[first:, :width].T.tolist()]
    repeating = [place for place, seen in enumerate(columns) if len(seen) - 1 <= (seen.total() - 1) / 2]
    if len(repeating) < 2 or len(head) - first < 4:
        raise Refusal(NO_TABLE)
    return first + (sum(columns[place][head[first][place]] == 1 for place in repeating) > len(repeating) / 2)


def _gives_counts(grid: Grid, head: Rows, row: int) -> bool:
    """A first line such as `150,4,setosa,…`, which gives the numbers of rows and of inputs."""
    cells, below = _trimmed(head[row]), head[row + 1 :]
    if row or not below or cells[:1] != [str(len(grid.lines) - 1)]:
        return False
    width = usual_width(below)
    is_unlike_data = len(cells) != width or sum(map(numbers.looks_like_number, cells)) < sum(
        map(numbers.looks_like_number, below[0])
    )
    return is_unlike_data and cells[1:2] in ([], [str(width - 1)], [str(width)])


def _is_numbered_header(row: list[str], below: Rows) -> bool:
    """Columns that are named by hours or years in even steps, or 0, 1, 2, … as pandas names them."""
    numbered = [place for place, cell in enumerate(row) if numbers.looks_like_number(cell)]
    if len(below) < 3 or not _steps_evenly([row[place] for place in numbered]):
        return False
    if any(_steps_evenly([other[place] for place in numbered]) for other in below) and len(numbered) > 3:
        return False
    words = [(row[place], [other[place] for other in below]) for place in range(len(row)) if place not in numbered]
    if any(word and word in column for word, column in words):
        return False
    over_decimals = any(all(re.search("[.,]", other[place]) for other in below) for place in numbered[1:])
    over_categories = any(word and len(set(column)) <= len(column) / 2 for word, column in words)
    from_zero = row[numbered[0]] == "0" and row[numbered[1]] == "1"
    if len(numbered) == 2:
        return from_zero and over_decimals
    are_years = bool(words) and all(re.fullmatch(r"(19|20)\d\d", row[place]) for place in numbered)
    return len(numbered) > 4 or are_years or over_categories or (over_decimals and (from_zero or len(numbered) > 3))


def _steps_evenly(cells: list[str]) -> bool:
    if len(cells) < 2 or not all(re.fullmatch(r"[0-9]{1,9}", cell) for cell in cells):
        return False
    steps = np.diff([int(cell) for cell in cells])
    return bool(steps[0] > 0 and (steps == steps[0]).all())
