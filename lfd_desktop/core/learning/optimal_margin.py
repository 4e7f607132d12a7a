"""The exact optimum of the support vector machine, on features that are written out or through a kernel.

A hard margin is a soft one with a C so large that its margin, 1/√C, is lost in rounding. If the dual objective
passes C/2, any margin is thinner than that, which proves that the points cannot be separated.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.learning.gram import Gram
from lfd_desktop.core.learning.interior import Optimum, interior_point
from lfd_desktop.core.learning.learner import CONVERGED, INFEASIBLE, LIMIT
from lfd_desktop.core.learning.smo import Dual
from lfd_desktop.core.work import Work, as_part

CLOSE, EXACT = 1e-3, 1e-7  # violations of the KKT conditions: what counts as converged, and what is aimed for
_DEAREST_IN_FEATURES, _DEAREST_IN_KERNEL = 1e14, 1e11  # C, for features of size 1
_FEW_FEATURES, _FEW_FREE, _FEW_POINTS = 40, 300, 5000


class Machines(NamedTuple):
    """A row for each run."""

    beta: Floats  # yₙαₙ
    b: Floats
    w: Floats  # with no columns, for a kernel
    w_squared: Floats
    scores: Floats
    cost: Floats  # the C that was used
    stopped: Ints


def in_features(z: Floats, y: Floats, cost: float) -> Work[Machines]:
    """z is (B, N, D), with no constant."""
    runs, _, d = z.shape
    middle = z.mean(axis=1, keepdims=True)
    z = z - middle
    spreads = np.abs(z).max(axis=1)
    widest = spreads.max(axis=-1, initial=0)[:, None]
    finest = np.where(spreads > 1e-7 * widest, spreads, np.inf).min(axis=-1, initial=np.inf)
    costs = np.minimum(cost, _DEAREST_IN_FEATURES / np.where(finest < np.inf, np.maximum(finest, 1e-60), 1) ** 2)
    beta, w, dear = np.zeros(y.shape), np.zeros((runs, d)), np.zeros(runs, dtype=bool)
    b, both = y[:, 0].copy(), y.min(axis=-1) < y.max(axis=-1)
    if both.any():
        found = yield from _interior(z[both], y[both], costs[both], cost == np.inf)
        beta[both], b[both], w[both], dear[both] = found.alpha * y[both], found.w[:, 0], found.w[:, 1:], found.too_dear
    free = (beta != 0) & (np.abs(beta) < costs[:, None])
    for run in np.flatnonzero((free.sum(axis=-1) > d + 1) & ~dear) if d <= _FEW_FEATURES else ():
        beta[run] = y[run] * _with_fewest_free(np.abs(beta[run]), z[run], y[run], costs[run])
        yield 0.99
    # Where the optimum is w = 0, what is left of w is rounding, and its direction means nothing.
    w[np.abs(z @ w[..., None]).max(axis=(1, 2)) < 1e-7 * np.minimum(costs * widest[:, 0] ** 2, 1)] = 0
    sums = (z @ w[..., None])[..., 0]
    rises, falls = (np.where(y * side > 0, np.abs(beta) < costs[:, None], beta != 0) for side in (1, -1))
    lowest = np.where(rises, y - sums, -np.inf).max(axis=-1)
    highest = np.where(falls, y - sums, np.inf).min(axis=-1)
    settled = np.isfinite(lowest) & np.isfinite(highest)
    b[settled] = (lowest[settled] + highest[settled]) / 2  # with no free support vector, b has a range
    stopped = np.where(both & ~(settled & (lowest <= highest + CLOSE)), LIMIT, CONVERGED)
    found_all = Machines(beta, b - (middle[:, 0] * w).sum(-1), w, (w * w).sum(-1), sums + b[:, None], costs, stopped)
    return _without_false_margins(found_all, y, dear, cost)


def in_kernel(gram: Gram, y: Floats, cost: float, begin: Callable[[Dual], Work[None]]) -> Work[Machines]:
    """Of one run. `begin` makes the first steps."""
    n, is_hard = len(y), cost == np.inf
    used = min(cost, _DEAREST_IN_KERNEL / (float(gram.diagonal.max()) or 1))
    beta, b, sums, stopped = np.zeros(n), float(y[0]), np.zeros(n), CONVERGED
    if y.min() < y.max():
        dual = Dual(gram, y, used)
        yield from begin(dual)
        stopped = yield from _settle(dual, is_hard)
        beta, b, sums = dual.beta, dual.b, y - dual.errors
    parts = beta, b, np.empty(0), max(beta @ sums, 0), sums + b, used, stopped
    found = Machines(*(np.array([part]) for part in parts))
    return _without_false_margins(found, y[None], found.stopped == INFEASIBLE, cost)


def _settle(dual: Dual, is_hard: bool) -> Work[int]:
    """SMO while it gets on well. If it crawls, the interior-point method on a factor of K. Then Newton's and SMO."""
    n = len(dual.y)

    def smo(steps: int, until: float) -> Work[None]:
        for t in range(steps):
            if dual.violation <= until:
                return
            dual.step()
            if t % 16 == 0:
                yield 0.0

    yield from smo(min(2 * n, 1500), 10 * CLOSE)
    if dual.violation > 10 * CLOSE and not (is_hard and dual.objective > dual.cost / 2):
        factor, _, complete = yield from dual.gram.factor()
        if complete:
            factor -= factor.mean(axis=0)
            found = yield from as_part(0, 0.9, _interior(factor[None], dual.y[None], np.array([dual.cost]), is_hard))
            if found.too_dear[0]:
                return INFEASIBLE
            beta = _balanced(found.alpha[0], dual.y, dual.cost) * dual.y
            dual.start_from(beta, (yield from dual.gram.times(beta)))
        del factor
    left = budget = 20_000 + 30 * n
    while left > 0:
        if is_hard and dual.objective > dual.cost / 2:
            return INFEASIBLE
        free = len(dual.free)
        aim = max(EXACT if free <= _FEW_FREE else CLOSE / 10 if n <= _FEW_POINTS else CLOSE, dual.rounding)
        if dual.violation <= aim:
            break
        yield from dual.newton()
        steps = 4 + min(free**3 // (30 * n + 60_000), 2 * n)  # about as long as Newton's method takes
        yield from smo(steps, aim)
        left -= steps + 20
        yield 1 - max(left, 0) / budget
    return CONVERGED if max(dual.violation, dual.rounding / 10) <= CLOSE else LIMIT


def _interior(z: Floats, y: Floats, costs: Floats, is_hard: bool) -> Work[Optimum]:
    """Its w is b, then the weights. It starts with Σyₙαₙ = 0, which its steps keep."""
    basis = None
    if z.shape[2] > z.shape[1]:  # w lies in the span of the points
        basis, z = (each.swapaxes(1, 2) for each in np.linalg.qr(z.swapaxes(1, 2)))
    a = np.concatenate([y[:, None], z.swapaxes(1, 2) * y[:, None]], axis=1)
    plus = (y > 0).sum(axis=-1, keepdims=True)
    sizes = np.where(y > 0, plus, y.shape[-1] - plus)
    alpha = costs[:, None] / 2 * sizes.min(axis=-1, keepdims=True) / sizes
    penalty = np.r_[0, np.ones(z.shape[2])]
    found = yield from interior_point(a, penalty, costs[:, None], alpha, ceiling=0.5 if is_hard else np.inf)
    return found if basis is None else found._replace(w=np.c_[found.w[:, 0], (found.w[:, None, 1:] @ basis)[:, 0]])


def _balanced(alpha: Floats, y: Floats, cost: float) -> Floats:
    """Rounding α to its bounds disturbs Σyₙαₙ = 0. The free α make up for it."""
    room = np.minimum(alpha, cost - alpha)
    return np.clip(alpha - y * (alpha @ y) * room / (room.sum() or 1), 0, cost)


def _with_fewest_free(alpha: Floats, z: Floats, y: Floats, cost: float) -> Floats:
    """Another α for the same w, with at most D + 1 strictly between 0 and C, as Carathéodory's theorem allows.

    Any D + 2 points have a direction for their α that changes nothing. Each such group follows it to a bound.
    """
    a = np.column_stack([y, z / np.maximum(np.abs(z).max(axis=0), 1e-300) * y[:, None]])
    size = a.shape[1] + 1
    while len(free := np.flatnonzero((alpha > 0) & (alpha < cost))) >= size:
        groups = free[: len(free) // size * size].reshape(-1, size)
        direction = np.linalg.qr(a[groups], mode="complete")[0][..., -1]
        direction *= np.where(direction.min(axis=-1, keepdims=True) < -1e-6, 1, -1)
        bounds, each = np.where(direction > 0, cost, 0), np.arange(len(groups))
        room = np.abs(bounds - alpha[groups]) / np.maximum(np.abs(direction), 1e-100)
        first = room.argmin(axis=-1)
        alpha[groups] = np.clip(alpha[groups] + room[each, first, None] * direction, 0, cost)
        alpha[groups[each, first]] = bounds[each, first]
    return np.where(alpha < 1e-9 * alpha.max(), 0, np.where(alpha > (1 - 1e-9) * cost, cost, alpha))


def _without_false_margins(found: Machines, y: Floats, too_dear: np.ndarray, cost: float) -> Machines:
    """A hard margin that was disproved is no answer, and nor is one that leaves a point inside it."""
    none = too_dear | ((cost == np.inf) & ~((y * found.scores).min(axis=-1) > 0.99))
    for part in (found.beta, found.b, found.w, found.w_squared, found.scores):
        part[none] = 0
    found.stopped[:] = np.where(too_dear, INFEASIBLE, np.where(none, LIMIT, found.stopped))
    return found
