"""The kernel matrix of a sample, which is never held whole: rows on demand, or a thin factor of it."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.models.kernels import Kernel
from lfd_desktop.core.work import Work

KEPT = 8_000_000  # numbers, in the rows that are remembered and again in a factor
_WHOLE_UP_TO = 256  # points
_MOST_RANK = 600
_ROUNDING = 1e-14


class Gram:
    def __init__(self, kernel: Kernel, x: Floats) -> None:
        self.kernel, self.x, self._seen = kernel, x, kernel.seen(x)
        self.diagonal = kernel.diagonal(self._seen)
        self._rows = dict(enumerate(kernel.between(self._seen, self._seen))) if len(x) <= _WHOLE_UP_TO else {}

    def row(self, n: int) -> Floats:
        """K(xₙ, ·). The rows that have gone unused for longest are forgotten first."""
        rows = self._rows
        if (row := rows.pop(n, None)) is None:
            row = self.kernel.between(self._seen[n : n + 1], self._seen)[0]
            if len(rows) * len(row) > KEPT:
                del rows[next(iter(rows))]
        rows[n] = row
        return row

    def times(self, beta: Floats) -> Work[Floats]:
        """K·β."""
        used, total = np.flatnonzero(beta), np.zeros(len(beta))
        for start in range(0, len(used), step := 1 + 1_000_000 // len(beta)):
            some = used[start : start + step]
            total += self.kernel.sums(beta[None, some], self.x[some], self.x)[0]
            yield 0.0
        return total

    def factor(self) -> Work[tuple[Floats, list[int], bool]]:
        """L (N, r) with K ≈ LLᵀ by pivoted Cholesky, the pivots, and whether only rounding is left out.

        A smooth kernel on a few inputs needs about a hundred columns, however many points there are.
        """
        n, left, pivots = len(self.x), self.diagonal.copy(), list[int]()
        columns, small = np.empty((min(n, _MOST_RANK, KEPT // n), n)), _ROUNDING * left.max()
        for r in range(len(columns)):
            if left[pivot := int(left.argmax())] <= small:
                break
            row = self.kernel.between(self._seen[pivot : pivot + 1], self._seen)[0]
            columns[r] = (row - columns[:r, pivot] @ columns[:r]) / np.sqrt(left[pivot])
            left -= columns[r] ** 2
            left[pivot] = 0
            pivots.append(pivot)
            yield 0.0
        return columns[: len(pivots)].T, pivots, bool(left.max() <= small)
