"""Hypothesis sets by their growth function m_H(N): the most dichotomies on any N points."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from lfd_desktop.core.arrays import Ints
from lfd_desktop.core.theory import bounds
from lfd_desktop.core.theory.dichotomies import Dichotomies, Enclosing, Feature, Linear

RECTANGLES_SEARCHED_TO = 10


class HypothesisSet(NamedTuple):
    dichotomies: Callable[[Ints, int], Dichotomies]  # of whole-number points, within a square of this half-width
    m_h: Callable[[int], int | None]  # None where it is not known
    d_vc: int | None  # None is infinite
    inputs: int = 2

    @property
    def break_point(self) -> int | None:
        return None if self.d_vc is None else self.d_vc + 1

    def sauer(self, n: int) -> int:
        """Σ C(N, i) for i up to d_vc, which is all 2^N when there is no break point."""
        return 1 << n if self.d_vc is None else sum(math.comb(n, i) for i in range(self.d_vc + 1))

    def log_growth(self, n: int) -> float:
        """ln m_H(N), or of Sauer's sum where m_H is not known, so that a bound built on it still holds."""
        if self.d_vc is None:
            return n * math.log(2)
        known = self.m_h(n)
        return bounds.sauer(self.d_vc)(n) if known is None else math.log(known)


def cover(n: int, features: int) -> int:
    """Cover's count 2·Σ C(N − 1, i) for i below D: the dichotomies of N points in general position in Z."""
    return 2 * sum(math.comb(n - 1, i) for i in range(features)) if n else 1


def intervals(n: int) -> int:
    return math.comb(n + 1, 2) + 1


def rectangles(n: int) -> int | None:
    """On two parallel diagonals, a rectangle picks any interval of each.

    Only the order of the points along each axis matters, and a search of every order finds nothing better.
    """
    return intervals(n // 2) * intervals(n - n // 2) if n <= RECTANGLES_SEARCHED_TO else None


def _linear(features: Sequence[Feature]) -> HypothesisSet:
    return HypothesisSet(partial(Linear, features), partial(cover, features=len(features)), len(features))


def _polynomials(order: int) -> HypothesisSet:
    return _linear([((degree - b, b),) for degree in range(order + 1) for b in range(degree + 1)])


_LEFT, _RIGHT, _DOWN, _UP = (-1, 0), (1, 0), (0, -1), (0, 1)
_ONE, _X1_SQUARED, _X2_SQUARED = (0, 0), (2, 0), (0, 2)

SETS = {
    "rays": HypothesisSet(partial(Enclosing, [_LEFT]), lambda n: n + 1, 1, inputs=1),
    "intervals": HypothesisSet(partial(Enclosing, [_LEFT, _RIGHT]), intervals, 2, inputs=1),
    "lines": _polynomials(1),
    "rectangles": HypothesisSet(partial(Enclosing, [_LEFT, _RIGHT, _DOWN, _UP]), rectangles, 4),
    "convex": HypothesisSet(partial(Enclosing, None), lambda n: 1 << n, None),
    "circles": _linear([(_ONE,), (_X1_SQUARED, _X2_SQUARED)]),
    "ellipses": _linear([(_ONE,), (_X1_SQUARED,), (_X2_SQUARED,)]),
    "quadratic": _polynomials(2),
    "cubic": _polynomials(3),
}
