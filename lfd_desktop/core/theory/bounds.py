"""How far a measured error can be from E_out. Growth functions are passed as logarithms, since they overflow."""

import math
from bisect import bisect_left
from collections.abc import Callable

import numpy as np

LogGrowth = Callable[[int], float]  # N → ln m_H(N)


def hoeffding_epsilon(n: int, delta: float, m: int = 1) -> float:
    """ε = √(ln(2M/δ) / 2N): Hoeffding for one fixed hypothesis, the union bound for M."""
    return math.sqrt(math.log(2 * m / delta) / (2 * n))


def hoeffding_log_probability(n: int, epsilon: float, m: int = 1) -> float:
    """The logarithm of 2M·exp(−2ε²N), which bounds P[|E_in − E_out| > ε]."""
    return math.log(2 * m) - 2 * epsilon**2 * n


def sauer(d_vc: int) -> LogGrowth:
    """m_H(N) ≤ Σ C(N, i) for i up to d_vc."""

    def log_growth(n: int) -> float:
        i = np.arange(1, min(d_vc, n) + 1)
        log_terms = np.log((float(n) - i + 1) / i).cumsum()
        largest = log_terms.max(initial=0)
        return float(largest + math.log(math.exp(-largest) + np.exp(np.maximum(log_terms - largest, -700)).sum()))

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


def rademacher_epsilon(n: int, delta: float, log_growth: LogGrowth) -> float:
    """ε = √(2·ln(2N·m_H(N))/N) + √((2/N)·ln(1/δ)) + 1/N."""
    return math.sqrt(2 * (math.log(2 * n) + log_growth(n)) / n) + math.sqrt(2 / n * math.log(1 / delta)) + 1 / n


def parrondo_epsilon(n: int, delta: float, log_growth: LogGrowth) -> float:
    """Parrondo and Van den Broek: the positive root of ε² = (2ε + ln(6·m_H(2N)/δ))/N."""
    return (1 + math.sqrt(1 + n * (math.log(6 / delta) + log_growth(2 * n)))) / n


def devroye_epsilon(n: int, delta: float, log_growth: LogGrowth) -> float:
    """The positive root of ε² = (4ε(1 + ε) + ln(4·m_H(N²)/δ))/2N. Up to N = 2 there is none: any ε passes."""
    if n <= 2:
        return math.inf
    return (1 + math.sqrt(1 + (n - 2) / 2 * (math.log(4 / delta) + log_growth(n * n)))) / (n - 2)


# Each as ε(N, δ, m_H). All but Hoeffding cover a g that was chosen by the N points.
EPSILONS: dict[str, Callable[[int, float, LogGrowth], float]] = {
    "hoeffding": lambda n, delta, _: hoeffding_epsilon(n, delta),
    "vc": vc_epsilon,
    "rademacher": rademacher_epsilon,
    "parrondo": parrondo_epsilon,
    "devroye": devroye_epsilon,
}


def sample_size(epsilon_at: Callable[[int], float], epsilon: float) -> int:
    """The smallest N at which a bound that falls with N is at most ε."""
    enough = 1
    while epsilon_at(enough) > epsilon:
        enough *= 2
    return bisect_left(range(enough), True, lo=1, key=lambda n: epsilon_at(n) <= epsilon)


def hoeffding_size(epsilon: float, delta: float, m: int = 1) -> int:
    """The smallest N at which 2M·exp(−2ε²N) is at most δ."""
    return sample_size(lambda n: hoeffding_epsilon(n, delta, m), epsilon)
