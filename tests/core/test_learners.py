"""One battery over every learner, then each against an independent source."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, Perceptron

from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.sample import ZSample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.learning.learner import REASONS, without_frames
from lfd_desktop.core.learning.losses import LOGISTIC, LOSSES, SQUARED, Objective
from lfd_desktop.core.learning.training import Training
from lfd_desktop.core.learning.updates import RULES, Recipe
from lfd_desktop.core.work import finish

seeds = st.integers(0, 10_000)
EVERY = [(name, loss) for name, rule in RULES.items() for loss in (LOSSES if rule.has_loss else ["logistic"])]


def sample_of(seed, n=40, order=1, noise=0.1, runs=1, margin=0.0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-1, 1, (runs, n, 2))
    y = np.sign(x[..., 0] + 0.5 * x[..., 1] + 0.1)
    x[..., 0] += margin * y
    return ZSample(Polynomial.full(order, 2)(x), np.where(rng.random((runs, n)) < noise, -y, y))


def steps(sample, name, loss="logistic", lam=0.0, free_bias=False, l1=False, seed=0, **options):
    recipe = Recipe(name, Objective(LOSSES[loss], lam, free_bias, l1), **options)
    return Training(None, recipe).steps_in_z(sample, Streams(seed))


def train(*arguments, **options):
    return finish(without_frames(steps(*arguments, **options)))


@pytest.mark.parametrize(("name", "loss"), EVERY)
class TestEveryLearner:
    def test_separates_easy_points(self, name, loss):
        sample = sample_of(1, noise=0, margin=0.5)
        assert not sample.wrong(train(sample, name, loss).g.w).any()

    def test_is_repeatable(self, name, loss):
        first, second = (train(sample_of(2), name, loss, steps=50, start="random") for _ in range(2))
        assert np.array_equal(first.g.w, second.g.w)

    def test_a_batch_equals_its_runs_alone(self, name, loss):
        sample, options = sample_of(3, runs=5, noise=0.03), {"steps": 80, "pick": "cyclic"}
        together = train(sample, name, loss, **options)
        for run in range(5):
            alone = train(sample.only(np.arange(5) == run), name, loss, **options)
            assert together.g.w[run] == pytest.approx(alone.g.w[0], rel=1e-6)
            assert together.stopped[run] == alone.stopped[0]

    def test_flipping_every_label_flips_the_weights(self, name, loss):
        z, y = sample_of(4)
        plus, minus = (train(ZSample(z, sign * y), name, loss, steps=40).g.w for sign in (1, -1))
        assert plus == pytest.approx(-minus)

    @pytest.mark.parametrize("n", [1, 2, 5])
    def test_survives_too_few_points(self, name, loss, n):
        assert np.isfinite(train(sample_of(5, n=n, order=4), name, loss, steps=30).g.w).all()

    def test_survives_one_spot_with_both_labels(self, name, loss):
        sample = ZSample(np.ones((1, 2, 3)), np.array([[1.0, -1.0]]))
        done = train(sample, name, loss, steps=30)
        assert np.isfinite(done.g.w).all()
        assert sample.wrong(done.g.w).any()


@given(seeds, st.sampled_from(list(LOSSES)), st.floats(0, 10), st.booleans())
def test_gradient_matches_finite_differences(seed, loss, lam, free_bias):
    sample, objective = sample_of(seed, order=2), Objective(LOSSES[loss], lam, free_bias)
    w, h = np.random.default_rng(seed).normal(size=(1, 6)), 1e-6 * np.eye(6)
    slopes = (objective.e_aug(sample, w + h) - objective.e_aug(sample, w - h)) / 2e-6
    assert objective.gradient(sample, w)[0] == pytest.approx(slopes, abs=1e-6)


@pytest.mark.parametrize("name", ["solve", "gd"])
@pytest.mark.parametrize("free_bias", [False, True])
def test_logistic_optimum_matches_scikit_learn(name, free_bias):
    sample, lam = sample_of(6, n=120, order=3), 0.5
    peer = LogisticRegression(C=1 / (2 * lam), fit_intercept=free_bias, tol=1e-12, solver="newton-cholesky")
    peer.fit(sample.z[0, :, free_bias:], sample.y[0])
    done = train(sample, name, lam=lam, free_bias=free_bias, steps=20_000)
    assert REASONS[done.stopped[0]] == "converged"
    assert done.g.w[0] == pytest.approx(np.r_[peer.intercept_[:free_bias], peer.coef_[0]], abs=1e-5)


def test_cyclic_pla_matches_scikit_learn():
    sample = sample_of(7, noise=0, margin=0.02)
    peer = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=500).fit(sample.z[0], sample.y[0])
    assert train(sample, "pla", pick="cyclic").g.w == pytest.approx(peer.coef_)


@given(seeds, st.sampled_from(["random", "cyclic", "shuffled"]))
def test_pla_corrects_only_mistakes_and_pocket_keeps_the_first_best(seed, pick):
    sample = sample_of(seed, noise=0.2)
    frames = list(steps(sample, "pocket", steps=40, pick=pick, seed=seed))
    mistakes = [sample.wrong(frame.current.w).sum() for frame in frames]
    for t, frame in enumerate(frames[:-1]):
        n = frame.picked[0]
        assert sample.wrong(frame.current.w)[0, n]
        assert frames[t + 1].current.w[0] == pytest.approx(frame.current.w[0] + sample.y[0, n] * sample.z[0, n])
        assert np.array_equal(frame.g.w, frames[np.argmin(mistakes[: t + 1])].current.w)


@given(seeds, st.sampled_from(["gd", "sgd"]), st.sampled_from(list(LOSSES)), st.sampled_from([0, 1, 1e9]))
def test_the_automatic_rate_never_diverges(seed, name, loss, lam):
    z, y = sample_of(seed, order=3)
    done = train(ZSample(z * 10 ** (seed % 5), y), name, loss, lam, steps=100)
    assert REASONS[done.stopped[0]] != "diverged"


@pytest.mark.parametrize("name", ["gd", "sgd"])
def test_a_huge_rate_stops_with_finite_weights(name):
    done = train(sample_of(8), name, "squared", eta=1e12)
    assert REASONS[done.stopped[0]] == "diverged"
    assert np.isfinite(done.g.w).all()


def test_a_unit_step_has_length_eta():
    w = np.array([frame.g.w[0] for frame in steps(sample_of(9), "gd", eta=0.3, unit_step=True, steps=5)])
    assert np.linalg.norm(np.diff(w, axis=0), axis=1) == pytest.approx(0.3)


def test_shuffled_sgd_sees_each_point_once_an_epoch():
    picked = [frame.picked[0] for frame in steps(sample_of(10, n=12), "sgd", pick="shuffled", steps=24)]
    assert sorted(picked[:12]) == sorted(picked[12:24]) == list(range(12))
    assert picked[:12] != picked[12:24]


@pytest.mark.parametrize("loss", [LOGISTIC, SQUARED])
def test_l1_meets_its_optimality_conditions_with_exact_zeros(loss):
    sample, lam = sample_of(11, n=100, order=4), 3.0
    w = train(sample, "solve", "logistic" if loss is LOGISTIC else "squared", lam, l1=True).g.w
    pull, zero = Objective(loss).gradient(sample, w)[0] * sample.n, w[0] == 0
    assert 0 < zero.sum() < len(zero)
    assert (np.abs(pull[zero]) <= lam + 1e-6).all()
    assert pull[~zero] == pytest.approx(-lam * np.sign(w[0, ~zero]), abs=1e-5)


@pytest.mark.parametrize("name", ["gd", "sgd"])
def test_a_rate_too_small_to_move_w_has_not_converged(name):
    done = train(sample_of(12), name, lam=1, l1=True, eta=1e-17, start="random", steps=5)
    assert (done.steps[0], REASONS[done.stopped[0]]) == (5, "limit")
