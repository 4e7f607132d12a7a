import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from lfd_desktop.core.theory.summary import Moments, Summary, Tally, all_but, summarize

samples = st.lists(st.integers(-1000, 1000), min_size=2, max_size=60).map(lambda values: np.array(values) / 7)


@given(samples)
def test_a_summary_agrees_with_scipy(values):
    expected = values.mean(), stats.sem(values), np.median(values), values.std(ddof=1)
    assert summarize(values) == pytest.approx(expected, abs=1e-9)


def test_what_is_undefined_is_none():
    assert summarize(np.empty(0)) == Summary()
    assert summarize(np.array([2.0])) == Summary(2, None, 2, None)
    assert summarize(np.array([1, 2, np.inf])) == Summary(median=2)
    assert summarize(np.array([0, 2e250])).se == pytest.approx(1e250)


@given(samples, st.floats(0, 0.99))
def test_all_but_is_the_least_value_that_few_enough_exceed(values, share):
    allowed = [value for value in values if (values > value).sum() <= share * len(values) + 1e-9]
    assert all_but(values, share) == min(allowed)


def test_moments_in_batches_equal_those_of_all_rows():
    rows, moments = np.random.default_rng(0).normal(1e6, 2, (100, 3)), Moments()
    for batch in np.split(rows, [1, 30]):
        moments.add(batch)
    assert moments.mean == pytest.approx(rows.mean(axis=0))
    assert moments.variance == pytest.approx(rows.var(axis=0))


def test_a_tally_shows_only_the_runs_made():
    tally = Tally(10)
    tally.add(a=np.array([1, 2]), b=None)
    tally.add(a=np.array([3]), b=None)
    assert (tally.count, tally["a"].tolist(), tally["b"].tolist()) == (3, [1, 2, 3], [])
