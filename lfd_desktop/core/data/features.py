"""Feature transforms z = Φ(x)."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, groupby
from typing import Protocol

import numpy as np
from numpy.polynomial import Legendre
from numpy.polynomial import Polynomial as Powers
from numpy.polynomial.legendre import legvander
from numpy.polynomial.polynomial import polyvander

from lfd_desktop.core.arrays import Floats

Term = tuple[tuple[int, int], ...]  # (input, power) pairs: x₁²x₂ is ((0, 2), (1, 1)), and the constant is ()
Function = Callable[[Sequence[Floats]], Floats]  # of the columns x₁ … x_d


class Features(Hashable, Protocol):
    @property
    def names(self) -> tuple[str, ...]: ...

    @property
    def effort(self) -> float:
        """Roughly the seconds that `on_grid` takes for each crossing."""

    def __call__(self, x: Floats) -> Floats:
        """Φ(x): (…, N, d) → (…, N, D)."""

    def on_grid(self, w: Floats, x1: Floats, x2: Floats) -> Floats:
        """The score wᵀΦ(x) of two inputs at every crossing, a row for each x₂."""


def begins_with(features: Features, first: Features) -> bool:
    """Whether `first` are the leading columns of `features`."""
    if features is first or not (isinstance(features, Polynomial) and isinstance(first, Polynomial)):
        return features is first
    same_inputs = (features.centre, features.radius, features.legendre) == (first.centre, first.radius, first.legendre)
    return same_inputs and features.terms[: len(first.terms)] == first.terms


def feature_count(order: int, inputs: int) -> int:
    """C(Q + d, d), the constant included."""
    return math.comb(order + inputs, inputs)


def terms_up_to(order: int, inputs: int) -> tuple[Term, ...]:
    """The C(Q + d, d) terms of Φ_Q by degree: 1, x₁, x₂, x₁², x₁x₂, x₂², …"""
    return tuple(
        tuple((i, len(list(repeats))) for i, repeats in groupby(factors))
        for degree in range(order + 1)
        for factors in combinations_with_replacement(range(inputs), degree)
    )


def squares(inputs: int) -> tuple[Term, ...]:
    """1, x₁², x₂², …: circles and ellipses centred on the origin."""
    return ((), *(((i, 2),) for i in range(inputs)))


@dataclass(frozen=True)
class Polynomial:
    """Products of powers, or of Legendre polynomials, of u = (x − centre) / radius."""

    terms: tuple[Term, ...]
    centre: tuple[float, ...]
    radius: tuple[float, ...]
    legendre: bool = False
    effort = 3e-9

    @classmethod
    def full(cls, order: int, inputs: int, legendre: bool = False) -> "Polynomial":
        return cls(terms_up_to(order, inputs), (0.0,) * inputs, (1.0,) * inputs, legendre)

    @cached_property
    def order(self) -> int:
        return max(sum(power for _, power in term) for term in self.terms)

    @cached_property
    def names(self) -> tuple[str, ...]:
        def factor(i: int, power: int) -> str:
            if self.legendre:
                return f"L{power}(x{i + 1})"
            return f"x{i + 1}" if power == 1 else f"x{i + 1}^{power}"

        return tuple("*".join(factor(*pair) for pair in term) or "1" for term in self.terms)

    def __call__(self, x: Floats) -> Floats:
        powers = [self._powers(x[..., i], i) for i in range(x.shape[-1])]
        z = np.ones((*x.shape[:-2], len(self.terms), x.shape[-2]))
        for j, term in enumerate(self.terms):
            for i, power in term:
                z[..., j, :] *= powers[i][..., power]
        return z.swapaxes(-1, -2)  # each feature stays contiguous, which is what BLAS is fastest on

    def on_grid(self, w: Floats, x1: Floats, x2: Floats) -> Floats:
        table = np.zeros((self.order + 1, self.order + 1))
        table[self._cells] = w
        return self._powers(x2, 1) @ table @ self._powers(x1, 0).T

    def unscaled(self, w: Floats) -> Floats:
        """The weights of the same score on the same features of x itself, with no centre or radius. (…, D)."""
        place, basis = {term: j for j, term in enumerate(self.terms)}, Legendre if self.legendre else Powers
        for i, (centre, radius) in enumerate(zip(self.centre, self.radius, strict=True)):
            if (centre, radius) != (0, 1):
                u = basis([-centre / radius, 1 / radius])
                expanded, before, w = [basis.basis(q)(u).coef for q in range(self.order + 1)], w, np.zeros(w.shape)
                for j, powers in enumerate(map(dict, self.terms)):
                    for q, amount in enumerate(expanded[powers.get(i, 0)]):
                        if amount:
                            term = tuple(sorted(pair for pair in (powers | {i: q}).items() if pair[1]))
                            w[..., place[term]] += amount.real * before[..., j]
        return w

    @cached_property
    def _cells(self) -> tuple[list[int], list[int]]:
        return [dict(term).get(1, 0) for term in self.terms], [dict(term).get(0, 0) for term in self.terms]

    def _powers(self, x_i: Floats, i: int) -> Floats:
        u = (x_i - self.centre[i]) / self.radius[i]
        return np.asarray((legvander if self.legendre else polyvander)(u, self.order), dtype=float)


@dataclass(frozen=True, eq=False)
class Functions:
    """Any list of functions of x. One may be undefined somewhere, and gives NaN or ±inf there."""

    names: tuple[str, ...]
    functions: tuple[Function, ...]

    @property
    def effort(self) -> float:
        return 1.5e-9 * sum(map(len, self.names))

    @np.errstate(all="ignore")
    def __call__(self, x: Floats) -> Floats:
        columns = list(np.moveaxis(x, -1, 0))
        z = [np.broadcast_to(function(columns), x.shape[:-1]) for function in self.functions]
        return np.stack(z, axis=-2).swapaxes(-1, -2)

    @np.errstate(all="ignore")
    def on_grid(self, w: Floats, x1: Floats, x2: Floats) -> Floats:
        sums: dict[tuple[int, ...], Floats] = {}  # by shape, so that a function of one input costs one row
        for w_j, function in zip(w, self.functions, strict=True):
            term = w_j * function([x1[None, :], x2[:, None]])
            sums[term.shape] = sums.get(term.shape, 0) + term
        return sum(sums.values(), np.zeros((len(x2), len(x1))))
