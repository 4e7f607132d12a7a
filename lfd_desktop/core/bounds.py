"""How far a measured error can be from E_out. Growth functions are passed as logarithms, since they overflow."""

import math
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache

import numpy as np

LogGrowth = Callable[[int], float]  # N → ln m_H(N)


def hoeffding_epsilon(n: int, delta: float, m: int = 1) -> float:
    """ε = √(ln(2M/δ) / 2N): Hoeffding for one fixed hypothesis, the union bound for M."""
    return math.sqrt(math.log(2 * m / delta) / (2 * n))


def hoeffding_log_probability(n: int, epsilon: float, m: int = 1) -> float:
    """The logarithm of 2M·exp(−2ε²N), which bounds P[|E_in − E_out| > ε]."""
    return math.log(2 * m) - 2 * epsilon**2 * n


@lru_cache(1024)
def exact_interval(mistakes: int, n: int, delta: float) -> tuple[float, float]:
    """Clopper–Pearson: every E_out under which this count lies in neither δ/2 tail of the binomial."""
    from scipy.special import betainccinv, betaincinv  # slow to import

    low = betaincinv(mistakes, n - mistakes + 1, delta / 2) if mistakes > 0 else 0
    high = betainccinv(mistakes + 1, n - mistakes, delta / 2) if mistakes < n else 1
    return float(low), float(high)


def sauer(d_vc: int) -> LogGrowth:
    """m_H(N) ≤ Σ C(N, i) for i up to d_vc."""

    def log_growth(n: int) -> float:
        i = np.arange(1, min(d_vc, n) + 1)
        return float(np.logaddexp.reduce(np.log((float(n) - i + 1) / i).cumsum(), initial=0))

    return log_growth


def power(d_vc: int) -> LogGrowth:
    """m_H(N) ≈ N^d_vc, as course homework has it."""
    return lambda n: d_vc * math.log(n)


GROWTH = {"sauer": sauer, "power": power}


def vc_epsilon(n: int, delta: float, log_growth: LogGrowth) -> float:
    """ε = √((8/N)·ln(4·m_H(2N)/δ))."""
    return math.sqrt(8 / n * (math.log(4 / delta) + log_growth(2 * n)))


def vc_log_probability(n: int, epsilon: float, log_growth: LogGrowth) -> float:
    """The logarithm of 4·m_H(2N)·exp(−ε²N/8)."""
    return math.log(4) + log_growth(2 * n) - epsilon**2 * n / 8


def sample_size(epsilon_at: Callable[[int], float], epsilon: float) -> int:
    """The smallest N at which a bound that falls with N is at most ε."""
    enough = 1
    while epsilon_at(enough) > epsilon:
        enough *= 2
    return bisect_left(range(enough), True, lo=1, key=lambda n: epsilon_at(n) <= epsilon)
