import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lfd_desktop.core.theory import bounds

sizes, deltas, dimensions = st.integers(3, 10**7), st.floats(1e-9, 0.9), st.integers(1, 200)


def test_hoeffding_for_the_bin():
    assert math.exp(bounds.hoeffding_log_probability(100, 0.1)) == pytest.approx(0.2707, abs=5e-5)


@pytest.mark.parametrize(("m", "n"), [(1, 840), (10, 1301), (100, 1761)])
def test_sample_size_of_the_union_bound(m, n):
    assert bounds.sample_size(lambda k: bounds.hoeffding_epsilon(k, 0.03, m), 0.05) == n


@pytest.mark.parametrize(
    ("growth", "d_vc", "epsilon", "n"),
    [("power", 10, 0.05, 452_957), ("sauer", 10, 0.05, 400_700), ("sauer", 3, 1, 160), ("sauer", 3, 0.1, 28_341)],
)
def test_sample_size_of_the_vc_bound(growth, d_vc, epsilon, n):
    assert bounds.sample_size(lambda k: bounds.vc_epsilon(k, 0.05, bounds.GROWTH[growth](d_vc)), epsilon) == n


@pytest.mark.parametrize(
    ("name", "epsilon"), [("vc", 0.632175), ("rademacher", 0.331309), ("parrondo", 0.223698), ("devroye", 0.215228)]
)
def test_the_four_bounds_of_the_homework(name, epsilon):
    assert bounds.EPSILONS[name](10_000, 0.05, bounds.power(50)) == pytest.approx(epsilon, abs=5e-7)


@pytest.mark.parametrize(("d_vc", "widths"), [(3, (2.338, 1.216, 0.451)), (6, (2.809, 1.537, 0.589))])
def test_vc_half_widths(d_vc, widths):
    assert [bounds.vc_epsilon(n, 0.05, bounds.sauer(d_vc)) for n in (20, 100, 1000)] == pytest.approx(widths, abs=5e-4)


@given(st.integers(0, 10**14) | st.integers(0, 300), dimensions)
def test_sauers_sum_equals_exact_integers(n, d_vc):
    exact = sum(math.comb(n, i) for i in range(d_vc + 1))
    assert bounds.sauer(d_vc)(n) == pytest.approx(math.log(exact), rel=1e-11, abs=1e-12)


@given(sizes, deltas, dimensions)
def test_the_implicit_bounds_solve_their_equations(n, delta, d_vc):
    growth = bounds.sauer(d_vc)
    e = bounds.parrondo_epsilon(n, delta, growth)
    assert e**2 == pytest.approx((2 * e + math.log(6 / delta) + growth(2 * n)) / n)
    e = bounds.devroye_epsilon(n, delta, growth)
    assert e**2 == pytest.approx((4 * e * (1 + e) + math.log(4 / delta) + growth(n**2)) / (2 * n))


def test_devroye_says_nothing_of_two_points():
    assert bounds.devroye_epsilon(2, 0.05, bounds.sauer(3)) == math.inf


@given(sizes, deltas, dimensions)
def test_epsilon_and_probability_are_inverses(n, delta, d_vc):
    growth = bounds.sauer(d_vc)
    assert bounds.vc_log_probability(n, bounds.vc_epsilon(n, delta, growth), growth) == pytest.approx(math.log(delta))
    assert bounds.hoeffding_log_probability(n, bounds.hoeffding_epsilon(n, delta, d_vc), d_vc) == pytest.approx(
        math.log(delta)
    )


@given(st.sampled_from(list(bounds.EPSILONS)), st.floats(1e-3, 0.9), deltas, dimensions)
def test_a_sample_size_is_the_first_that_is_enough(name, epsilon, delta, d_vc):
    def at(n):
        return bounds.EPSILONS[name](n, delta, bounds.sauer(d_vc))

    n = bounds.sample_size(at, epsilon)
    assert at(n) <= epsilon
    assert n == 1 or at(n - 1) > epsilon
