"""Backpropagation and its engine, against finite differences, the textbook form and scikit-learn."""

import warnings
from itertools import islice

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from lfd_desktop.core import textbook
from lfd_desktop.core.data.features import Polynomial
from lfd_desktop.core.data.sample import Sample
from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import draw, xor
from lfd_desktop.core.learning import replay
from lfd_desktop.core.learning.backprop import Backprop
from lfd_desktop.core.learning.learner import CONVERGED, DIVERGED, LIMIT
from lfd_desktop.core.learning.losses import LOGISTIC, SQUARED, Objective
from lfd_desktop.core.learning.minibatches import Minibatches
from lfd_desktop.core.learning.network_training import NetworkTraining, Schedule
from lfd_desktop.core.learning.optimizers import OPTIMIZERS
from lfd_desktop.core.models.network import ACTIVATIONS, Architecture, Network
from lfd_desktop.core.work import finish

LINES = Polynomial.full(1, 2)
SMALL = Architecture(LINES, (4, 3))


def points(runs=1, n=30):
    return Sample(*draw(xor(), Streams(3), runs, n, 0.1))


def frames_of(training, sample):
    *_, last = training.steps(sample, Streams(0))
    return last.frames


@pytest.mark.parametrize("hidden", [(), (1,), (5, 3), (3, 2, 4, 1, 2, 3)])
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("loss", "squashes"), [(LOGISTIC, False), (SQUARED, True), (SQUARED, False)])
def test_gradients_agree_with_finite_differences(hidden, activation, loss, squashes):
    architecture, sample = Architecture(Polynomial.full(2, 2), hidden, activation, squashes), points(2, 7)
    w = np.random.default_rng(1).normal(0, 0.7, (2, architecture.count))
    gradient = Backprop(architecture, loss, w, 7)(sample.through(architecture.features).z, sample.y[:, None])

    def error(w):
        return loss.error(Network(architecture, w).on(sample), sample.y).mean(axis=1)

    differences = [(error(w + nudge) - error(w - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(architecture.count)]
    assert gradient == pytest.approx(np.transpose(differences), rel=1e-5, abs=1e-7)
    assert gradient.any()


@pytest.mark.parametrize("free_bias", [False, True])
def test_a_plain_step_goes_down_the_gradient_of_e_aug(free_bias):
    training, sample = NetworkTraining(SMALL, Schedule(Objective(LOGISTIC, 3.0, free_bias), 1, eta=0.5)), points()
    before, after = (frame.g.w for frame in frames_of(training, sample))

    def e_aug(w):
        return training.mean_loss(Network(SMALL, w), sample) + training.penalty(w, sample.n)

    nudges = 1e-6 * np.eye(SMALL.count)
    assert (before - after)[0] / 0.5 == pytest.approx(
        (e_aug(before + nudges) - e_aug(before - nudges)) / 2e-6, abs=1e-7
    )
    assert training.penalty(np.ones((1, SMALL.count)), 30) == pytest.approx(0.1 * (SMALL.count - 8 * free_bias))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("batch", [1, 7, 30])
def test_each_step_is_the_textbooks(optimizer, batch):
    sample = points()
    schedule = Schedule(Objective(SQUARED, 0.2), 150, batch, optimizer, 0.01, pick="cyclic")
    frames, step = frames_of(NetworkTraining(SMALL, schedule), sample), getattr(textbook, f"{optimizer}_step")
    plain = textbook.train_network(frames[0].g.layers, LINES(sample.x[0]), sample.y[0], step, 0.01, batch, 0.2)
    for t, layers in enumerate(islice(plain, 150), 1):
        assert frames[t].g.numbers() == pytest.approx(np.concatenate([w.ravel() for w in layers]), abs=1e-9)


@pytest.mark.parametrize(("activation", "theirs"), [("tanh", "tanh"), ("relu", "relu"), ("sigmoid", "logistic")])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_training_agrees_with_scikit_learn(activation, theirs, optimizer):
    architecture, sample = Architecture(LINES, (4, 3), activation), points()
    schedule = Schedule(Objective(LOGISTIC), 60, 10, optimizer, 0.02, pick="cyclic")
    frames = frames_of(NetworkTraining(architecture, schedule), sample)
    peer = MLPClassifier((4, 3), theirs, alpha=0, batch_size=10, learning_rate_init=0.02, shuffle=False, max_iter=1)
    peer.set_params(solver="adam" if optimizer == "adam" else "sgd", momentum=0.9 * (optimizer == "momentum"))
    with warnings.catch_warnings(action="ignore"):
        peer.set_params(nesterovs_momentum=False, warm_start=True, epsilon=1e-10).fit(sample.x[0], sample.y[0])
        peer.coefs_ = [w[:, 1:].T.copy() for w in frames[0].g.layers]
        peer.intercepts_ = [w[:, 0].copy() for w in frames[0].g.layers]
        peer.set_params(max_iter=20, n_iter_no_change=99).fit(sample.x[0], sample.y[0])
    p = peer.predict_proba(sample.x[0])[:, 1]
    assert frames[60].g.on(sample)[0] == pytest.approx(np.log(p / (1 - p)), abs=1e-3 if optimizer == "adam" else 1e-9)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_l1_ends_where_the_penalty_balances_the_loss(optimizer):
    sample, eta = points(n=60), {"plain": 0.3, "momentum": 0.05, "adam": 0.003}[optimizer]
    architecture = Architecture(LINES, (4,))
    schedule = Schedule(Objective(SQUARED, 0.6, l1=True), 8000, None, optimizer, eta / 3)
    w = finish(NetworkTraining(architecture, schedule).fit(sample, Streams(0))).g.w
    pull = Backprop(architecture, SQUARED, w, 60)(LINES(sample.x), sample.y[:, None])
    assert 0 < np.count_nonzero(w) < w.size
    assert pull[w != 0] == pytest.approx(-0.01 * np.sign(w[w != 0]), abs=0.004)
    assert np.abs(pull[w == 0]).max() <= 0.0101


@pytest.mark.parametrize("pick", ["random", "cyclic", "shuffled"])
def test_a_run_is_the_same_however_the_runs_are_cut_into_batches(pick):
    training, sample = NetworkTraining(SMALL, Schedule(Objective(LOGISTIC), 700, 7, "adam", pick=pick)), points(5)
    together = finish(training.fit(sample, Streams(0))).g.w
    for first, end in ((0, 1), (1, 3), (4, 5)):
        apart = finish(training.fit(sample.only(slice(first, end)), Streams(0, first=first))).g.w
        assert apart == pytest.approx(together[first:end], abs=1e-8)


def test_each_shuffled_epoch_sees_every_point_once():
    epochs = Minibatches("shuffled", 10, 4, Streams(0), 1).rows(0, 10).reshape(4, 10)
    assert (np.sort(epochs) == np.arange(10)).all() and len({tuple(each) for each in epochs}) == 4


def test_a_replay_gives_every_step_again_from_little_memory(monkeypatch):
    training, sample = NetworkTraining(SMALL, Schedule(Objective(LOGISTIC), 6000, 1, "adam")), points()
    steps = np.random.default_rng(0).integers(0, 6001, 25).tolist()
    kept = frames_of(training, sample)
    monkeypatch.setattr(replay, "_RECENT_BYTES", 1)
    monkeypatch.setattr(replay, "_CHECKPOINT_BYTES", 10_000)
    replayed = frames_of(training, sample)
    for t in steps:
        assert np.array_equal(replayed[t].g.w, kept[t].g.w) and replayed[t].picked == kept[t].picked
    assert len(replayed) == 6001 and replayed.bytes_kept < kept.bytes_kept / 10
    assert replayed[77].g is replayed[77].g


def test_each_run_of_a_batch_ends_for_its_own_reason():
    architecture, sample = Architecture(LINES, (4, 4), "linear"), points().only([0, 0, 0])
    start = np.random.default_rng(0).normal(size=architecture.count) * np.array([[0], [0.05], [3]])
    training = NetworkTraining(architecture, Schedule(Objective(SQUARED), 200, eta=0.05), start)
    fit = finish(training.fit(sample, Streams(0)))
    assert fit.stopped.tolist() == [CONVERGED, LIMIT, DIVERGED]
    assert fit.steps[2] < fit.steps[0] < fit.steps[1] == 200 and np.isfinite(fit.g.on(sample)).all()


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("size", [1e-20, 1, 1e20])
def test_the_grid_has_the_scores_at_any_size_of_weight(activation, size):
    architecture = Architecture(LINES, (5, 4, 3), activation)
    g = Network(architecture, size * np.random.default_rng(2).normal(size=(1, architecture.count)))
    x1, x2 = np.linspace(-1, 1, 170), np.linspace(-2, 1, 90)
    scores = g.scores(np.dstack(np.meshgrid(x1, x2)).reshape(-1, 2)).reshape(90, 170)
    assert g.on_grid(x1, x2) == pytest.approx(scores, abs=1e-5 * np.abs(scores).max())
