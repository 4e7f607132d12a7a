"""Test points that do not come from the training distribution."""

from dataclasses import replace

import numpy as np

from lfd_desktop.core.arrays import Floats
from lfd_desktop.core.data.lattice import COARSE, FINE, Lattice, lattice_of
from lfd_desktop.core.data.targets import Target, UniformTarget


def moved_box(target: UniformTarget, share: float) -> UniformTarget:
    """The same f, on inputs that are moved along x₁ by this share of their range."""
    by = share * (target.high[0] - target.low[0])
    return replace(target, low=(target.low[0] + by, *target.low[1:]), high=(target.high[0] + by, *target.high[1:]))


def moved(target: Target, share: float) -> Lattice:
    """Clouds have no f apart from their points, so they take their labels along."""
    if isinstance(target, UniformTarget):
        return lattice_of(moved_box(target, share))
    lattice = lattice_of(target)
    return lattice._replace(x=lattice.x + np.array([2 * share, 0]))


def crowded(target: Target, share: float) -> Lattice:
    """Without this share of the points: those that are furthest from the best boundary, and so the easiest."""
    lattice = lattice_of(target, COARSE if share < 0.7 else FINE)
    order = np.argsort(lattice.margin)
    kept = order[: 1 + np.searchsorted(lattice.mass[order].cumsum(), 1 - share)]
    x, mass, label, margin = (part[kept] for part in lattice)
    return Lattice(x, mass / mass.sum(), label, margin)


def points_of(lattice: Lattice, rng: np.random.Generator, n: int, noise: float) -> tuple[Floats, Floats]:
    """A labelled sample, x (n, 2) and y (n,), of the distribution that the nodes stand for."""
    rows = lattice.mass[:-1].cumsum().searchsorted(rng.random(n))
    return lattice.x[rows], np.where(rng.uniform(-1, 1, n) < lattice.label[rows] * (1 - 2 * noise), 1.0, -1.0)
