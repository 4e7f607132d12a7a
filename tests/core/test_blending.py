from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.voting import bootstrap, times_drawn
from lfd_desktop.core.models.linear import Linear
from lfd_desktop.core.models.votes import Members, Vote, answers, linear_alphas


def test_a_score_of_zero_or_nan_abstains():
    assert answers(np.array([2, -1e-300, 0, np.nan]), is_regression=False).tolist() == [1, -1, 0, 0]


def test_a_members_draws_do_not_depend_on_its_batch():
    assert (bootstrap(Streams(3), 0, 9, 50, 20)[4:7] == bootstrap(Streams(3), 4, 3, 50, 20)).all()


def test_draws_are_uniform_and_miss_about_one_point_in_e():
    counts = times_drawn(bootstrap(Streams(0), 0, 400, 100, 100), 100)
    assert (counts.sum(axis=1) == 100).all()
    assert chisquare(counts.sum(axis=0)).pvalue > 0.01
    assert (counts == 0).mean() == pytest.approx(0.99**100, abs=0.006)


@given(st.integers(0, 999))
def test_alphas_are_the_best_of_every_non_negative_support(seed):
    rng = np.random.default_rng(seed)
    g, y = rng.normal(size=(12, 4)) * [1, 100, 1, 0.01], rng.normal(size=12)
    fits = [np.linalg.lstsq(g * used, y)[0] * used for used in product((0, 1), repeat=4)]
    best = min((fit for fit in fits if (fit >= 0).all()), key=lambda fit: ((g @ fit - y) ** 2).sum())
    assert linear_alphas(g, y) == pytest.approx(best, abs=1e-8)


def test_members_that_deserve_equal_weights_tie_exactly():
    g = np.array([[1.0, 1]] * 5 + [[1, -1], [-1, 1]] * 3)
    alphas = linear_alphas(g, np.ones(11))
    assert alphas[0] == alphas[1] > 0


def test_the_vote_on_a_grid_is_the_vote_at_its_points_however_it_was_reached():
    rng, ticks = np.random.default_rng(0), np.linspace(-1, 1, 9)
    groups = [(Polynomial.full(1, 2), rng.normal(size=(3, 3))), (Polynomial.full(2, 2), rng.normal(size=(2, 6)))]
    each = [h for features, w in groups for h in Linear(features, w).each()]
    members, real = Members(each, is_regression=False), Members(each, is_regression=True)
    for alphas, across in product(rng.integers(0, 3, (6, 5)).astype(float), (ticks, ticks, ticks[1:])):
        x = np.dstack(np.meshgrid(across, ticks)).reshape(-1, 2)
        scores = np.hstack([features(x) @ w.T for features, w in groups])
        assert (Vote(members, alphas, 1).on_grid(across, ticks).ravel() == np.sign(scores) @ alphas).all()
        assert Vote(real, alphas).on_grid(across, ticks).ravel() == pytest.approx(scores @ alphas / alphas.sum())
