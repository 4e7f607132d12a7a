"""Feature transforms z = Φ(x)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, groupby
from typing import Protocol

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.polynomial.polynomial import polyvander

from lfd_desktop.core.arrays import Floats

Term = tuple[tuple[int, int], ...]  # (input, power) pairs: x₁²x₂ is ((0, 2), (1, 1)), and the constant is ()
Function = Callable[[Sequence[Floats]], Floats]  # of the columns x₁ … x_d


class Features(Protocol):
    @property
    def names(self) -> tuple[str, ...]: ...

    def __call__(self, x: Floats) -> Floats:
        """Φ(x): (…, N, d) → (…, N, D)."""

    def on_grid(self, w: Floats, x1: Floats, x2: Floats) -> Floats:
        """The score wᵀΦ(x) of two inputs at every crossing, a row for each x₂."""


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

    def as_line(self, w: Floats) -> Floats:
        """The weights of a first-order polynomial in the units of x itself."""
        slopes = w[..., 1:] / self.radius
        return np.concatenate([w[..., :1] - slopes @ np.array(self.centre)[:, None], slopes], axis=-1)

    @cached_property
    def _cells(self) -> tuple[list[int], list[int]]:
        return [dict(term).get(1, 0) for term in self.terms], [dict(term).get(0, 0) for term in self.terms]

    def _powers(self, x_i: Floats, i: int) -> Floats:
        u = (x_i - self.centre[i]) / self.radius[i]
        return np.asarray((legvander if self.legendre else polyvander)(u, self.order), dtype=float)


@dataclass(frozen=True)
class Functions:
    """Any list of functions of x. One may be undefined somewhere, and gives NaN or ±inf there."""

    names: tuple[str, ...]
    functions: tuple[Function, ...]

    @np.errstate(all="ignore")
    def __call__(self, x: Floats) -> Floats:
        columns = list(np.moveaxis(x, -1, 0))
        z = [np.broadcast_to(function(columns), x.shape[:-1]) for function in self.functions]
        return np.stack(z, axis=-2).swapaxes(-1, -2)

    @np.errstate(all="ignore")
    def on_grid(self, w: Floats, x1: Floats, x2: Floats) -> Floats:
        scores = np.zeros((len(x2), len(x1)))
        for w_j, function in zip(w, self.functions, strict=True):
            scores += w_j * function([x1[None, :], x2[:, None]])
        return scores
