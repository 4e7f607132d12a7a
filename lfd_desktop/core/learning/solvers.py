"""Least squares in one go: the pseudo-inverse, ridge, lasso, and the best few features."""

from itertools import combinations

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints

ROUNDING = np.finfo(float).eps


def triangle(z: Floats, y: Floats) -> tuple[Floats, Floats]:
    """R and Qᵀy of Z = QR: at most D rows that pose the same least-squares problem as all N."""
    columns = np.concatenate([z.swapaxes(-1, -2), y[..., None, :]], axis=-2)
    r = np.asarray(np.linalg.qr(columns.swapaxes(-1, -2), mode="r"))[..., : z.shape[-1], :]
    return r[..., :-1], r[..., -1]


def rank(z: Floats) -> Ints:
    """How many features differ by more than rounding, whatever their units."""
    return np.linalg.matrix_rank(z / _lengths(z)[..., None, :], rtol=8 * z.shape[-1] * ROUNDING)


def least_squares(z: Floats, y: Floats) -> Floats:
    """w_lin = Z†y: the w that minimises ‖Zw − y‖², and the shortest if many do. (B, N, D), (B, N) → (B, D)."""
    r, b = triangle(z, y)
    runs, rows, features = r.shape
    unique = np.full(runs, rows == features)
    if rows == features:
        doubtful = (np.abs(np.diagonal(r, axis1=1, axis2=2)) < 1e-6 * _lengths(r)).any(axis=-1)
        unique[doubtful] = rank(r[doubtful]) == features
    w = np.empty((runs, features))
    if unique.any():
        w[unique] = np.linalg.solve(r[unique], b[unique, :, None])[..., 0]
    if not unique.all():
        u, sigma, v_t = np.linalg.svd(r[~unique], full_matrices=False)
        kept = sigma > 8 * features * ROUNDING * sigma[:, :1]
        along = np.divide((b[~unique, None] @ u)[:, 0], sigma, out=np.zeros_like(sigma), where=kept)
        w[~unique] = (along[:, None] @ v_t)[:, 0]
    return w


def ridge(z: Floats, y: Floats, lambdas: Floats) -> Floats:
    """w_reg = (ZᵀZ + λI)⁻¹Zᵀy, found as least squares with the extra rows √λ·w = 0.

    `lambdas` has a λ for each weight: (D,), or (B, D) to give each run its own.
    """
    if not lambdas.any():
        return least_squares(z, y)
    runs, _, features = z.shape
    rows = np.broadcast_to(np.sqrt(lambdas)[..., None] * np.eye(features), (runs, features, features))
    return least_squares(np.concatenate([rows, z], axis=1), np.concatenate([np.zeros((runs, features)), y], axis=1))


def lasso(z: Floats, y: Floats, lambdas: Floats) -> Floats:
    """The w that minimises ‖Zw − y‖² + λ‖w‖₁, with exact zeros.

    Its dual asks for the shortest vector in a polytope, which one non-negative least-squares problem
    solves (Lawson and Hanson's least-distance programming). The multipliers are w's two signed parts.
    """
    from scipy.optimize import nnls  # slow to import

    if not lambdas.any():
        return least_squares(z, y)
    w = []
    for r, b in zip(*triangle(z, y), strict=True):
        size, lengths = np.linalg.norm(b) or 1.0, np.tile(_lengths(r), 2)
        both = np.hstack([r, -r])
        edges = np.vstack([both, (b @ both - np.tile(lambdas, 2) / 2) / size]) / lengths
        parts, _ = nnls(edges, np.eye(len(edges))[-1], maxiter=100 * len(lengths))
        plus, minus = np.split(parts / lengths * size / (1 - edges[-1] @ parts), 2)
        w.append(plus - minus)
    return np.array(w)


def best_subset(z: Floats, y: Floats, k: int) -> Floats:
    """The least-squares w with at most k non-zero weights, by trying all C(D, k) subsets."""
    features = z.shape[-1]
    subsets = np.array(list(combinations(range(features), min(k, features))))
    w = np.zeros((len(z), features))
    for run, (r, b) in enumerate(zip(*triangle(z, y), strict=True)):
        best = np.inf
        for some in np.array_split(subsets, 1 + subsets.size * features // 2_000_000):
            columns = r.T[some].swapaxes(1, 2)
            fits = least_squares(columns, np.broadcast_to(b, (len(some), len(b))))
            errors = (((columns @ fits[..., None])[..., 0] - b) ** 2).sum(axis=-1)
            winner = errors.argmin()
            if errors[winner] < best:
                best, w[run] = errors[winner], 0
                w[run, some[winner]] = fits[winner]
    return w


def _lengths(z: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("...nd,...nd->...d", z, z))
    return np.where(lengths > 0, lengths, 1)
