import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge

from lfd_desktop.core.learning.ridge_path import leave_one_out, ridge_path
from lfd_desktop.core.learning.solvers import ridge, triangle

LAMBDAS = np.array([1e-4, 0.1, 30])


def problem(seed, n, d):
    rng = np.random.default_rng(seed)
    return np.c_[np.ones(n), rng.normal(size=(n, d - 1))], rng.normal(size=n)


@given(st.integers(0, 999), st.integers(2, 30), st.integers(2, 12), st.booleans())
def test_the_path_is_scikit_learns_ridge_at_every_lambda(seed, n, d, free):
    z, y = problem(seed, n, d)
    path = ridge_path(*triangle(z[None], y[None]), LAMBDAS, free)[0]
    for w, lam in zip(path, LAMBDAS, strict=True):
        fit = Ridge(lam, fit_intercept=free, solver="svd").fit(z[:, free:], y)
        assert w == pytest.approx(np.r_[[fit.intercept_] * free, fit.coef_], abs=1e-7)


def test_lambda_zero_is_the_pseudo_inverse():
    z, y = problem(0, 4, 9)
    assert ridge_path(*triangle(z[None], y[None]), np.array([0.0, 1.0]))[0, 0] == pytest.approx(np.linalg.pinv(z) @ y)


def test_a_freed_constant_alone_is_the_mean():
    z, y = problem(0, 7, 1)
    assert ridge_path(*triangle(z[None], y[None]), LAMBDAS, free_bias=True).ravel() == pytest.approx([y.mean()] * 3)


def test_features_of_wildly_different_sizes_lose_nothing():
    z, y = problem(1, 40, 6)
    units = 10.0 ** np.array([0, 20, 4, 16, 8, 12])
    w = ridge_path(*triangle(z[None] * units, y[None]), np.array([1e-12]))[0, 0]
    assert w * units == pytest.approx(np.linalg.lstsq(z, y)[0])


@given(st.integers(0, 999), st.integers(2, 16), st.integers(1, 8), st.sampled_from([0, 1e-3, 5]), st.booleans())
def test_leaving_one_out_equals_refitting_wherever_it_claims_to(seed, n, d, lam, free):
    z, y = problem(seed, n, d)
    lambdas = np.where(np.arange(d) < free, 0.0, lam)
    w, holds = leave_one_out(z, y, lambdas)
    assert holds.all() or (n <= d + 1 and lam == 0)
    for row in np.flatnonzero(holds):
        refit = ridge(np.delete(z, row, 0)[None], np.delete(y, row)[None], lambdas)[0]
        assert w[row] == pytest.approx(refit, rel=1e-6, abs=1e-7)


def test_the_formula_is_not_trusted_at_a_point_that_alone_decides_a_weight():
    z, y = problem(0, 10, 3)
    z[:, 2] = np.arange(10) == 4
    assert np.flatnonzero(~leave_one_out(z, y, np.zeros(3))[1]).tolist() == [4]
