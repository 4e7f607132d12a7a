"""From a grid of cells to named columns: where the data starts, what the header is, and what is a number."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.files import numbers
from lfd_desktop.files.grid import HEAD, Cells, Grid
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

LABEL_NAMES = ("label", "labels", "class", "target", "species", "outcome", "category", "y")
_ORANGE_TYPES = {"c", "continuous", "d", "discrete", "s", "string", "text", "t", "time", ""}
_ORANGE_ROLES = {"class", "c", "meta", "m", "ignore", "i", "weight", "w", ""}
_WITH_UNIT = re.compile(r"[-+]?\d+[.,]\d+\s*[^\W\d]+")


@dataclass(frozen=True)
class Column:
    place: int  # in the file, from 0
    name: str  # "" without a header
    cells: Cells
    values: Floats  # NaN where the cell is missing or text
    words: Ints  # the rows that hold text
    role: str = ""  # "class" or "ignore", where the file says

    @property
    def title(self) -> str:
        return text.quoted(self.name) if self.name else f"column {self.place + 1}"

    @cached_property
    def numeric(self) -> bool:
        """Mostly numbers. A stray word in it is a mistake to point out, not a reason to drop the column."""
        with_units = len(self.words) and all(_WITH_UNIT.fullmatch(cell.strip()) for cell in self.cells[self.words[:9]])
        return bool(with_units or len(self.words) <= np.count_nonzero(~np.isnan(self.values)))

    @cached_property
    def classes(self) -> tuple[list[str], Ints]:
        """The distinct values in order, and each row's place among them (−1 if missing)."""
        if self.numeric:
            present = np.isfinite(self.values)
            distinct = np.unique(self.values[present])
            codes = np.where(present, np.searchsorted(distinct, self.values), -1)
            return [repr(value + 0.0).removesuffix(".0") for value in distinct[: limits.ROWS // 100].tolist()], codes
        cells = self.cells.tolist()
        keys = {cell: class_key(cell) for cell in dict.fromkeys(cells)}
        spelling = {key: " ".join(cell.split()) for cell, key in reversed(keys.items()) if key not in numbers.NO_LABEL}
        place = {key: i for i, key in enumerate(sorted(spelling, key=lambda key: (key == "+", key)))}
        code = {cell: place.get(key, -1) for cell, key in keys.items()}
        return [spelling[key] for key in place], np.fromiter(map(code.__getitem__, cells), np.int64, len(cells))

    @cached_property
    def distinct(self) -> int:
        return len(np.unique(self.values[np.isfinite(self.values)]) if self.numeric else self.classes[0])


def class_key(label: str) -> str:
    """Labels match whatever their case and outer spaces, and numbers match as numbers."""
    value = numbers.parse(label, ".") if numbers.looks_like_number(label) else None
    return " ".join(numbers.tidy(label).casefold().split()) if value is None else repr(value + 0.0)


class Table(NamedTuple):
    columns: list[Column]
    lines: Ints
    form: str
    sheets: tuple[str, ...]


def table_of(grid: Grid, decimal: str = "") -> Table:
    head = [[cell.strip() for cell in row] for row in grid.cells[:HEAD].tolist()]
    start = _first_data_row(head)
    width = Counter(map(_filled_width, head[start:])).most_common(1)[0][0]
    names, roles = _header(grid, head[:start], width)
    cells, widths, lines = grid.cells[start:], grid.widths[start:], grid.lines[start:]
    if start and any(names):  # files that were joined end to end repeat their header
        again = np.flatnonzero(cells[:, width - 1] == grid.cells[start - 1, width - 1])
        again = again[(cells[again] == grid.cells[start - 1]).all(axis=1)]
        if len(again):
            cells, widths, lines = np.delete(cells, again, axis=0), np.delete(widths, again), np.delete(lines, again)
    limits.within(len(lines), limits.ROWS, "rows")
    widest = max(width, len(names))
    beyond = np.vectorize(str.strip, otypes=[object])(cells[:, widest:]) != ""
    if len(ragged := lines[(widths < width) | beyond.any(axis=1)]):
        raise Refusal(f"Most rows have {width} cells, but not {on_lines(ragged)}.")
    mark = {"comma": ",", "point": "."}.get(decimal) or numbers.decimal_mark(c for row in head[start:] for c in row)
    columns = []
    for place in range(min(widest, cells.shape[1])):
        values, words = _values(cells[:, place], lines, mark, stated=bool(decimal))
        name = re.sub(r"^'(?='*[-=+@])", "", " ".join(names[place].split())) if place < len(names) else ""
        filled = len(words) or not np.isnan(values).all() or any(cell.strip() for cell in cells[:, place])
        if filled or name.casefold() in LABEL_NAMES:  # an empty label must be refused, not replaced by an input
            columns.append(Column(place, name, cells[:, place], values, words, roles.get(place, "")))
    form = grid.form + (" with decimal commas" if mark == "," else "")
    return Table(columns, lines, form, grid.sheets)


def on_lines(lines: Ints) -> str:
    shown = ", ".join(map(str, lines[:10]))
    return f"line{'s' * (len(lines) > 1)} {shown}{f' and {len(lines) - 10:,} more' * (len(lines) > 10)}"


def _filled_width(row: list[str]) -> int:
    return max((i + 1 for i, cell in enumerate(row) if cell), default=0)


def _first_data_row(head: list[list[str]]) -> int:
    is_number = np.array([[numbers.looks_like_number(cell) for cell in row] for row in head], dtype=bool)
    missing = np.array([[numbers.tidy(cell) in numbers.NO_NUMBER for cell in row] for row in head], dtype=bool)
    is_word = ~(is_number | missing)
    counted = is_number.any(axis=1)
    numeric = is_number[counted].sum(axis=0) > is_word[counted].sum(axis=0)
    found, words = is_number[:, numeric].sum(axis=1), is_word[:, numeric].sum(axis=1)
    if not numeric.any():
        raise Refusal("It holds no table of numbers.")
    start = int(np.argmax(found - words >= np.median((found - words)[found > 0])))
    while start and found[start - 1] >= words[start - 1] and (found[start - 1] or not is_word[start - 1].any()):
        start -= 1  # a row with a typo or a gap is still data, to be named later
    return start + _is_numbered_header(head[start], head[start + 1 :])


def _is_numbered_header(row: list[str], below: list[list[str]]) -> bool:
    """pandas calls unnamed columns 0, 1, 2, …"""
    filled = [(i, cell) for i, cell in enumerate(row) if numbers.looks_like_number(cell)]
    counts_up = len(filled) > 1 and [cell for _, cell in filled] == [str(i) for i in range(len(filled))]
    return counts_up and len(below) > 2 and any(all(re.search("[.,]", r[i]) for r in below) for i, _ in filled[1:])


def _header(grid: Grid, above: list[list[str]], width: int) -> tuple[list[str], dict[int, str]]:
    """The columns' names, and the roles that an Orange file gives them."""
    if grid.form == "tabs" and len(above) in (2, 3):
        types, flags = above[1], above[2] if len(above) == 3 else []
        flags = [flag.lower().partition(" ")[0] for flag in flags]
        if set(flags) <= _ORANGE_ROLES and (set(types) <= _ORANGE_TYPES or "class" in flags):
            roles = {i: "class" if flag in ("class", "c") else "ignore" for i, flag in enumerate(flags) if flag}
            return above[0][: _filled_width(above[0])], roles
    rows = [row[: _filled_width(row)] for row in above if sum(bool(re.search(r"\w", cell)) for cell in row) > 1]
    fitting = [row for row in rows if len(row) >= width and (grid.form != "blanks" or len(row) == width)]
    if fitting:  # a row of units may follow the names
        return next((row for row in reversed(fitting) if _are_names(row)), fitting[0]), {}
    first_column = grid.cells[len(above) :, 0]
    if rows and len(rows[-1]) == width - 1 and len(set(first_column)) == len(first_column):
        if not any(re.fullmatch(r"[-+−]?\d*[.,]\d+\S*", cell) for cell in first_column[:HEAD]):
            return ["", *rows[-1]], {0: "ignore"}  # R leaves its row names' column unnamed
        return [*rows[-1], ""], {}
    if rows and grid.form != "blanks" and rows[-1] == above[-1][: len(rows[-1])]:
        line = grid.lines[len(above) - 1]
        raise Refusal(f"The header on line {line} has {len(rows[-1])} names, but the rows have {width} cells.")
    comment = [cell.strip() for cell in grid.comment]
    return (comment if len(comment) == width and not any(map(numbers.looks_like_number, comment)) else []), {}


def _are_names(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    return len(set(filled)) == len(filled) and not any(cell[0] in "([" for cell in filled)


def _values(cells: Cells, lines: Ints, mark: str | None, stated: bool) -> tuple[Floats, Ints]:
    """Plain numbers go through numpy in blocks. Only a block with something else in it is read cell by cell."""
    values, words, parsed = np.empty(len(cells)), np.zeros(len(cells), dtype=bool), dict[str, float | None]()
    for start in range(0, len(cells), 256):
        block = cells[start : start + 256].tolist()
        joined = "\n".join(block)
        try:
            if "_" in joined or (mark == "," and "." in joined):
                raise ValueError
            plain = joined.replace(",", ".").split("\n") if mark == "," else block
            values[start : start + len(block)] = np.fromiter(map(float, plain), float, len(plain))
        except ValueError:
            found = [parsed[c] if c in parsed else _parse(c, parsed, cells, lines, mark, stated) for c in block]
            values[start : start + len(block)] = np.array(found, dtype=float)
            words[start : start + len(block)] = [value is None for value in found]
    return values, np.flatnonzero(words)


def _parse(
    cell: str, parsed: dict[str, float | None], cells: Cells, lines: Ints, mark: str | None, stated: bool
) -> float | None:
    if mark != "," and "_" not in cell and cell[-1:].isdigit():
        try:
            return float(cell)
        except ValueError:
            pass
    try:
        parsed[cell] = numbers.parse(cell, mark, stated)
    except Refusal as refusal:
        raise Refusal(f"Line {lines[np.argmax(cells == cell)]}: {refusal}", refusal.path) from None
    return parsed[cell]
