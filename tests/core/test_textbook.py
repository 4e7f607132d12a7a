"""The batched engine takes the very steps of the plain algorithms."""

from functools import partial
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsRegressor

from lfd_desktop import fit
from lfd_desktop.core import textbook
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.losses import LOGISTIC, SQUARED, Objective
from lfd_desktop.core.learning.training import Training
from lfd_desktop.core.learning.updates import Recipe
from lfd_desktop.core.learning.voting import Bagging
from lfd_desktop.core.models.neighbours import Neighbours, Remembering
from lfd_desktop.core.work import finish

PHI, seeds = Polynomial.full(2, 2), st.integers(0, 9999)
GRADIENTS = {LOGISTIC: textbook.logistic_gradient, SQUARED: textbook.squared_gradient}
PAIRS = {
    "pla": (Recipe("pla"), textbook.pla),
    "pocket": (Recipe("pocket"), textbook.pocket),
    "ridge": (Recipe("solve", Objective(SQUARED, 0.3)), partial(textbook.linear_regression, lam=0.3)),
    "least squares": (Recipe("solve", Objective(SQUARED)), textbook.linear_regression),
    "newton": (Recipe("solve", Objective(LOGISTIC, 0.3)), partial(textbook.newton, lam=0.3)),
    **{
        f"{name} {loss is LOGISTIC}": (
            Recipe(name, Objective(loss, 0.3), eta=0.05),
            partial(plain, gradient=gradient, eta=0.05, lam=0.3),
        )
        for name, plain in (("gd", textbook.gradient_descent), ("sgd", textbook.sgd))
        for loss, gradient in GRADIENTS.items()
    },
}


def points_of(seed, n=25):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (n, 2))
    return x, np.sign(x[:, 0] + rng.normal(0, 0.4, n))


@pytest.mark.parametrize("name", PAIRS)
@given(seeds)
def test_a_linear_learner_takes_the_textbooks_steps(name, seed):
    (recipe, plain), (x, y) = PAIRS[name], points_of(seed)
    frames = list(Training(PHI, recipe._replace(steps=60, pick="cyclic")).steps(Sample(x[None], y[None]), Streams(0)))
    ours = np.array([frame.g.numbers() for frame in frames[1:]])
    assert len(ours)
    assert ours == pytest.approx(np.array(list(islice(plain(PHI(x), y), len(ours)))), abs=1e-7)


@given(seeds, st.integers(1, 30), st.sampled_from([1, 2, 4, 1000]))
def test_neighbours_are_the_textbooks_even_among_ties(seed, k, grain):
    x, y = points_of(seed, 40)
    x, at = np.round(x * grain), np.round(points_of(seed + 1)[0] * grain)
    plain = [textbook.nearest_neighbours(x, y, spot, k) for spot in (*x, *at)]
    assert Neighbours(x, y, k, np.ones(2)).scores(np.r_[x, at])[0] == pytest.approx(plain)


@given(seeds, st.integers(1, 9))
def test_neighbours_are_scikit_learns(seed, k):
    rng = np.random.default_rng(seed)
    x, y, at = rng.normal(size=(50, 5)), rng.normal(size=50), rng.normal(size=(30, 5))
    assert Neighbours(x, y, k, np.ones(5)).scores(at)[0] == pytest.approx(KNeighborsRegressor(k).fit(x, y).predict(at))


@pytest.mark.parametrize(("n", "k"), [(20, 1), (300, 1), (300, 9), (5000, 1)])
def test_neighbours_on_a_grid_miss_almost_no_crossing(n, k):
    g, x1, x2 = Neighbours(*points_of(0, n), k, np.ones(2)), np.linspace(-1, 1, 203), np.linspace(-1.2, 0.7, 190)
    exact = g.scores(np.dstack(np.meshgrid(x1, x2)).reshape(-1, 2)).reshape(190, 203)
    assert (np.sign(g.on_grid(x1, x2)) != np.sign(exact)).mean() < 5e-4


@given(seeds)
def test_bagging_is_the_textbooks(seed):
    (x, y), streams = points_of(seed), Streams(seed)
    fit = finish(Bagging(Remembering(3, np.ones(2)), 6, None, 4, False).fit(Sample(x[None], y[None]), streams))
    members = list(
        textbook.bagging(x, y, lambda x, y: partial(textbook.nearest_neighbours, x, y, k=3), 6, streams("bootstrap"))
    )
    assert np.sign(fit.g.scores(x)[0]).tolist() == [textbook.vote(members, np.ones(6), at) for at in x]


@pytest.mark.parametrize("optimizer", ["plain", "momentum", "adam"])
@pytest.mark.parametrize("batch", [1, 4, 30])
def test_a_linear_model_takes_batches_and_optimizers_as_a_network_without_layers_does(optimizer, batch):
    g = fit(
        target="sine", n=10, learner="sgd", pick="cyclic", batch=batch, optimizer=optimizer, eta=0.05, lam=1, steps=25
    )
    step, z = getattr(textbook, f"{optimizer}_step"), np.c_[np.ones(10), g.x]
    plain = textbook.train_network([np.zeros((1, 2))], z, g.y, step, 0.05, min(batch, 10), 1)
    assert g.trace[1:] == pytest.approx(np.array([next(plain)[0][0] for _ in range(25)]), abs=1e-7)


@pytest.mark.parametrize("optimizer", ["momentum", "adam"])
@pytest.mark.parametrize("learner", ["gd", "sgd"])
def test_their_automatic_rates_do_not_diverge(learner, optimizer):
    for target, order in (("circle", 3), ("sine", 8)):
        values = fit(
            target=target, order=order, learner=learner, optimizer=optimizer, batch=8, steps=300, repeat=5
        ).values
        assert values["diverged"] == 0 and values["e_in"] < values["baseline"]
