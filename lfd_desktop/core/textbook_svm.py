"""Kernel methods for a single run, as on their slides. k is the kernel matrix, with k[m, n] = K(xₘ, xₙ)."""

from collections.abc import Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats


def hinge_gradient(w: Floats, z: Floats, y: Floats) -> Floats:
    """Of the mean of max(0, 1 − y·wᵀz)."""
    return -(y * (y * (z @ w) < 1)) @ z / len(y)


def smo(k: Floats, y: Floats, c: float = 1) -> Iterator[Floats]:
    """Raise Σα − ½‖w‖², two α at a time. Here β = y·α."""
    beta = np.zeros(len(y))
    low, high = np.minimum(c * y, 0), np.maximum(c * y, 0)
    while True:
        e = y - k @ beta
        i = np.argmax(np.where(beta < high, e, -np.inf))
        apart = (e[i] - e).clip(0) * (beta > low)
        if apart.max() <= 0.001:
            return
        eta = (k[i, i] + k.diagonal() - 2 * k[i]).clip(1e-15)
        j = np.argmax(apart**2 / eta)
        room = min(high[i] - beta[i], beta[j] - low[j])
        delta = min(apart[j] / eta[j], room)
        beta[i] += delta
        beta[j] -= delta
        yield y * beta


def kernel_ridge(k: Floats, y: Floats, lam: float = 0) -> Floats:
    """β = (K + λI)⁻¹y."""
    return np.linalg.pinv(k + lam * np.eye(len(y))) @ y


def lloyd(x: Floats, centres: Floats) -> Iterator[Floats]:
    """Move each centre to the mean of the points nearest to it."""
    while True:
        distances = np.linalg.norm(x[:, None] - centres, axis=2)
        nearest = distances.argmin(axis=1)
        means = [x[nearest == k].mean(axis=0) for k in range(len(centres))]
        if np.allclose(means, centres):
            return
        centres = np.array(means)
        yield centres


def bumps(x: Floats, centres: Floats, gamma: float = 1) -> Floats:
    """z: a constant, and exp(−γ‖x − μ‖²) for each centre μ."""
    distances = np.linalg.norm(x[:, None] - centres, axis=2)
    return np.c_[np.ones(len(x)), np.exp(-gamma * distances**2)]
