"""Scores that are constant on rectangles, as those of stumps and trees are, can be drawn and integrated exactly."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask

_MOST_CELLS = 250_000


class Boxes(NamedTuple):
    """The score at x is the sum of the values of the boxes that hold x, over `divisor`.

    A box holds low < x ≤ high. With only one input, it has no end along the second.
    """

    low: Floats  # (K, 2)
    high: Floats
    values: Floats  # (K,)
    divisor: float = 1.0  # applied last, so that votes which cancel give exactly 0
    overlap: bool = False

    def cuts(self, i: int, low: float, high: float) -> Floats:
        """From `low` to `high`, the places along input i between which the score does not change."""
        sides = np.concatenate([self.low[:, i], self.high[:, i]])
        return np.concatenate([[low], np.unique(sides[(low < sides) & (sides < high)]), [high]])

    def on_grid(self, x1: Floats, x2: Floats) -> Floats:
        """At every crossing of two rising inputs, a row for each x₂.

        Each box adds its value at its four corners, with alternating signs, and running sums fill it in.
        """
        (columns, widths), (rows, heights) = self._strips(0, x1), self._strips(1, x2)
        shape = len(heights) + 1, len(widths) + 1
        corners = rows[:, None] * shape[1] + columns
        amounts = np.array([[1.0, -1], [-1, 1]])[..., None] * self.values
        table = np.bincount(corners.ravel(), amounts.ravel(), shape[0] * shape[1]).reshape(shape)
        scores = table[:-1, :-1].cumsum(axis=0).cumsum(axis=1) / self.divisor
        return scores if scores.shape == (len(x2), len(x1)) else scores.repeat(widths, axis=1).repeat(heights, axis=0)

    def on_cells(self, cuts_1: Floats, cuts_2: Floats) -> Floats:
        """In each cell between these cuts, which holds its upper edges."""
        return self.on_grid(cuts_1[1:], cuts_2[1:])

    def signs(self) -> "Boxes | None":
        """Boxes of the sign of this score, unless that takes too many."""
        if not self.overlap:
            return self._replace(values=np.sign(self.values), divisor=1.0)
        across, up = (self.cuts(i, -np.inf, np.inf) for i in range(2))
        if len(across) * len(up) > _MOST_CELLS:
            return None
        scores = self.on_cells(across, up)
        row, start, end = np.hstack([plus := runs(scores > 0), runs(scores < 0)])
        values = np.where(np.arange(len(row)) < plus.shape[1], 1.0, -1.0)
        return Boxes(np.c_[across[start], up[row]], np.c_[across[end], up[row + 1]], values)

    def _strips(self, i: int, x_i: Floats) -> tuple[Ints, Ints]:
        """The places that no side parts form a strip. Where each box begins and ends (2, K), and each strip's size."""
        ends = x_i.searchsorted([self.low[:, i], self.high[:, i]], side="right")
        used = np.zeros(len(x_i) + 1, dtype=bool)
        used[ends] = used[[0, -1]] = True
        return (used.cumsum() - 1)[ends], np.diff(np.flatnonzero(used))


def stacked(parts: Sequence[Boxes]) -> Boxes:
    """The sum of these scores."""
    low, high = np.concatenate([part.low for part in parts]), np.concatenate([part.high for part in parts])
    return Boxes(low, high, np.concatenate([part.values / part.divisor for part in parts]), overlap=True)


def runs(cells: Mask) -> Ints:
    """The row, the start and the end of each unbroken run of true cells: (3, runs)."""
    padded = np.zeros((len(cells), cells.shape[1] + 2), dtype=bool)
    padded[:, 1:-1] = cells
    rows, columns = np.divmod(np.flatnonzero(padded[:, 1:] != padded[:, :-1]), cells.shape[1] + 1)
    return np.array([rows[::2], columns[::2], columns[1::2]])


def borders(across: Floats, up: Floats, kinds: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The straight lines between cells of different kinds, each from (x₀, y₀) to (x₁, y₁)."""
    row, left, right = runs(kinds[1:] != kinds[:-1])
    column, bottom, top = runs((kinds[:, 1:] != kinds[:, :-1]).T)
    x, y = across[column + 1], up[row + 1]
    return np.r_[across[left], x], np.r_[y, up[bottom]], np.r_[across[right], x], np.r_[y, up[top]]
