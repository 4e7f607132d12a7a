"""Cutting points into folds, and choosing among models by their errors."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints


class Folds(NamedTuple):
    """Fold v holds the rows `order[edges[v]:edges[v + 1]]`, and its g⁻ trains on all the others."""

    order: Ints
    edges: Ints

    @classmethod
    def equal(cls, order: Ints, folds: int) -> "Folds":
        """Where N is no multiple of V, the first folds take one point more."""
        size, spare = divmod(len(order), folds)
        v = np.arange(folds + 1)
        return cls(order, v * size + np.minimum(v, spare))

    @property
    def sizes(self) -> Ints:
        return np.diff(self.edges)

    def held(self, v: int) -> Ints:
        return self.order[self.edges[v] : self.edges[v + 1]]

    def batches(self, folds: Ints, most: int) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Folds of one size together: their numbers (B,), training rows in order (B, N − K), and held rows (B, K)."""
        sizes = self.sizes[folds]
        for size in sorted(set(sizes.tolist()), reverse=True):
            alike = folds[sizes == size]
            for start in range(0, len(alike), most):
                some = alike[start : start + most]
                held = self.order[self.edges[some, None] + np.arange(size)]
                trains = np.ones((len(some), len(self.order)), dtype=bool)
                np.put_along_axis(trains, held, False, axis=1)
                yield some, trains.nonzero()[1].reshape(len(some), -1), held


def select(errors: Floats) -> tuple[Ints, Ints]:
    """m* = argmin E_m over (…, sets, λs), simplest set and least λ first. A tie goes to the simpler set.

    Within a set, it goes to the larger λ.
    """
    lambdas = errors.shape[-1]
    simplest_first = errors[..., ::-1].reshape(*errors.shape[:-2], -1)
    least = simplest_first.min(axis=-1, keepdims=True)
    # Equal counts of mistakes, summed in another order, can differ in the last digit.
    i, j = np.divmod((simplest_first <= least * (1 + 1e-12)).argmax(axis=-1), lambdas)
    return i, lambdas - 1 - j
