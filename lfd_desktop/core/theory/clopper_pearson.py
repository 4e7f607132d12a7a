"""The exact binomial interval. scipy has it too, but importing that would slow the window's start by a fifth."""

import math
from functools import lru_cache

import numpy as np


@lru_cache(1024)
def exact_interval(mistakes: int, n: int, delta: float) -> tuple[float, float]:
    """Every E_out under which this count lies in neither δ/2 tail of the binomial."""
    return _least_chance(mistakes, n, delta / 2), 1 - _least_chance(n - mistakes, n, delta / 2)


def _least_chance(k: int, n: int, tail: float) -> float:
    """The p at which P[k or more of n] = tail. Its logarithm is concave in s = ln(p / (1 − p)), so Newton converges."""
    if k == 0:
        return 0.0
    i = np.arange(k, min(n, k + 10 * math.isqrt(n) + 10) + 1)  # later terms are lost to rounding
    log_ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    more_ways = np.r_[0, np.log((n - i[:-1]) / i[1:]).cumsum()]
    s = math.log((k - 0.5) / (n - k + 0.5))
    for _ in range(100):
        terms = np.exp(more_ways + (i - k) * s)
        log_tail = log_ways + k * s + math.log(terms.sum()) - n * math.log1p(math.exp(s))
        step = (log_tail - math.log(tail)) / float(terms @ i / terms.sum() - n / (1 + math.exp(-s)))
        s -= step
        if abs(step) < 1e-8:
            break
    return 1 / (1 + math.exp(-s))
