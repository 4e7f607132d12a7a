"""From a grid of cells to named columns of numbers and text."""

import re
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.files.tables import numbers
from lfd_desktop.files.tables.answers import Reading
from lfd_desktop.files.tables.column import Column, name_key, spelled, tidy_name
from lfd_desktop.files.tables.grid import Cells, Declared, Grid, Spellings
from lfd_desktop.files.tables.header import Header, head_of, header_of, usual_width
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

_TOTALS = re.compile(r"(?i)\s*((grand )?totals?|sum|mean|average):?\s*")


class Table(NamedTuple):
    columns: list[Column]
    lines: Ints  # of the rows of data
    form: str
    grid: Grid
    header: Header
    skipped: list[int]  # the lines of titles, comments and repeated headers
    totals: int = 0  # the line of a closing row of totals

    @property
    def has_names(self) -> bool:
        return any(column.name for column in self.columns)

    def find(self, key: str, path: str) -> Column:
        """By name, or else by number from 1. `#3` is the third column even if another is called 3."""
        named = [column for column in self.columns if column.name and name_key(column.name) == name_key(key)]
        numbered = [column for column in self.columns if str(column.place + 1) == key.strip().removeprefix("#")]
        exact = [column for column in named if column.name == tidy_name(key)]
        found = (numbered if key.startswith("#") else []) or exact or named or numbered
        if len(found) > 1:
            raise Refusal(f"{len(found)} columns are called {text.quoted(key)}. Give its number.", path)
        if not found:
            titles = text.listed([column.title for column in self.columns], 30)
            raise Refusal(f"There is no column {text.quoted(key)}. It has {titles}.", path)
        return found[0]

    def find_all(self, listing: str, path: str) -> list[Column]:
        return [self.find(key, path) for key in listing.split(",") if key.strip()]


def table_of(grid: Grid, reading: Reading) -> Table:
    grid, totals = _without_totals(grid)
    header = header_of(grid, reading.header)
    head = head_of(grid)[header.start :]
    is_data = np.arange(len(grid.lines)) >= header.start
    is_data[_repeats_of_header(grid, header)] = False
    written = is_data[: len(grid.cells)]
    cells, lines = grid.cells if written.all() else grid.cells[written], grid.lines[is_data]
    if not len(lines):
        raise Refusal("It has no rows below its header.", "header")
    limits.within(len(lines), limits.ROWS, "rows")
    width = usual_width(head) if grid.names is None else cells.shape[1]
    widest = max(width, len(header.names))
    _refuse_ragged(grid, cells, grid.widths[written], lines, width, widest)
    stated = {"comma": ",", "point": "."}.get(reading.decimal)
    mark = stated or numbers.decimal_mark(cell for row in head for cell in row)
    names, columns = [*header.names, *[""] * widest], []
    for place in range(min(widest, cells.shape[1])):
        name = re.sub(r"^'(?='*[-=+@])", "", tidy_name(names[place]))
        declared = header.declared.get(place) or grid.declared.get(place, Declared())
        rest = grid.rest[place] if grid.rest else np.empty(0)
        own, values, words, spellings = _read(cells[:, place], rest, lines, mark, bool(stated))
        column = Column(place, name, own, values, words, declared, spellings)
        if (
            name
            or declared.role
            or grid.names is not None
            or column.filled
            or any(cell.strip() for cell in column.cells)
        ):
            columns.append(column)
    skipped = sorted({*grid.lines[~is_data].tolist(), *grid.comments} - set(header.lines))
    form = grid.form + (" with decimal commas" if mark == "," else "")
    return Table(columns, lines, form, grid, header, skipped, totals)


def _without_totals(grid: Grid) -> tuple[Grid, int]:
    """A last row is no point if it starts with a word such as Total, which no row above it does."""
    if grid.names is not None or len(grid.lines) < 3:
        return grid, 0
    first = grid.rest[0] if grid.rest else None
    if first is None:
        word = grid.cells[-1, 0]
        if not _TOTALS.fullmatch(word) or word in grid.cells[:-1, 0]:
            return grid, 0
        shorter = grid._replace(cells=grid.cells[:-1], widths=grid.widths[:-1])
    elif isinstance(first, Spellings) and _TOTALS.fullmatch(word := first.cells[first.of_row[-1]]):
        if word in grid.cells[:, 0] or first.of_row[-1] in first.of_row[:-1]:
            return grid, 0
        rest = [Spellings.of(c.column()[:-1].tolist()) if isinstance(c, Spellings) else c[:-1] for c in grid.rest]
        shorter = grid._replace(rest=rest)
    else:
        return grid, 0
    return shorter._replace(lines=grid.lines[:-1]), int(grid.lines[-1])


def on_lines(lines: Ints | list[int], noun: str = "line") -> str:
    """Such as "lines 3, 8–20 and 5 more"."""
    runs = np.split(np.asarray(lines), np.flatnonzero(np.diff(lines) != 1)[:10] + 1)
    shown = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 10 else ", ".join(map(str, run)) for run in runs[:10])
    return f"{noun}{'s' * (len(lines) > 1)} {shown}" + (f" and {len(runs[10]):,} more" if len(runs) > 10 else "")


def _repeats_of_header(grid: Grid, header: Header) -> Ints:
    """Files that were joined end to end repeat their header."""
    for row in np.flatnonzero(grid.lines[: header.start] == (header.lines or (0,))[0]):
        again = np.flatnonzero(grid.cells[:, 0] == grid.cells[row, 0])
        if not all(numbers.looks_like_number(cell) or not cell for cell in grid.cells[row]):
            return again[(grid.cells[again] == grid.cells[row]).all(axis=1)]
    return np.empty(0, dtype=np.int64)


def _refuse_ragged(grid: Grid, cells: Cells, widths: Ints, lines: Ints, width: int, widest: int) -> None:
    strip = np.vectorize(lambda cell: str(cell).strip(), otypes=[object])
    ragged = np.zeros(len(lines), dtype=bool)
    ragged[: len(cells)] = (widths < width) | (strip(cells[:, widest:]) != "").any(axis=1)
    for rest in grid.rest[widest:]:
        ragged[len(cells) :] |= strip(rest.column() if isinstance(rest, Spellings) else rest) != ""
    if ragged.any():
        raise Refusal(f"Most rows have {width} cells, but not {on_lines(lines[ragged])}.")


def _read(
    cells: Cells, rest: Floats | Spellings, lines: Ints, mark: str | None, stated: bool
) -> tuple[Cells, Floats, Ints, Spellings | None]:
    """A column's cells, its values, its rows of text, and its spellings if they have been listed."""
    spellings = None
    if isinstance(rest, Spellings):
        spellings = rest.after(cells.tolist())
        cells, rest = spellings.column(), np.empty(0)
    if not len(rest) and len(set(cells[:256].tolist())) < min(len(cells), 256) / 4:  # each spelling is read once
        spellings = spellings or Spellings.of(cells.tolist())
        found = [_parse(cell, {}, cells, lines, mark, stated) for cell in spellings.cells]
        is_word = np.array([value is None for value in found])[spellings.of_row]
        return cells, np.array(found, dtype=float)[spellings.of_row], np.flatnonzero(is_word), spellings
    values, words = _values(cells, lines, mark, stated)
    if len(words) and len(rest):
        cells = np.concatenate([cells, np.array(list(map(spelled, rest.tolist())), dtype=object)])
    return cells, np.concatenate([values, rest]), words, spellings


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
