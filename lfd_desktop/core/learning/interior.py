"""Minimising a penalised hinge error by a primal-dual interior-point method, for a batch of runs.

It takes a few dozen steps whatever C and the features' scales are, where SMO can take millions.
"""

from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.data.sample import ZSample
from lfd_desktop.core.learning.losses import Objective
from lfd_desktop.core.work import Work, finish

_STEPS, _TOLERANCE = 150, 1e-11


class Optimum(NamedTuple):
    w: Floats  # (B, D)
    alpha: Floats  # (B, N), exactly 0 or C wherever a point is clearly off the margin
    too_dear: Mask  # the least objective is above the ceiling, so the search was given up


def interior_point(
    a: Floats, penalty: Floats, cost: Floats, alpha: Floats, goal: Floats | float = 1.0, ceiling: float = np.inf
) -> Work[Optimum]:
    """Minimise ½·Σ penalty·w² + C·Σ max(0, goal − aₙᵀw), where aₙ = yₙzₙ is a column of `a` (B, D, N).

    `cost` is (B, 1), and the search starts from `alpha`, strictly between 0 and C. The `ceiling` is in units of C.
    """
    runs, d, n = a.shape
    found = Optimum(np.zeros((runs, d)), np.zeros((runs, n)), np.zeros(runs, dtype=bool))
    places, w, least = np.arange(runs), np.zeros((runs, d)), np.full(runs, np.inf)
    # Each multiplier has a partner, and one of the two must reach 0: α and the surplus, C − α and the slack ξ.
    duals, primals = np.stack([alpha, cost - alpha], axis=1), np.ones((runs, 2, n))
    primals[:, 1] = 2
    for step in range(_STEPS):
        with np.errstate(all="ignore"):
            alpha = duals[:, 0]
            pull, total, gap = (a @ alpha[..., None])[..., 0], alpha.sum(axis=-1), _products(duals, primals)
            off = (w[:, None] @ a)[:, 0] + primals[:, 1] - primals[:, 0] - goal
            dear = total - (pull**2 @ (penalty > 0)) / 2 > ceiling * cost[:, 0]
            error = np.maximum(gap / total, np.abs(off).max(axis=-1))
            if (better := error < least).any() and (step == 0 or error.min() < 1e-3):
                kept, least = places[better], np.where(better, error, least)
                found.w[kept], found.alpha[kept] = w[better], _rounded(duals[better], primals[better], cost[better])
            found.too_dear[places] = dear
            on = (error > _TOLERANCE) & ~dear & ((error < 10 * least) | (least > 1e-6))
            if not on.any():
                break
            if not on.all():
                state = places, a, w, duals, primals, cost, least, pull, off, gap
                places, a, w, duals, primals, cost, least, pull, off, gap = (each[on] for each in state)
            w, duals, primals = _step(a, penalty, w, duals, primals, penalty * w - pull, off, gap)
        yield min(step / 40, 0.99)
    return found


def _step(
    a: Floats, penalty: Floats, w: Floats, duals: Floats, primals: Floats, slope: Floats, off: Floats, gap: Floats
) -> tuple[Floats, Floats, Floats]:
    """Mehrotra's predictor and corrector: two Newton steps with one matrix."""
    ratios = primals / duals
    theta = 1 / (ratios[:, 0] + ratios[:, 1])
    root = _inverse_root(a * np.sqrt(theta)[:, None], penalty)

    def towards(wanted: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        h = theta * (wanted[:, 0] - wanted[:, 1] - off)
        dw = (root.swapaxes(1, 2) @ (root @ (a @ h[..., None] - slope[..., None])))[..., 0]
        d_duals = (h - theta * (dw[:, None] @ a)[:, 0])[:, None] * [[1.0], [-1.0]]
        d_primals = wanted - ratios * d_duals
        steepest = np.minimum((d_duals / duals).min(axis=(1, 2)), (d_primals / primals).min(axis=(1, 2)))
        return dw, d_duals, d_primals, 1 / np.maximum(-steepest / 0.995, 1)[:, None, None]

    _, d_duals, d_primals, length = towards(-primals)
    left = _products(duals + length * d_duals, primals + length * d_primals) / gap
    centre = (left**3 * gap / (2 * a.shape[-1]))[:, None, None]
    dw, d_duals, d_primals, length = towards((centre - length * d_duals * d_primals) / duals - primals)
    return w + length[:, 0] * dw, duals + length * d_duals, primals + length * d_primals


def _inverse_root(rooted: Floats, penalty: Floats) -> Floats:
    """L⁻¹, where LLᵀ = rooted·rootedᵀ + diag(penalty). Where that sum drowns the penalty, a slower QR finds L."""
    rooted = np.nan_to_num(rooted, posinf=0, neginf=0) if not np.isfinite(rooted.sum()) else rooted
    matrix, diagonal = rooted @ rooted.swapaxes(1, 2), np.arange(len(penalty))
    sizes = np.sqrt(np.maximum(matrix[:, diagonal, diagonal] + penalty, 1e-200))
    matrix /= sizes[:, None] * sizes[..., None]
    matrix[:, diagonal, diagonal] = 1 + 1e-14 * len(penalty)
    lower = np.linalg.cholesky(matrix)
    if (doubtful := lower[:, diagonal, diagonal].min(axis=-1) < 1e-4).any():
        extra = np.broadcast_to(np.diag(np.sqrt(penalty + 1e-100)), matrix[doubtful].shape)
        columns = np.concatenate([rooted[doubtful], extra], axis=-1) / sizes[doubtful, :, None]
        lower[doubtful] = np.asarray(np.linalg.qr(columns.swapaxes(1, 2), mode="r")).swapaxes(1, 2)
        lower[:, diagonal, diagonal] += 1e-16 * (lower[:, diagonal, diagonal] == 0)
    return np.linalg.inv(lower.swapaxes(1, 2)).swapaxes(1, 2) / sizes[:, None]


def _products(duals: Floats, primals: Floats) -> Floats:
    return np.einsum("bkn,bkn->b", duals, primals)


def _rounded(duals: Floats, primals: Floats, cost: Floats) -> Floats:
    """Of each two partners, the smaller in its own units is taken to be 0."""
    gone = duals < primals * duals[:, :1].max(axis=-1, keepdims=True) * 1e-2
    return np.where(gone[:, 0], 0, np.where(gone[:, 1], cost, duals[:, 0]))


def least_hinge(sample: ZSample, objective: Objective) -> Floats:
    """The w where E_aug is least for the hinge loss. λ·|wⱼ| is two more hinges, which bend at 0."""
    a, lambdas = (sample.z * sample.y[..., None]).swapaxes(1, 2), objective.lambdas(sample.z.shape[-1])
    goal, penalty = np.ones(sample.n), 2 * lambdas
    if objective.l1:
        bends = np.hstack([np.diag(lambdas), -np.diag(lambdas)])
        a = np.concatenate([a, np.broadcast_to(bends, (len(a), *bends.shape))], axis=-1)
        goal, penalty = np.pad(goal, (0, 2 * len(lambdas))), 0 * lambdas
    start = np.full((len(a), a.shape[-1]), 0.5)
    return finish(interior_point(a, np.maximum(penalty, 1e-9), np.ones((len(a), 1)), start, goal)).w
