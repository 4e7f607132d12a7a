import numpy as np
import pytest
from sklearn.linear_model import Ridge

from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.model.edits import change
from lfd_desktop.model.runs import trials
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.transform import features_of

RIDGE = {"data.noise": 0.1, "model.order": 2, "learner.name": "solve", "learner.loss": "squared", "learner.lam": 0.5}


def setup_of(changes):
    return change(Experiment(), changes).setup


def fitted(setup, batch, held=0):
    work = trials.fit(setup, batch, held)
    while True:
        try:
            assert 0 <= next(work) <= 1
        except StopIteration as end:
            return end.value


@pytest.mark.parametrize("target", ["circle", "polynomial", "moons", "sine"])
def test_fits_equal_scikit_learns_and_e_out_the_workbenchs(target):
    setup = setup_of({"data.target": target} | RIDGE)
    batch, features = next(trials.batches(setup, 30, 5, fresh_targets=True)), features_of(setup.data, setup.model)
    fits = fitted(setup, batch, held=10)
    for run, (z, y) in enumerate(zip(features(batch.x), batch.y, strict=True)):
        peer = Ridge(0.5, fit_intercept=False).fit(z[:20], y[:20])
        errors = (peer.predict(z) - y) ** 2 if setup.data.is_regression else np.sign(peer.predict(z)) != y
        assert fits.w[run] == pytest.approx(peer.coef_)
        assert (fits.e_in[run], fits.e_val[run]) == pytest.approx((errors[:20].mean(), errors[20:].mean()))
    assert fits.e_out == pytest.approx(e_out(batch.target, 0.1, features, fits.w), abs=0.002)


def test_held_out_labels_move_no_weight():
    setup = setup_of({"data.target": "xor", "learner.steps": 30})
    batch = next(trials.batches(setup, 30, 20))
    flipped = batch._replace(y=batch.y * np.where(np.arange(30) < 20, 1, -1))
    assert np.array_equal(fitted(setup, batch, 10).w, fitted(setup, flipped, 10).w)


def test_batches_are_seeded_fresh_and_bounded():
    setup = setup_of({"data.target": "line"})

    def first_inputs(setup, series=0):
        batches = list(trials.batches(setup, 100, 3000, series=series))
        assert max(batch.x.size for batch in batches) <= 300_000
        return np.concatenate([batch.x[:, 0, 0] for batch in batches])

    x = first_inputs(setup)
    assert np.array_equal(x, first_inputs(setup))
    others = first_inputs(setup, 1), first_inputs(setup_of({"data.target": "line", "data.sample": 1}))
    assert len({*x, *others[0], *others[1], setup.data.points.x[0, 0]}) == 9001


def test_series_take_turns_until_each_has_its_runs():
    setup = setup_of({"data.target": "line"})
    turns = list(trials.in_turns([trials.batches(setup, n, 700) for n in (10, 2000)], 700))
    assert [i for i, *_ in turns[:2]] == [0, 1]
    assert [sum(len(batch.y) for i, batch, *_ in turns if i == place) for place in (0, 1)] == [700, 700]
    assert turns[-1][2] + turns[-1][3] == pytest.approx(1)


def test_a_feature_that_is_undefined_at_a_fresh_point_is_refused():
    setup = setup_of({"data.target": "sine", "data.n": 1, "model.features": "sqrt(x1+0.99)"})
    with pytest.raises(Refusal, match="undefined"):
        fitted(setup, next(trials.batches(setup, 1000, 10)))


def test_oversized_work_names_the_limit():
    with pytest.raises(Refusal, match="10,000,000,000"):
        trials.check_work(setup_of({"data.target": "line"}), 100_000, 100_000)
