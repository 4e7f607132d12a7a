"""Each algorithm for a single run, as on its slide. The tests hold the fast, batched versions to these.

z has a row Φ(xₙ) for each point, and y the labels. A learner starts from w = 0 and yields w after each update.
"""

from collections.abc import Callable, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats


def pla(z: Floats, y: Floats) -> Iterator[Floats]:
    """Go round the points, and correct each mistake."""
    w = np.zeros(z.shape[1])
    while (y * (z @ w) <= 0).any():
        for z_n, y_n in zip(z, y, strict=True):
            if y_n * (w @ z_n) <= 0:
                w = w + y_n * z_n
                yield w


def pocket(z: Floats, y: Floats) -> Iterator[Floats]:
    """Run PLA, and keep the best w so far."""
    best, fewest = np.zeros(z.shape[1]), len(y)
    for w in pla(z, y):
        mistakes = int(np.sum(y * (z @ w) <= 0))
        if mistakes < fewest:
            best, fewest = w, mistakes
        yield best


def logistic_gradient(w: Floats, z: Floats, y: Floats) -> Floats:
    """Of the mean of ln(1 + exp(−y·wᵀz))."""
    pull = y / (1 + np.exp(y * (z @ w)))
    return -pull @ z / len(y)


def squared_gradient(w: Floats, z: Floats, y: Floats) -> Floats:
    """Of the mean of (wᵀz − y)²."""
    return 2 * (z @ w - y) @ z / len(y)


Gradient = Callable[[Floats, Floats, Floats], Floats]


def gradient_descent(
    z: Floats, y: Floats, gradient: Gradient = logistic_gradient, eta: float = 0.1, lam: float = 0
) -> Iterator[Floats]:
    """Step downhill on E_aug = E_in + (λ/N)·wᵀw."""
    w, n = np.zeros(z.shape[1]), len(y)
    while True:
        decay = 2 * lam / n * w
        w = w - eta * (gradient(w, z, y) + decay)
        yield w


def sgd(
    z: Floats, y: Floats, gradient: Gradient = logistic_gradient, eta: float = 0.1, lam: float = 0
) -> Iterator[Floats]:
    """Step downhill as one point sees it."""
    w, n = np.zeros(z.shape[1]), len(y)
    while True:
        for i in range(n):
            slope = gradient(w, z[[i]], y[[i]])
            w = w - eta * (slope + 2 * lam / n * w)
            yield w


def linear_regression(z: Floats, y: Floats, lam: float = 0) -> Iterator[Floats]:
    """One step: w = (ZᵀZ + λI)⁻¹Zᵀy."""
    identity = np.eye(z.shape[1])
    yield np.linalg.pinv(z.T @ z + lam * identity) @ z.T @ y


def newton(z: Floats, y: Floats, lam: float = 0) -> Iterator[Floats]:
    """Logistic regression by w ← w − H⁻¹∇E_aug."""
    w, n = np.zeros(z.shape[1]), len(y)
    while True:
        p = 1 / (1 + np.exp(-z @ w))
        curvature = z.T * (p * (1 - p)) @ z
        h = (curvature + 2 * lam * np.eye(len(w))) / n
        slope = logistic_gradient(w, z, y)
        w = w - np.linalg.solve(h, slope + 2 * lam / n * w)
        yield w


def nearest_neighbours(x: Floats, y: Floats, at: Floats, k: int = 1) -> float:
    """The mean y of the k points nearest to “at”."""
    distances = np.linalg.norm(x - at, axis=1)
    order = np.argsort(distances, kind="stable")
    return float(np.mean(y[order[:k]]))


Classifier = Callable[[Floats], float]


def bagging(
    x: Floats, y: Floats, learn: Callable[[Floats, Floats], Classifier], members: int, rng: np.random.Generator
) -> Iterator[Classifier]:
    """Learn each member from N draws with replacement."""
    n = len(y)
    for _ in range(members):
        rows = (rng.random(n) * n).astype(int)
        yield learn(x[rows], y[rows])


def vote(members: list[Classifier], alphas: Floats, at: Floats) -> float:
    """G(x) = sign Σ α·g(x). A tie gives 0."""
    signs = [np.sign(g(at)) for g in members]
    return float(np.sign(alphas @ signs))
