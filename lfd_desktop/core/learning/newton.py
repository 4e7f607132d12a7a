"""One step of Newton's method for logistic regression."""

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.data.sample import ZSample
from lfd_desktop.core.learning.losses import Objective, theta
from lfd_desktop.core.learning.solvers import lasso, ridge


def newton(sample: ZSample, w: Floats, objective: Objective) -> tuple[Floats, Mask]:
    """w − H⁻¹∇E_aug, halved until E_aug falls; and the runs where it can fall no further."""
    s = sample.scores(w)
    move = _to_the_parabolas_minimum(sample, w, s, objective)
    s_move = sample.scores(move)

    def e_aug(length: Floats) -> Floats:
        loss = objective.loss.error(s + length * s_move, sample.y).mean(axis=-1)
        return loss + objective.penalty(w + length * move, sample.n)

    length = np.ones((len(w), 1))
    before, after = e_aug(0 * length), e_aug(length)
    for _ in range(60):
        overshot = ~(after <= before * (1 + 1e-14))
        if not overshot.any():
            break
        length[overshot] /= 2
        after = e_aug(length)
    w_next, settled = w + length * move, ~(after < before * (1 - 1e-15))
    # E_aug is flat to the last digit one step before w is exact; the gradient still tells that step apart.
    unsure = settled & (np.abs(s_move).max(axis=-1) > 1e-9)
    if unsure.any() and not objective.l1:
        slope, next_slope = (np.linalg.norm(objective.gradient(sample, v), axis=-1) for v in (w, w_next))
        settled &= ~(unsure & (next_slope < slope / 10))
    return w_next, settled


def _to_the_parabolas_minimum(sample: ZSample, w: Floats, s: Floats, objective: Objective) -> Floats:
    """Near w, N·E_aug is ‖Aw − b‖² plus the penalty, where A is Z with rows weighted by the loss's curvature."""
    lambdas = objective.lambdas(w.shape[-1])
    p = theta(-sample.y * s)
    root = np.sqrt(np.maximum(p * (1 - p), 1e-12) / 2)
    a, residual = sample.z * root[..., None], sample.y * p / (2 * root)
    if objective.l1:
        return lasso(a, root * s + residual, lambdas) - w
    hessian = a.swapaxes(1, 2) @ a + np.diag(lambdas)
    unit = 1 / np.sqrt(np.maximum(np.diagonal(hessian, axis1=1, axis2=2), 1e-300))
    hessian *= unit[:, None, :] * unit[:, :, None]
    held_up = (lambdas * unit**2).min() >= 1e-11  # the penalty alone keeps every eigenvalue above this
    if not held_up and np.linalg.eigvalsh(hessian)[:, 0].min() < 1e-11:  # H lost too many digits, which QR keeps
        return ridge(a, root * s + residual, lambdas) - w
    downhill = (residual[:, None, :] @ a)[:, 0] - lambdas * w
    return unit * np.linalg.solve(hessian, (unit * downhill)[..., None])[..., 0]
