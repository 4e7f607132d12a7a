"""E_out of many boundaries at once, estimated on a Fibonacci lattice: a few nodes that fill a square evenly."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import with_noise
from lfd_desktop.core.data.features import Features
from lfd_desktop.core.data.targets import Clouds, Target, UniformTarget
from lfd_desktop.core.learning.losses import sign

COARSE, FINE = (10_946, 6_765), (75_025, 46_368)  # neighbours in Fibonacci's sequence


class Lattice(NamedTuple):
    x: Floats  # (n, 2)
    mass: Floats  # (n,): the share of all points that each node stands for
    label: Floats  # (n,): the mean clean label there, which is ±1 unless the classes overlap
    margin: Floats  # (n,): 0 on the best boundary, and larger away from it


@lru_cache(4)
def lattice_of(target: Target, size: tuple[int, int] = COARSE) -> Lattice:
    """Labelled by the first f, where there is one for each run."""
    count, stride = size
    u = (np.arange(count)[:, None] * (1, stride) % count + 0.5) / count
    if isinstance(target, Clouds):
        return _on_clouds(target, u)
    x = target.low + u * np.subtract(target.high, target.low)
    with np.errstate(all="ignore"):
        s = target.features(x) @ target.w[0]
    return Lattice(x, np.full(count, 1 / count), np.where(s > 0, 1.0, -1.0), np.abs(s))


class Estimator:
    """Holds Φ of the nodes, so that each E_out is one row of a matrix product."""

    def __init__(self, lattice: Lattice, features: Features) -> None:
        self._lattice = lattice
        self._z = features(lattice.x).T
        self._z_of_f: Floats | None = None
        self._masses = np.column_stack([lattice.mass, lattice.mass * lattice.label]).astype(np.float32)
        self.at_once = max(1, min(16, 20_000_000 // self._z.size))  # rows that stay within a few milliseconds

    @np.errstate(all="ignore")
    def __call__(self, w: Floats, noise: float, own: UniformTarget | None = None) -> Floats:
        """(B, D) → (B,). With `own`, each row of w is judged by its row of that target."""
        signs = sign(w @ self._z).astype(np.float32)
        decided = np.abs(signs) @ self._masses[:, 0]
        if own is None:
            agreement = signs @ self._masses[:, 1]
        else:
            if self._z_of_f is None:
                self._z_of_f = own.features(self._lattice.x).T
            agreement = (signs * sign(own.w @ self._z_of_f)) @ self._masses[:, 0]
        # Single precision leaves the masses a little off a sum of 1.
        undecided = np.where(decided > 1 - 2e-5, 0, 1 - decided.astype(float))
        return with_noise(np.clip((decided - agreement).astype(float) / 2, 0, 1), undecided, noise)


def _on_clouds(target: Clouds, u: Floats) -> Lattice:
    """Nodes at equal steps of probability along each input, weighted to make up the joint density."""
    (x1, marginal_1), (x2, marginal_2) = (target.quantiles(u[:, i], i) for i in range(2))
    plus, minus = (target.density_at(x1, x2, y) for y in (+1, -1))
    mass = (plus + minus) / (marginal_1 * marginal_2)
    log_odds = np.log(plus) - np.log(minus)
    return Lattice(np.column_stack([x1, x2]), mass / mass.sum(), np.tanh(log_odds / 2), np.abs(log_odds))
