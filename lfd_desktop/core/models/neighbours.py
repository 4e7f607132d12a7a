"""k nearest neighbours: the score at x is the mean y of the k training points closest to it."""

from functools import cached_property
from typing import Any

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import Algorithm, Fit, Frame, Steps
from lfd_desktop.core.models.hypotheses import Hypotheses, joined

_AT_ONCE = 500_000  # distances
_STRIDE, _EVERY_CROSSING = 4, 60_000  # crossings of a grid


class Neighbours(Hypotheses):
    """Distances are Euclidean, after each input is divided by its `radius`. Equal ones go to the earlier row."""

    has_jumps = True

    def __init__(self, x: Floats, y: Floats, k: int, radius: Floats) -> None:
        self.x, self.y, self.k, self._radius = x, y, min(k, len(y)), radius

    def scores(self, x: Floats) -> Floats:
        some = np.array_split(x, 1 + len(x) * self.k // _AT_ONCE)
        return np.concatenate([self.y[self._nearest(part, self.k + 1)].mean(axis=-1) for part in some])[None]

    def numbers(self) -> Floats:
        return np.column_stack([self.x, self.y]).ravel()

    def rows_behind(self, x: Floats) -> Ints:
        return self._nearest(x[None], self.k + 1)[0]

    @property
    def effort(self) -> float:
        return (3 + self.k / 2) * min(1e-7 + 1e-10 * len(self.y), 3e-7)

    def on_grid(self, x1: Floats, x2: Floats) -> Floats:
        """On a large grid, every few crossings come first.

        The rest copy those, except near a change of sign or a point on the wrong side.
        """
        if len(x1) * len(x2) <= _EVERY_CROSSING:
            return super().on_grid(x1, x2)
        (i, up), (j, across) = (_coarse(len(axis)) for axis in (x2, x1))
        coarse = super().on_grid(x1[j], x2[i])
        signs, scores = np.sign(coarse), coarse[np.ix_(up, across)]
        rows, columns = up[x2[:-1].searchsorted(self.x[:, 1])], across[x1[:-1].searchsorted(self.x[:, 0])]
        odd = signs[rows, columns] != np.sign(self.y)
        signs[rows[odd], columns[odd]] = np.nan
        around = np.lib.stride_tricks.sliding_window_view(np.pad(signs, 1, mode="edge"), (3, 3))
        rows, columns = np.nonzero((around != signs[..., None, None]).any(axis=(2, 3))[np.ix_(up, across)])
        scores[rows, columns] = self.scores(np.column_stack([x1[columns], x2[rows]]))[0]
        return scores

    @cached_property
    def _tree(self) -> tuple[Any, Ints]:
        """Without the points that k earlier ones on the same spot would always beat; and the rows that are left."""
        from scipy.spatial import KDTree  # slow to import

        order = np.lexsort(self.x.T)
        surplus = (self.x[order[self.k :]] == self.x[order[: -self.k]]).all(axis=1)
        rows = np.delete(np.arange(len(order)), order[self.k :][surplus])
        return KDTree(self.x[rows] / self._radius), rows

    def _nearest(self, x: Floats, asked: int) -> Ints:
        """(N, k) rows. Where the last of those asked for is no further than the kth, more are asked for."""
        (tree, rows), k = self._tree, self.k
        distances, found = tree.query(x / self._radius, range(1, min(asked, len(rows)) + 1))
        nearest = rows[np.minimum(found[:, :k], len(rows) - 1)]  # the tree finds nothing at an infinite distance
        if len(rows) > k and len(tied := np.flatnonzero(distances[:, k - 1] == distances[:, k])):
            settled = (distances[tied, k - 1] < distances[tied, -1]) | (asked >= len(rows))
            done, open_ = tied[settled], tied[~settled]
            order = np.lexsort((found[done], distances[done]))[:, :k]
            nearest[done] = rows[np.minimum(np.take_along_axis(found[done], order, axis=1), len(rows) - 1)]
            for some in np.array_split(open_, 1 + len(open_) * asked // _AT_ONCE) if len(open_) else ():
                nearest[some] = self._nearest(x[some], 2 * asked)
        return nearest


def _coarse(count: int) -> tuple[Ints, Ints]:
    """Every few of these places, and which of those is nearest to each place."""
    places = np.minimum(np.arange(0, count + _STRIDE - 1, _STRIDE), count - 1)
    return places, (np.arange(count) + _STRIDE // 2) // _STRIDE


class Remembering(Algorithm):
    """All the learning that nearest neighbours does: it keeps the points."""

    def __init__(self, k: int, radius: Floats) -> None:
        self._k, self._radius = k, radius

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        g = joined([Neighbours(x, y, self._k, self._radius) for x, y in zip(sample.x, sample.y, strict=True)])
        yield Frame(g, 1.0)
        return Fit.converged(g)
