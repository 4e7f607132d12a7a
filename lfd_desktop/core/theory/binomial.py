"""The bin, exactly: how the number of red marbles among N is distributed, and which numbers are bad."""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from lfd_desktop.core.arrays import Floats, Ints, Mask


def good_counts(n: int, mu: float, epsilon: float) -> tuple[int, int]:
    """The least and the greatest k with |k/N − μ| ≤ ε.

    μ and ε are read as the decimals that were typed, since in floats |0.8 − 0.5| > 0.3.
    """
    centre, reach = Fraction(str(mu)), Fraction(str(epsilon))
    return max(math.ceil(n * (centre - reach)), 0), min(math.floor(n * (centre + reach)), n)


def bad_counts(n: int, mu: float, epsilon: float) -> Mask:
    """For k = 0 … N, whether |k/N − μ| > ε."""
    (least, greatest), k = good_counts(n, mu, epsilon), np.arange(n + 1)
    return (k < least) | (k > greatest)


def log_chances(n: int, mu: float) -> Floats:
    """ln P[k red] = ln C(N, k) + k·ln μ + (N − k)·ln(1 − μ), for k = 0 … N."""
    k = np.arange(n + 1)
    if mu in (0, 1):
        return np.where(k == n * mu, 0, -np.inf)
    log_ways = np.r_[0, np.log((n - k[:-1]) / k[1:]).cumsum()]
    return log_ways + k * math.log(mu) + (n - k) * math.log1p(-mu)


def log_tail(n: int, mu: float, epsilon: float) -> float:
    """ln P[|ν − μ| > ε], which is −∞ where no sample is bad."""
    terms = log_chances(n, mu)[bad_counts(n, mu, epsilon)]
    largest = terms.max(initial=-np.inf)
    if largest == -np.inf:
        return -math.inf
    return min(float(largest + np.log(np.exp(terms[terms > largest - 50] - largest).sum())), 0.0)


@np.errstate(divide="ignore")
def chance_of_any(p: np.typing.ArrayLike, m: int) -> Floats:
    """1 − (1 − p)^M, without losing a tiny p to rounding."""
    return -np.expm1(m * np.log1p(-np.minimum(p, 1)))


def chances_of_largest(chances: Floats, m: int) -> Floats:
    """The distribution of the largest of M independent counts, from that of one."""
    at_most, at_least = chances.cumsum(), chances[::-1].cumsum()[::-1]
    from_below = np.diff(np.minimum(at_most, 1) ** m, prepend=0)
    from_above = -np.diff(chance_of_any(at_least, m), append=0)
    return np.abs(np.where(at_most**m < 0.5, from_below, from_above))  # each keeps the digits of its own tail


def draw_counts(rng: np.random.Generator, n: int, mu: float, sizes: Iterable[int]) -> Iterator[Ints]:
    """Batches of counts of red, by inverting the distribution: numpy's `binomial` differs between its versions."""
    at_most = np.exp(log_chances(n, mu)).cumsum()
    return (at_most[:-1].searchsorted(at_most[-1] * rng.random(size), side="right") for size in sizes)
