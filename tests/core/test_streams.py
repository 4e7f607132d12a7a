"""Seeded results must not move with the batch size or with numpy's version."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.theory.binomial import draw_counts


@given(st.integers(0, 200), st.integers(1, 90), st.sampled_from([1, 7, 1000, 40_000]))
def test_a_runs_numbers_do_not_depend_on_its_batch(first, runs, size):
    runs, first = (runs, first) if size < 40_000 else (2, first % 3)
    for draw in (Streams.uniform, Streams.normal):
        assert np.array_equal(
            draw(Streams(5, 1, first), "a", runs, size), draw(Streams(5, 1), "a", first + runs, size)[first:]
        )


def steps_of(streams, runs, steps=2000):
    return np.array(list(islice(streams.each_step("pick", runs), steps)))


def test_each_run_has_its_own_uniform_steps_and_run_0_the_generators():
    draws = steps_of(Streams(3), 40)
    assert np.array_equal(draws[:, 0], Streams(3)("pick").random(2000))
    assert np.array_equal(draws[:, 17:20], steps_of(Streams(3, first=17), 3))
    assert stats.kstest(draws.ravel(), "uniform").pvalue > 0.01
    assert np.abs(np.corrcoef(draws.T) - np.eye(40)).max() < 0.1
    assert np.array_equal(steps_of(Streams(3, alike=True), 3), draws[:, [0, 0, 0]])


def test_the_draws_in_use_are_what_they_always_were():
    """If numpy changes one of these, saved runs and lessons change with it."""
    streams = Streams(1)
    assert streams.uniform("a", 1, 2)[0].tolist() == [0.7925315220033999, 0.5366386807398462]
    assert streams.normal("a", 1, 2)[0].tolist() == pytest.approx([-0.7335217043312737, -0.3910367704913806], abs=1e-15)
    assert streams("a").permutation(8).tolist() == [1, 6, 3, 7, 4, 2, 0, 5]
    assert streams._replace(first=40_000).uniform("a", 1).tolist() == [0.17758309750924006]
    assert next(draw_counts(streams("a"), 100, 0.4, [6])).tolist() == [44, 40, 37, 42, 42, 43]


@pytest.mark.parametrize(("n", "mu"), [(10, 0.4), (1000, 0.02), (5, 0), (5, 1)])
def test_counts_of_red_are_binomial(n, mu):
    red = next(draw_counts(np.random.default_rng(0), n, mu, [100_000]))
    assert np.bincount(red, minlength=n + 1) / 1e5 == pytest.approx(stats.binom.pmf(range(n + 1), n, mu), abs=0.005)
