"""The mean of a function over a range of one input, with nodes that crowd around its jumps, kinks and poles."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from numpy.polynomial.legendre import leggauss, legvander

from lfd_desktop.core.arrays import Floats, Ints
from lfd_desktop.core.data.features import Features, Polynomial
from lfd_desktop.core.data.sample import Sample

_DEEPEST, _BAND = 40, 8  # halvings of the range
_TOLERANCE = 1e-10
_gauss = cache(leggauss)


class Quadrature:
    """Gauss's rule on each of some panels. A panel of depth k is 2⁻ᵏ of the range, and starts at a share of it."""

    def __init__(self, low: float, high: float, starts: Floats, depths: Ints, order: int) -> None:
        u, shares = _gauss(order)
        self.x = low + (high - low) * _places(starts, depths, u).ravel()
        self.shares = np.outer(0.5**depths, shares / 2).ravel()
        # Two samples of the same nodes, so that each keeps its own Φ(x).
        self.for_h, self.for_f = (Sample(self.x[None, :, None], np.zeros((1, len(self.x)))) for _ in range(2))
        self._order, self._depths = order, depths
        self._bands = [
            np.flatnonzero(((_DEEPEST - depths) // _BAND == band).repeat(order)) for band in range(2)
        ]  # the narrowest panels, and those around them

    @np.errstate(all="ignore")
    def mean(self, values: Floats) -> Floats:
        """Of values ≥ 0 at the nodes, (…, n). Infinite where narrower and narrower panels do not add less and less."""
        total = values @ self.shares
        if not len(self._bands[0]):
            return total
        inner, outer = (values[..., band] @ self.shares[band] for band in self._bands)
        return np.where((inner > outer / 2) & (inner > 100 * total * self.shares[self._bands[0]].sum()), np.inf, total)

    @np.errstate(all="ignore")
    def accuracy(self, values: Floats) -> float:
        """How far `mean` of one row may be off: by a cruder rule on each panel, and by the narrowest panels."""
        by_panel, floor = values.reshape(-1, self._order), _TOLERANCE * float(values @ self.shares)
        if len(by_panel) == 1:
            return floor
        u, shares = _gauss(self._order)
        missed = np.abs(by_panel @ shares / 2 - by_panel[:, ::2] @ _shares_at(u[::2])) @ 0.5**self._depths
        return max(float(missed + 2 * values[self._bands[0]] @ self.shares[self._bands[0]]), floor)


@lru_cache(8)
def quadrature(low: float, high: float, transforms: tuple[Features, ...], least_depth: int = 0) -> Quadrature:
    """Nodes for products of these features. A score with jumps of its own asks for panels of some `least_depth`."""
    whole = Quadrature(low, high, np.zeros(1), np.zeros(1, dtype=np.int64), 64)  # exact up to order 127
    others = [phi for phi in transforms if not isinstance(phi, Polynomial)]
    if not (others or least_depth):
        return whole

    @np.errstate(all="ignore")
    def integrands(places: Floats) -> Floats:
        x = (low + (high - low) * places)[..., None]
        z = np.concatenate([x, *(phi(x) for phi in others)], axis=-1)
        return np.concatenate([z, z * z], axis=-1)

    starts, depths, means = _panels(integrands, max(least_depth, 6))
    with np.errstate(all="ignore"):
        found = whole.shares @ integrands((whole.x - low) / ((high - low) or 1))
        smooth = depths.max() == 6 and np.allclose(found, means, rtol=_TOLERANCE, atol=1e-14)
    return whole if smooth and not least_depth else Quadrature(low, high, starts, depths, 9)


@np.errstate(all="ignore")
def _panels(integrands: Callable[[Floats], Floats], depth: int) -> tuple[Floats, Ints, Floats]:
    """Halve each panel on which Gauss's rule differs from one that includes the ends. Also gives the first means."""
    (u, shares), with_ends = _gauss(9), np.cos(np.linspace(np.pi, 0, 10))
    starts, kept, means, sizes = np.arange(2**depth) / 2**depth, [], None, np.zeros(())
    while len(starts):
        values = integrands(_places(starts, np.array(depth), np.r_[u, with_ends]))
        inside, outside = shares / 2 @ values[:, :9], _shares_at(with_ends) @ values[:, 9:]
        if means is None:
            means, sizes = inside.mean(axis=0), np.nan_to_num(np.abs(inside)).mean(axis=0).clip(1e-100, 1)
        # Rounding in x itself grows as the panels narrow.
        allowed = max(_TOLERANCE, 2.0**depth * 1e-14) * np.abs(inside) + 2.0**depth * 1e-13 * sizes
        excess = np.nan_to_num(np.abs(inside - outside) / allowed, nan=np.inf)
        excess[np.isnan(values).all(axis=1)] = 0  # undefined throughout
        worst = np.argsort(-excess.max(axis=1))[: max(2000 // values.shape[-1], 4) * (depth < _DEEPEST)]
        worst = worst[excess[worst].max(axis=1, initial=0) > 1]
        kept += [(start, depth) for start in np.delete(starts, worst)]
        starts, depth = np.r_[starts[worst], starts[worst] + 0.5 ** (depth + 1)], depth + 1
    all_starts, depths = zip(*sorted(kept), strict=True)
    assert means is not None
    return np.array(all_starts), np.array(depths), means


def _places(starts: Floats, depths: Ints, u: Floats) -> Floats:
    """The nodes u of [−1, 1] in each panel, as shares of the range."""
    return starts[:, None] + 0.5 ** depths[..., None] * (u + 1) / 2


def _shares_at(u: Floats) -> Floats:
    """The shares with which these nodes average every polynomial that they can."""
    return np.linalg.solve(legvander(u, len(u) - 1).T, np.eye(len(u))[0])
