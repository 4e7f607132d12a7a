"""Kernel ridge regression: β = (K + λI)⁻¹y, with no bias."""

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.gram import Gram
from lfd_desktop.core.learning.learner import CONVERGED, LIMIT, Algorithm, Fit, Frame, Steps
from lfd_desktop.core.learning.solvers import ROUNDING, ridge
from lfd_desktop.core.models.hypotheses import Hypotheses, joined
from lfd_desktop.core.models.kernels import Expansion, Kernel, Space, WrittenOut
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.core.work import Work, as_part

DIRECT_UP_TO = 2000  # points, whose whole kernel matrix is then held
ROUNDS = 100  # of conjugate gradients


class KernelRidgeRegression(Algorithm):
    """Where λ is lost in the rounding of K, the pseudo-inverse takes the place of the inverse."""

    def __init__(self, space: Space, lam: float) -> None:
        self.space, self.lam = space, lam

    def steps(self, sample: Sample, streams: Streams) -> Steps:
        stopped, each = np.full(sample.runs, CONVERGED), list[Hypotheses]()
        if isinstance(self.space, WrittenOut):  # the same g, from ridge regression on the kernel's own features
            factors = self.space.factors
            w = ridge(self.space.z(sample), sample.y, np.full(len(factors), self.lam))
            each.append(Linear(self.space.features, w * factors))
        else:
            for run, (x, y) in enumerate(zip(sample.x, sample.y, strict=True)):
                work = self._beta(self.space, x, y)
                beta, stopped[run] = yield from as_part(run / sample.runs, 1 / sample.runs, work)
                each.append(Expansion.single(self.space, x, beta))
        yield Frame(g := joined(each), 1.0)
        return Fit(g, np.zeros(sample.runs, dtype=np.int64), stopped)

    def _beta(self, kernel: Kernel, x: Floats, y: Floats) -> Work[tuple[Floats, int]]:
        yield 0.0
        if len(y) > DIRECT_UP_TO:
            return (yield from _for_many_points(Gram(kernel, x), y, self.lam))
        k = kernel(x, x)
        if self.lam > 1e3 * ROUNDING * k.trace():
            k[np.diag_indices(len(y))] += self.lam
            return np.asarray(np.linalg.solve(k, y), dtype=float), CONVERGED
        values, vectors = np.linalg.eigh(k)
        kept = values > 1e3 * ROUNDING * values[-1]
        return vectors[:, kept] @ (y @ vectors[:, kept] / (values[kept] + self.lam)), CONVERGED


def _for_many_points(gram: Gram, y: Floats, lam: float) -> Work[tuple[Floats, int]]:
    """With K ≈ LLᵀ. If L leaves out only rounding, ridge on L gives g; if more, L speeds up conjugate gradients."""
    factor, pivots, complete = yield from gram.factor()
    beta = np.zeros(len(y))
    if complete or lam <= 1e3 * ROUNDING * gram.diagonal.sum():
        w = ridge(factor[None], y[None], np.full(len(pivots), lam))[0] if pivots else np.empty(0)
        beta[pivots] = np.linalg.solve(np.tril(factor[pivots]).T, w)  # the same function, on the pivots alone
        return beta, CONVERGED if complete else LIMIT
    rest = lam + np.maximum(gram.diagonal - np.einsum("nr,nr->n", factor, factor), 0).mean()
    inner = np.linalg.inv(factor.T @ factor + rest * np.eye(len(pivots)))
    residual, direction, before = y, beta, 1.0
    for done in range(ROUNDS):
        if np.abs(residual).max() <= 1e-6 * np.abs(y).max():
            return beta, CONVERGED
        eased = residual - factor @ (inner @ (residual @ factor))
        direction, before = eased + residual @ eased / before * direction, float(residual @ eased)
        pushed = (yield from as_part(done / ROUNDS, 0, gram.times(direction))) + lam * direction
        length = before / (direction @ pushed)
        beta, residual = beta + length * direction, residual - length * pushed
    return beta, LIMIT
