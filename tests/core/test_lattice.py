import numpy as np
import pytest
from scipy.stats import norm

from lfd_desktop.core.data import shift, targets
from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.lattice import Estimator, lattice_of
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.models.linear import Linear

LINES, CUBICS = Polynomial.full(1, 2), Polynomial.full(3, 2)


def estimator(lattice, features):
    return lambda w, *more: Estimator(lattice)(Linear(features, w), *more)


@pytest.mark.parametrize("name", targets.TARGETS["classify"])
def test_the_lattice_agrees_with_the_fine_quadrature(name):
    rng, known = np.random.default_rng(0), targets.TARGETS["classify"][name]
    cubics = Polynomial.full(3, 1) if known.on_a_line else CUBICS
    target, w = known.make(Streams(0), 1, 4), rng.normal(size=(12, len(cubics.names)))
    assert estimator(lattice_of(target), cubics)(w, 0.1) == pytest.approx(
        e_out(target, 0.1, Linear(cubics, w)), abs=0.002
    )


def test_each_row_is_judged_by_its_own_target():
    rng = np.random.default_rng(1)
    own, w = targets.random_line(Streams(1), 20, 1), rng.normal(size=(20, 3))
    assert estimator(lattice_of(own), LINES)(w, 0, own.f) == pytest.approx(e_out(own, 0, Linear(LINES, w)), abs=0.002)


def test_known_areas_and_tails():
    always_minus, best = np.array([[-1.0, 0, 0]]), np.array([[0, 0.35, 0.3]])
    assert estimator(lattice_of(targets.circle()), LINES)(always_minus, 0) == pytest.approx(0.6 * np.pi / 4, abs=0.002)
    bayes = norm.sf(np.hypot(0.35, 0.3) / 0.27)
    assert estimator(lattice_of(targets.gaussians()), LINES)(best, 0) == pytest.approx(bayes, abs=0.001)


def test_zero_weights_get_every_point_wrong():
    assert estimator(lattice_of(targets.moons()), LINES)(np.zeros((1, 3)), 0.2) == pytest.approx(1)


def test_moved_points_leave_half_of_the_circle_behind():
    errors = estimator(shift.moved(targets.circle(), 0.5), LINES)(np.array([[-1.0, 0, 0]]), 0)
    assert errors == pytest.approx(0.3 * np.pi / 4, abs=0.002)


def test_moved_clouds_take_their_labels_along():
    errors = estimator(shift.moved(targets.gaussians(), 0.25), LINES)(np.array([[-0.5, 1, 0]]), 0)
    assert errors == pytest.approx(norm.sf(0.35 / 0.27), abs=0.002)


@pytest.mark.parametrize("share", [0, 0.5, 0.9])
def test_crowding_multiplies_a_thin_strip_of_mistakes(share):
    target = targets.UniformTarget(Linear(LINES, np.array([[0.0, 1, 0]])))
    errors = estimator(shift.crowded(target, share), LINES)(np.array([[-0.04, 1, 0]]), 0)
    assert errors == pytest.approx(0.02 / (1 - share), abs=0.002)


def test_points_drawn_from_a_lattice_carry_the_noise():
    x, y = shift.points_of(lattice_of(targets.circle()), np.random.default_rng(0), 20_000, 0.2)
    assert (y != targets.circle()(x[None])[0]).mean() == pytest.approx(0.2, abs=0.01)
