"""E_out of many boundaries at once, estimated on a Fibonacci lattice: a few nodes that fill a square evenly."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.e_out import with_noise
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.targets import Clouds, Target
from lfd_desktop.core.learning.losses import sign
from lfd_desktop.core.models.hypotheses import Hypotheses

COARSE, FINE = (10_946, 6_765), (75_025, 46_368)  # neighbours in Fibonacci's sequence


class Lattice(NamedTuple):
    x: Floats  # (n, d)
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
    x = target.low + u[:, : len(target.low)] * np.subtract(target.high, target.low)
    with np.errstate(all="ignore"):
        s = target.f[:1].scores(x)[0]
    return Lattice(x, np.full(count, 1 / count), np.where(s > 0, 1.0, -1.0), np.abs(s))


class Estimator:
    """Keeps Φ of the nodes, so that a linear model's E_out is one row of a matrix product."""

    def __init__(self, lattice: Lattice) -> None:
        self._for_h, self._for_f = (Sample(lattice.x[None], lattice.label[None]) for _ in range(2))
        # Whole numbers add up exactly in single precision, so no result depends on the size of a batch.
        self._masses = (
            (np.column_stack([lattice.mass, lattice.mass * lattice.label]) * 2**23).round().astype(np.float32)
        )
        self._all = float(self._masses[:, 0].sum())

    @np.errstate(all="ignore")
    def __call__(self, g: Hypotheses, noise: float, f: Hypotheses | None = None) -> Floats:
        """With `f`, each hypothesis is judged by its own of those, and not by the lattice's labels."""
        signs = sign(g.on(self._for_h)).astype(np.float32)
        decided = np.abs(signs) @ self._masses[:, 0]
        agreement = signs @ self._masses[:, 1] if f is None else signs * sign(f.on(self._for_f)) @ self._masses[:, 0]
        wrong, undecided = (decided - agreement).astype(float) / 2, self._all - decided.astype(float)
        return with_noise(wrong / self._all, undecided / self._all, noise)


def _on_clouds(target: Clouds, u: Floats) -> Lattice:
    """Nodes at equal steps of probability along each input, weighted to make up the joint density."""
    (x1, marginal_1), (x2, marginal_2) = (target.quantiles(u[:, i], i) for i in range(2))
    plus, minus = (target.density_at(x1, x2, y) for y in (+1, -1))
    mass = (plus + minus) / (marginal_1 * marginal_2)
    log_odds = np.log(plus) - np.log(minus)
    return Lattice(np.column_stack([x1, x2]), mass / mass.sum(), np.tanh(log_odds / 2), np.abs(log_odds))
