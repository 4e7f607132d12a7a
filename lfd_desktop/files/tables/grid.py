"""What every format is read into: rows of cells, with whatever the file declares about its columns."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.model.explain import text
from lfd_desktop.model.settings import limits
from lfd_desktop.model.settings.limits import Refusal

Cells = NDArray[np.object_]
HEAD = 120  # rows that decide the layout
WIDEST = 1_000  # columns, among which the inputs can still be chosen
LABEL, INPUT, CATEGORICAL, SPLIT, LEFT_OUT = "label", "input", "categorical", "split", "left out"


class Declared(NamedTuple):
    """What a file says about one of its columns."""

    role: str = ""  # LABEL, INPUT or LEFT_OUT
    categories: bool | None = None  # whether its values are names, even if they are written as numbers


class Spellings(NamedTuple):
    """The different cells of a column in the order of their first rows, and each row's place among them."""

    cells: list[str]
    of_row: Ints

    @classmethod
    def of(cls, cells: list[str]) -> "Spellings":
        place = numbering()
        of_row = np.fromiter(map(place.__getitem__, cells), np.int64, len(cells))
        return cls(list(place), of_row)

    def after(self, first_cells: list[str]) -> "Spellings":
        cells, of_row = Spellings.of(first_cells + self.cells)
        return Spellings(cells, np.r_[of_row[: len(first_cells)], of_row[len(first_cells) :][self.of_row]])

    def column(self) -> Cells:
        return np.array(self.cells, dtype=object)[self.of_row]


def numbering() -> dict[str, int]:
    """Gives each cell that it has not seen the next number."""
    return defaultdict(count().__next__)


class Grid(NamedTuple):
    cells: Cells  # (rows, columns), padded with ""
    widths: Ints  # of each of those rows as written
    lines: Ints  # where each row is in the file, from 1, counting the rows of `rest` too
    form: str  # "commas", "LIBSVM", "sheet “Data”"
    rest: Sequence[Floats | Spellings] = ()  # further rows that a library has read, column by column
    names: Sequence[str] | None = None  # where the format has its own place for names, and so no header row
    declared: Mapping[int, Declared] = MappingProxyType({})
    comments: Mapping[int, Sequence[str]] = MappingProxyType({})  # by line, as cells: one of them may be the header
    sheets: tuple[str, ...] = ()
    sheet: str = ""
    notes: tuple[str, ...] = ()  # sentences about how it was read
    first_index: int | None = None  # of a LIBSVM file: 0 or 1
    row_noun: str = "line"
    is_ordered: bool = True  # whether a column's place means anything, as that of a variable in a file does not
    run_on: Sequence[int] = ()  # the lines that continue a quoted cell


class WhichSheet(Refusal):
    def __init__(self, sheets: tuple[str, ...], sentence: str) -> None:
        super().__init__(f"{sentence} Choose one of {text.listed([text.quoted(name) for name in sheets])}.", "sheet")
        self.sheets = sheets


def find_sheet(sheets: tuple[str, ...], key: str, noun: str) -> str:
    """By name, or else by number from 1."""
    named = [name for name in sheets if name.strip().casefold() == key.strip().casefold()]
    for name in named or [name for number, name in enumerate(sheets, 1) if str(number) == key.strip()]:
        return name
    raise WhichSheet(sheets, f"It has no {noun} {text.quoted(key)}.")


def check_rows(rows: int) -> None:
    if not rows:
        raise Refusal("It has no rows.")
    if rows > limits.ROWS + HEAD:  # the exact count is checked once the header is known
        limits.within(rows, limits.ROWS, "rows")


def check_width(columns: int) -> None:
    if columns > WIDEST:
        limits.within(columns - 1, limits.INPUTS, "inputs")


def check_unpacked(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise Refusal(
            f"It unpacks to more than the limit of {limits.FILE_BYTES // 10**6} MB. "
            "Save only the rows and columns that you need, as CSV."
        )


def padded(cells: list[str], widths: Ints) -> Cells:
    check_width(int(widths.max()))
    flat = np.fromiter(cells, dtype=object, count=len(cells))
    if widths.min() == widths.max():
        return flat.reshape(len(widths), int(widths[0]))
    limits.within(len(widths) * int(widths.max()), limits.ENTRIES, "cells")
    table = np.full((len(widths), widths.max()), "", dtype=object)
    table[np.arange(widths.max()) < widths[:, None]] = flat
    return table


def grid_of_columns(
    columns: Sequence[NDArray[Any]], names: Sequence[str], lines: Ints, form: str, declared: Mapping[int, Declared]
) -> Grid:
    """For a format that has no header row to look for."""
    no_rows = np.empty((0, len(columns)), dtype=object)
    rest = [Spellings.of(column.tolist()) if column.dtype == object else column for column in columns]
    return Grid(no_rows, np.empty(0, dtype=np.int64), lines, form, rest, names, declared)


def label_last(inputs: int) -> dict[int, Declared]:
    return dict.fromkeys(range(inputs), Declared(INPUT)) | {inputs: Declared(LABEL)}
