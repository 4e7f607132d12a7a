"""The dichotomies of lines that keep every point at least ρ away."""

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.geometry.outlines import half_planes
from lfd_desktop.core.theory.dichotomies import labels_of


class ThickLines:
    """The widest gap between two classes lies along the line through two points, or across it, so only those are tried.

    The points and ρ are whole numbers, so a gap of exactly 2ρ is found to be wide enough.
    """

    def __init__(self, rho: int, points: Ints, edge: int) -> None:
        self._rho, self._edge, labelings = rho, edge, np.arange(1 << len(points))
        along = (points[:, None] - points).reshape(-1, 2)
        sides = np.concatenate([along, along[:, ::-1] * [1, -1], [[1, 0]]])
        sides = sides[sides.any(axis=1)]
        reach, squares = points @ sides.T, (sides**2).sum(axis=1)
        lowest, highest = np.full((1, len(sides)), 2**30), np.full((1, len(sides)), -(2**30))  # of no points
        for row in reach:  # of every subset, in the order of the labelings
            lowest, highest = np.r_[lowest, np.minimum(lowest, row)], np.r_[highest, np.maximum(highest, row)]
        gaps, middles = lowest - highest[::-1], (lowest + highest[::-1]) / 2
        best = (gaps / np.sqrt(squares)).argmax(axis=1)
        gap, length = gaps[labelings, best], np.sqrt(squares[best])
        self.possible: Mask = (gap > 0) & (gap**2 >= 4 * rho**2 * squares[best])
        self._w = np.column_stack([-middles[labelings, best] / edge, sides[best]]) / length[:, None]
        for labeling in (
            labelings[np.ptp(labels_of(labelings, len(points)).astype(int), axis=1) == 0] if len(points) else [0]
        ):
            self.possible[labeling], self._w[labeling] = True, (9 if labeling else -9, 1, 0)  # the line is far away

    def regions(self, labelings: Ints, cells: int, side: int = 0) -> list[Floats]:
        """Up to the middle of the widest line; or with `side` ±1, up to one of its edges."""
        return list(half_planes(self._w[labelings] + [side * self._rho / self._edge, 0, 0]))
