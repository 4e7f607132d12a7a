"""Which of the 2^N labelings of some points a hypothesis set can produce.

The points are whole numbers and so is all the arithmetic that decides, so collinear, concyclic and coincident points
need no tolerance. Labeling number L gives point n the label +1 if bit n of L is set.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lfd_desktop.core.arrays import Floats, Ints, Mask
from lfd_desktop.core.geometry.outlines import NOWHERE, half_planes, positive_regions, ring

Exact = NDArray[np.object_]  # Python's integers, which never overflow
Feature = tuple[tuple[int, int], ...]  # a sum of monomials x₁ᵃ·x₂ᵇ, each as (a, b)
_Row = list[int]  # a hypothesis: its score at each point, then its weights


class Dichotomies(Protocol):
    possible: Mask  # for each labeling

    def regions(self, labelings: Ints, cells: int) -> list[Floats]:
        """For each possible labeling, the outline of a hypothesis that produces it, with x divided by `edge`."""


def labels_of(labelings: Ints, n: int) -> Mask:
    """Where each labeling says +1: (B,) → (B, N)."""
    return labelings[..., None] >> np.arange(n) & 1 == 1


def number_of(labels: Mask) -> Ints:
    return labels @ (1 << np.arange(labels.shape[-1]))


def counts_of_first(possible: Mask) -> list[int]:
    """The number of dichotomies on the first 0, 1, … N points."""
    return [int(possible.reshape(-1, 1 << n).any(axis=0).sum()) for n in range(len(possible).bit_length())]


def conflict(possible: Mask, labeling: int) -> Mask:
    """Points whose labels already make an impossible labeling so, none of which can be left out."""
    n, differences = len(possible).bit_length() - 1, np.flatnonzero(possible) ^ labeling
    kept = len(possible) - 1
    for point in reversed(range(n)):
        if (differences & kept & ~(1 << point)).all():
            kept &= ~(1 << point)
    return labels_of(np.array(kept), n)


class Linear:
    """h(x) = sign(wᵀΦ(x)), for polynomial features of which the first is the constant.

    The w that produce a labeling form a cone. Its edges are hypotheses that pass through as many points as they can,
    and there are few of those. So a labeling is possible exactly when each point is put strictly on its side by
    some edge that puts no point on the wrong side, and then the sum of those edges produces it.
    """

    def __init__(self, features: Sequence[Feature], points: Ints, edge: int) -> None:
        self.features, self.x = features, points / edge
        self.order = max(a + b for feature in features for a, b in feature)
        n = len(points)
        self.z: Exact = self._phi(points.astype(object), edge)
        rows = np.concatenate([self.z.T, np.eye(len(features), dtype=np.int64)], axis=1).tolist()
        edges = np.array(list(_edges(_independent(rows, n), n)), dtype=object).reshape(-1, n + len(features))
        self._edges: Exact = np.concatenate([edges, -edges])
        self._plus, self._minus = number_of(self._edges[:, :n] > 0), number_of(self._edges[:, :n] < 0)
        decided = np.where(self._agreeing(np.arange(1 << n)), (self._plus | self._minus).astype(np.int16), 0)
        self.possible: Mask = np.bitwise_or.reduce(decided, axis=1) == (1 << n) - 1

    def witnesses(self, labelings: Ints) -> Exact:
        """Whole-number weights (B, D) that produce each labeling: with a wide margin, unless rounding spoils that."""
        y = np.where(labels_of(labelings, len(self.z)), 1, -1)
        wide = _widest(self._phi(self.x), y)
        w = (wide / (np.abs(wide).max(axis=1, keepdims=True) + 1e-300) * 2**50).astype(np.int64).astype(object)
        for i in np.flatnonzero(~(y * (w @ self.z.T) > 0).all(axis=1)):
            edges = self._edges[self._agreeing(labelings[i : i + 1])[0]]
            sizes = np.abs(edges[:, : len(self.z)]).max(axis=1)
            w[i] = (sizes.max() // sizes) @ edges[:, len(self.z) :]
        return w

    def regions(self, labelings: Ints, cells: int) -> list[Floats]:
        exact = self.witnesses(labelings)
        size = np.maximum(np.abs(exact).max(axis=1, keepdims=True), 1)
        w = (exact / size).astype(float)
        if self.order == 1:
            return list(half_planes(w))
        # Each point is a crossing of the grid and has its exact score, so no outline can pass it on the wrong side.
        x1, x2 = (np.union1d(np.arange(-cells, cells + 1, 2) / cells, self.x[:, i]) for i in range(2))
        scores = np.moveaxis(self._phi(np.dstack(np.meshgrid(x1, x2))) @ w.T, -1, 0)
        at_points = (exact @ self.z.T / (size * self.z[:, 0])).astype(float)
        scores[:, x2.searchsorted(self.x[:, 1]), x1.searchsorted(self.x[:, 0])] = at_points
        return positive_regions(x1, x2, scores)

    def _phi(self, x: NDArray[Any], edge: int = 1) -> NDArray[Any]:
        """edge^Q · Φ(x / edge), which is whole if x is."""
        x1, x2 = x[..., 0], x[..., 1]
        z = [sum(x1**a * x2**b * edge ** (self.order - a - b) for a, b in feature) for feature in self.features]
        return np.stack(z, axis=-1)

    def _agreeing(self, labelings: Ints) -> Mask:
        """For each labeling, the edges that put no point on the wrong side."""
        labeling, plus, minus = (each.astype(np.int16) for each in (labelings[:, None], self._plus, self._minus))
        return (plus & ~labeling | minus & labeling) == 0


def _through(rows: list[_Row], pivot: _Row, n: int, divisor: int) -> list[_Row]:
    """Mix the pivot into each other row so that it scores 0 at point n. The division is exact (Bareiss)."""
    return [
        [(pivot[n] * a - row[n] * b) // divisor for a, b in zip(row, pivot, strict=True)]
        for row in rows
        if row is not pivot
    ]


def _independent(rows: list[_Row], points: int) -> list[_Row]:
    """Enough of the rows to span all their scores."""
    chosen, waiting, reduced, divisor = [], list(rows), rows, 1
    for n in range(points):
        if (i := next((i for i, row in enumerate(reduced) if row[n]), None)) is not None:
            chosen.append(waiting.pop(i))
            reduced, divisor = _through(reduced, reduced[i], n, divisor), reduced[i][n]
    return chosen


def _edges(rows: list[_Row], points: int, first: int = 0, divisor: int = 1) -> Iterator[_Row]:
    """Each mix of the rows that passes through so many points that only its scale is left free."""
    if len(rows) <= 1:
        yield from rows
        return
    for n in range(first, points - len(rows) + 2):
        if pivot := next((row for row in rows if row[n]), None):
            yield from _edges(_through(rows, pivot, n, divisor), points, n + 1, pivot[n])


def _widest(z: Floats, y: Ints, rounds: int = 12) -> Floats:
    """Nearly the separator of widest margin: least squares on the points that are still within the margin."""
    penalty = np.diag(np.r_[1e-3, np.ones(z.shape[1] - 1)]) * 1e-9
    close, w = np.ones(y.shape, dtype=bool), np.zeros((len(y), z.shape[1]))
    for _ in range(rounds):
        rows = close[:, None, :] * z.T
        w = np.linalg.solve(rows @ z + penalty, rows @ y[..., None])[..., 0]
        before, close = close, y * (w @ z.T) < 1
        if (before == close).all():
            break
    return w


class Enclosing:
    """h(x) = +1 inside a convex region whose sides face in given directions: a ray, an interval, a rectangle…

    The smallest such region around the +1 points is the best chance, so it alone decides. `facing` lists directions,
    as whole vectors; None allows them all, of which only those at right angles to a pair of points can matter.
    """

    _AXES = ((1, 0), (0, 1), (-1, 0), (0, -1))
    _ROUNDING = ((1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (-1, 2), (-1, 1), (-2, 1))
    _ROOM = 0.125  # the most that a region reaches past its points

    def __init__(self, facing: Sequence[tuple[int, int]] | None, points: Ints, edge: int) -> None:
        self.x, n = points / edge, len(points)
        sides = np.array(self._AXES)
        if facing is None:
            sides = np.concatenate([(points[:, None] - points).reshape(-1, 2)[:, ::-1] * [1, -1], self._ROUNDING])
            sides = sides[sides.any(axis=1)]
            sides = np.unique(np.r_[sides, -sides] // np.tile(np.gcd(*sides.T), 2)[:, None], axis=0)
        sides = sides[np.argsort(np.arctan2(sides[:, 1], sides[:, 0]))]
        self._closed = np.array([facing is None or tuple(side) in facing for side in sides.tolist()])
        self._sides = sides / np.hypot(*sides.T)[:, None]
        reach = sides[self._closed] @ points.T
        as_far = number_of(reach[:, None, :] >= reach[:, :, None]).astype(np.int16)  # by side, then point
        labelings = np.arange(1 << n, dtype=np.int16)
        inside = np.logical_and.reduce(as_far[..., None] & labelings != 0)
        self.possible: Mask = number_of(inside.T) == labelings

    def regions(self, labelings: Ints, cells: int) -> list[Floats]:
        """Each side is pushed out from the +1 points, at most half way to the nearest −1 point."""
        plus, reach = labels_of(labelings, len(self.x))[..., None], self.x @ self._sides.T
        tight = np.where(plus, reach, -2).max(axis=1, initial=-2)  # (B, sides)
        outside = (reach - tight[:, None])[..., self._closed].max(axis=-1, keepdims=True)
        room = np.where(plus, np.inf, outside / 2).min(axis=1, initial=self._ROOM)
        offsets = np.where(self._closed, tight + room, 1)  # an open side is the square's edge
        neighbours = np.stack([self._sides, np.roll(self._sides, -1, axis=0)], axis=1)
        corners = np.linalg.solve(neighbours, np.stack([offsets.T, np.roll(offsets.T, -1, axis=0)], axis=1))
        return [ring(corners[..., i]) if labeling else NOWHERE for i, labeling in enumerate(labelings)]
