"""Stumps, AdaBoost and trees for a single run, as on their slides. The tests hold the batched versions to these."""

from collections.abc import Callable, Iterator

import numpy as np

from lfd_desktop.core.arrays import Floats

Classifier = Callable[[Floats], float]


def thresholds(x: Floats) -> Iterator[tuple[int, float]]:
    """Each input i, with each midpoint θ of its values."""
    for i in range(x.shape[1]):
        values = np.unique(x[:, i])
        for theta in (values[:-1] + values[1:]) / 2:
            yield i, theta


def decision_stump(x: Floats, y: Floats, u: Floats) -> Classifier:
    """The s·sign(xᵢ − θ) whose mistakes weigh least."""

    def error(i: int, theta: float, s: int) -> float:
        wrong = s * np.sign(x[:, i] - theta) != y
        return round(u[wrong].sum() / u.sum(), 12)

    places = [(0, -np.inf), *thresholds(x)]
    stumps = [(*at, s) for at in places for s in (1, -1)]
    i, theta, s = min(stumps, key=lambda h: error(*h))
    return lambda at: s if at[i] > theta else -s


def adaboost(x: Floats, y: Floats) -> Iterator[tuple[float, Classifier]]:
    """Yield α and g of each round. G = sign Σ α·g."""
    u = np.ones(len(y)) / len(y)
    while True:
        g = decision_stump(x, y, u)
        says = np.array([g(x_n) for x_n in x])
        epsilon = u[says != y].sum() / u.sum()
        if epsilon == 0:
            yield 1, g  # it needs no others
        if epsilon == 0 or epsilon > 0.5 - 1e-12:
            return
        alpha = np.log((1 - epsilon) / epsilon) / 2
        u = u * np.exp(-alpha * y * says)
        yield alpha, g


def decision_tree(x: Floats, y: Floats, depth: float = np.inf) -> Classifier:
    """A leaf gives its mean y: to classify, take the sign."""

    def impurity(i: int, theta: float) -> float:
        """For labels ±1, the variance is twice Gini."""
        sides = y[x[:, i] <= theta], y[x[:, i] > theta]
        return round(sum(len(s) * s.var() for s in sides), 9)

    places = list(thresholds(x))
    if depth == 0 or np.ptp(y) == 0 or not places:
        return lambda at: y.mean()
    i, theta = min(places, key=lambda at: impurity(*at))
    low = x[:, i] <= theta
    left = decision_tree(x[low], y[low], depth - 1)
    right = decision_tree(x[~low], y[~low], depth - 1)
    return lambda at: left(at) if at[i] <= theta else right(at)
