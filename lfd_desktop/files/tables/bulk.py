"""The many rows after a long file's head, through numpy's reader, which is several times quicker than `csv`."""

import math
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lfd_desktop.core.arrays import Floats
from lfd_desktop.files.tables import numbers
from lfd_desktop.files.tables.grid import WIDEST, Spellings, numbering
from lfd_desktop.model.settings import limits

_PLAIN_NUMBER = re.compile(r"\s*[-+]?[0-9]*[.,]?[0-9]+\.?([eE][-+]?[0-9]+)?\s*")
_SAMPLE = 20  # rows at the end of the head, which show what each column holds
_BLOCK = 100_000  # characters; a missing value slows only its own block


def read(head: list[list[str]], rest: str, separator: str, decimal: str) -> list[Floats | Spellings]:
    """A column each of numbers or of text, with a row for every line. Nothing if `rest` is not as regular as that."""
    sample, width = head[-_SAMPLE:], max(map(len, head))
    if width > WIDEST or {len(row) for row in sample} != {width}:
        return []
    plain = [all(map(_PLAIN_NUMBER.fullmatch, column)) for column in zip(*sample, strict=True)]
    if not any(plain) or (separator != " " and '"' in rest and ' "' in rest):  # numpy keeps quotes after a space
        return []
    written = [cell for row in sample for cell in row if _PLAIN_NUMBER.fullmatch(cell)]
    decimal_commas = decimal == "comma" or any("," in c and numbers.looks_like_number(c) for row in head for c in row)
    if decimal_commas:
        if "." in rest or separator == "," or (decimal or numbers.decimal_mark(written)) not in ("comma", ","):
            return []
        rest = rest.replace(",", ".")
    texts = {place: numbering() for place in range(width) if not plain[place]}
    blocks, rows = [], 0
    try:
        for lines in _blocks_of_lines(rest):
            blocks.append(_block(lines, width, texts, separator))
            if (rows := rows + len(lines)) > limits.ROWS:
                return []  # to be counted and refused
    except ValueError:
        return []
    if not blocks:
        return []
    if any(cell.lstrip().startswith(("#", "%", "//", "```")) for cell in texts.get(0, ())):
        return []  # a comment, perhaps
    columns: list[Any] = [np.concatenate(parts) for parts in zip(*blocks, strict=True)]
    for place, cells in texts.items():
        columns[place] = Spellings(
            [cell.replace(".", ",") if decimal_commas else cell for cell in cells], columns[place]
        )
    return columns


def _blocks_of_lines(content: str) -> Iterator[list[str]]:
    """Without the empty lines at the very end."""
    last_lines = content[-1_000:]
    start, stop = 0, len(content) - len(last_lines) + len(last_lines.rstrip("\n"))
    while start < stop:
        end = content.find("\n", start + _BLOCK, stop)
        end = stop if end < 0 else end
        yield content[start:end].split("\n")
        start = end + 1


def _block(lines: list[str], width: int, texts: dict[int, dict[str, int]], separator: str) -> list[NDArray[Any]]:
    """A cell of text is read as its number in `texts`."""

    def load(kind_of_numbers: type) -> list[NDArray[Any]]:
        table = np.loadtxt(
            lines,
            np.dtype([(str(place), np.int64 if place in texts else kind_of_numbers) for place in range(width)]),
            comments=None,
            delimiter=separator.strip(" ") or None,
            converters={place: cells.__getitem__ for place, cells in texts.items()},
            quotechar='"',
            ndmin=1,
        )
        return [table[str(place)] for place in range(width)]

    if not lines[0].strip():
        raise ValueError("An empty line")
    try:
        columns = load(float)
    except ValueError:
        if not all(line.strip(' \t,;"') for line in lines):
            raise ValueError("An empty row") from None
        columns = [cells if place in texts else _with_gaps(cells) for place, cells in enumerate(load(object))]
    if len(columns[0]) != len(lines):
        raise ValueError("An empty line, or a quoted cell that runs over several")
    return columns


def _with_gaps(cells: NDArray[Any]) -> NDArray[Any]:
    written = cells.tolist()
    if "_" in "".join(written):  # Python would read 1_0 as 10
        raise ValueError("Not a number")
    return np.array(
        [float(cell) if cell[-1:].isdigit() or not numbers.is_missing(cell) else math.nan for cell in written]
    )
