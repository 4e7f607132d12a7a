from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.linear_model import Lasso, Ridge

from lfd_desktop.core.learning.separability import separable
from lfd_desktop.core.learning.solvers import best_subset, lasso, least_squares, ridge
from lfd_desktop.core.theory.clopper_pearson import exact_interval

seeds = st.integers(0, 10_000)


def problem(seed, n=30, features=6):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(1, n, features)), rng.normal(size=(1, n))


@given(seeds, st.integers(1, 12), st.booleans())
def test_least_squares_is_the_pseudo_inverse(seed, n, twin):
    z, y = problem(seed, n)
    z[..., 0] = z[..., 1] if twin else z[..., 0]
    assert least_squares(z, y)[0] == pytest.approx(np.linalg.pinv(z[0], 1e-12) @ y[0], abs=1e-7)


@given(seeds, st.floats(1e-4, 1e3))
def test_ridge_and_lasso_match_scikit_learn(seed, lam):
    z, y = problem(seed)
    assert ridge(z, y, np.full(6, lam))[0] == pytest.approx(Ridge(lam, fit_intercept=False).fit(z[0], y[0]).coef_)
    peer = Lasso(lam / 60, fit_intercept=False, tol=1e-13, max_iter=100_000).fit(z[0], y[0]).coef_
    ours = lasso(z, y, np.full(6, lam))[0]
    assert ours == pytest.approx(peer, abs=1e-7)
    assert np.array_equal(ours == 0, peer == 0)


@given(seeds, st.integers(1, 6))
def test_best_subset_is_the_best_of_all(seed, k):
    z, y = problem(seed)
    w = best_subset(z, y, k)[0]
    least = min(np.linalg.lstsq(z[0][:, some], y[0])[1][0] for some in combinations(range(6), k))
    assert np.count_nonzero(w) == k
    assert ((z[0] @ w - y[0]) ** 2).sum() == pytest.approx(least)


def test_separability():
    corners = np.array([[1, -1, -1], [1, -1, 1], [1, 1, -1], [1, 1, 1.0]])
    assert separable(corners, np.array([1, -1, -1, 1.0]), 5) is False
    assert separable(corners, np.array([1, 1, 1, -1.0]), 5) is True
    assert separable(corners[[0, 0]], np.array([1, -1.0]), 5) is False
    hair = np.array([[1, 0.5, 0], [1, 0.5 + 1e-6, 0], [1, 0, 1.0]])
    assert separable(hair, np.array([1, -1, 1.0]), 5) is True


@given(st.sampled_from([1, 2, 7, 20, 500, 100_000]), st.floats(0, 1), st.sampled_from([1e-6, 0.05, 0.999]))
def test_exact_interval_matches_scipy(n, share, delta):
    k = round(share * n)
    assert exact_interval(k, n, delta) == pytest.approx(binomtest(k, n).proportion_ci(1 - delta), abs=1e-8)
