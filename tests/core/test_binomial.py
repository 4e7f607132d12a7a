import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom, chisquare

from lfd_desktop.core.theory import binomial
from lfd_desktop.core.theory.finite_sets import best_of_first, heads, mistakes_of_each


def test_a_gap_of_exactly_epsilon_is_not_bad():
    assert abs(0.8 - 0.5) > 0.3
    assert binomial.good_counts(10, 0.5, 0.3) == (2, 8)


@given(st.integers(1, 60), st.integers(0, 100), st.integers(1, 100))
def test_the_tail_is_the_sum_in_fractions_and_under_hoeffding(n, mu, epsilon):
    p, gap = Fraction(mu, 100), Fraction(epsilon, 100)
    exact = sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if abs(Fraction(k, n) - p) > gap)
    assert math.exp(binomial.log_tail(n, mu / 100, epsilon / 100)) == pytest.approx(float(exact), rel=1e-10, abs=0)
    assert exact <= 2 * math.exp(-2 * gap**2 * n)


def test_a_large_n_keeps_its_digits_far_into_the_tail():
    expected = binom.cdf(37_999, 100_000, 0.4) + binom.sf(42_000, 100_000, 0.4)
    assert math.exp(binomial.log_tail(100_000, 0.4, 0.02)) == pytest.approx(expected, rel=1e-7, abs=0)
    assert -math.inf < binomial.log_tail(100_000, 0.4, 0.3) < -10_000


def test_the_largest_of_three_counts_by_enumeration():
    one, expected = binom.pmf(range(5), 4, 0.3), np.zeros(5)
    for counts in product(range(5), repeat=3):
        expected[max(counts)] += one[list(counts)].prod()
    assert binomial.chances_of_largest(one, 3) == pytest.approx(expected)


def test_the_largest_keeps_both_of_its_tiny_tails():
    chances = binomial.chances_of_largest(binom.pmf(range(101), 100, 0.5), 3)
    assert chances[[0, -1]] == pytest.approx([2.0**-300, 3 * 2.0**-100], rel=1e-9, abs=0)


@pytest.mark.parametrize("flips", [1, 5, 63, 64, 65, 200])
def test_heads_are_binomial(flips):
    counts = np.bincount(heads(np.random.default_rng(0), 200, 200, flips).ravel(), minlength=flips + 1)
    expected = binom.pmf(range(flips + 1), flips, 0.5)
    common = expected > 5e-4
    assert len(counts) == flips + 1
    assert chisquare(counts[common], expected[common] / expected[common].sum() * counts[common].sum()).pvalue > 0.001


def test_the_best_of_the_first_m_is_the_earliest_with_the_fewest_mistakes():
    rng = np.random.default_rng(0)
    w, z, y = rng.normal(size=(4, 30, 3)), rng.normal(size=(4, 9, 3)), rng.choice([-1.0, 1], (4, 9))
    mistakes = np.empty((4, 30), dtype=np.int64)
    assert len(list(mistakes_of_each(w, z, y, 300, mistakes))) == 4
    assert mistakes.tolist() == [[(np.sign(z[b] @ h) != y[b]).sum() for h in w[b]] for b in range(4)]
    best = best_of_first(mistakes, np.array([1, 7, 30]))
    assert best.tolist() == [[run[:m].argmin() for m in (1, 7, 30)] for run in mistakes]
