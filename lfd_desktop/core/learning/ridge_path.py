"""Ridge regression many times for the price of once: for every λ, and with each point left out."""

import numpy as np

from lfd_desktop.core.arrays import Floats, Mask
from lfd_desktop.core.learning.solvers import rank, ridge, triangle


def ridge_path(r: Floats, b: Floats, lambdas: Floats, free_bias: bool = False) -> Floats:
    """w_reg = V·diag(σ / (σ² + λ))·Uᵀb for each λ, from one SVD. (B, K, D), (B, K), (L,) → (B, L, D).

    R and b are `triangle(z, y)`. A freed w₀ can always satisfy their first row, which leaves the rest to ridge.
    """
    free = int(free_bias)
    w = np.zeros((len(r), len(lambdas), r.shape[-1]))
    doubtful = lambdas == 0
    if min(r.shape[1:]) > free and not doubtful.all():
        u, sigma, v_t = np.linalg.svd(r[:, free:, free:], full_matrices=False)
        squares = sigma[:, None] ** 2 + lambdas[:, None]
        w[..., free:] = (b[:, None, free:] @ u) * sigma[:, None] / np.maximum(squares, 1e-300) @ v_t
        doubtful |= (squares[..., -1] < 1e-16 * sigma[:, :1] ** 2).any(axis=0)
    if free:
        w[..., 0] = (b[:, :1] - (w @ r[:, 0, :, None])[..., 0]) / r[:, 0, :1]
    for j in np.flatnonzero(doubtful):  # the SVD blurs features far smaller than the largest; QR does not
        w[:, j] = ridge(r, b, np.where(np.arange(r.shape[-1]) < free, 0, lambdas[j]))
    return w


def leave_one_out(z: Floats, y: Floats, lambdas: Floats) -> tuple[Floats, Mask]:
    """Row n is w_reg without point n: w − A⁻¹zₙ·(yₙ − wᵀzₙ) / (1 − Hₙₙ), where A = ZᵀZ + λI = RᵀR and H = ZA⁻¹Zᵀ.

    (N, D), (N,) and a λ for each weight → (N, D), and the rows where the formula holds. It fails at a point
    that alone decides some direction of w, since Hₙₙ is 1 there.
    """
    features = z.shape[-1]
    r, b = triangle(z, y)
    r, b = triangle(np.vstack([np.diag(np.sqrt(lambdas)), r]), np.r_[np.zeros(features), b])
    if rank(r) < features:
        return np.zeros(z.shape), np.zeros(len(y), dtype=bool)
    whiten = np.linalg.solve(r, np.eye(features))
    u = whiten.T @ z.T
    rest = 1 - np.einsum("dn,dn->n", u, u)
    holds = rest > 1e-6
    u *= (b @ u - y) / np.where(holds, rest, 1)
    u += b[:, None]
    return (whiten @ u).T, holds
