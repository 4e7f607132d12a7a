import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import eval_legendre
from sklearn.preprocessing import PolynomialFeatures

from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.sample import ZSample
from lfd_desktop.core.geometry.conics import conic
from lfd_desktop.core.learning.losses import LOGISTIC, SQUARED, Objective
from lfd_desktop.core.learning.surface import slice_of_error
from lfd_desktop.core.work import finish

RNG = np.random.default_rng(0)


@given(st.integers(1, 6), st.integers(1, 4))
def test_monomials_match_scikit_learn_in_order(order, inputs):
    x = np.random.default_rng(order).uniform(-2, 2, (9, inputs))
    z = Polynomial.full(order, inputs)(x)
    assert z.shape[1] == math.comb(order + inputs, inputs)
    assert z == pytest.approx(PolynomialFeatures(order).fit_transform(x))


def test_names_and_legendre():
    assert Polynomial.full(2, 2).names == ("1", "x1", "x2", "x1^2", "x1*x2", "x2^2")
    x = RNG.uniform(-1, 1, (9, 1))
    assert Polynomial.full(20, 1, legendre=True)(x) == pytest.approx(eval_legendre(np.arange(21), x))


@pytest.mark.parametrize("legendre", [False, True])
def test_the_grid_shortcut_gives_the_same_scores(legendre):
    features = Polynomial(Polynomial.full(5, 2).terms, (3.0, -1.0), (2.0, 0.5), legendre)
    w, x1, x2 = RNG.normal(size=21), np.linspace(1, 5, 7), np.linspace(-2, 0, 4)
    assert features.on_grid(w, x1, x2) == pytest.approx(features(np.dstack(np.meshgrid(x1, x2))) @ w)


@pytest.mark.parametrize(
    ("w", "shape"),
    [
        ((0.6, 0, 0, -1, 0, -1), "circle"),
        ((0.6, 0.1, 0, -1, 0.3, -2), "ellipse"),
        ((0.6, 0, 0, -1, 0, 1), "hyperbola"),
        ((0, 0, 1, -1, 0, 0), "parabola"),
        ((0.6, 1, 1, 0, 0, 0), "line"),
        ((0, 0, 0, 0, 1, 0), "lines"),
        ((0.6, 0, 0, 1, 0, 1), "nothing"),
    ],
)
def test_conics(w, shape):
    assert conic(Polynomial.full(2, 2), np.array(w, dtype=float)) == shape


@pytest.mark.parametrize("loss", [LOGISTIC, SQUARED])
def test_a_slice_of_the_loss_is_the_loss(loss):
    sample = ZSample(RNG.uniform(-1, 1, (1, 50, 4)), RNG.choice([-1.0, 1.0], (1, 50)))
    through, axis = RNG.normal(size=4), np.linspace(-4, 5, 11)
    found = finish(slice_of_error(sample, loss, through, [1, 3], axis, axis))
    w = through.copy()
    w[[1, 3]] = axis[2], axis[7]
    assert found[7, 2] == pytest.approx(Objective(loss).mean_loss(sample, w[None])[0], rel=1e-4)
