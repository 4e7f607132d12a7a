import numpy as np
import pytest
from sklearn.linear_model import Ridge

from lfd_desktop.core.data.e_out import e_out
from lfd_desktop.core.data.sample import Sample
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
    for run, (z, y) in enumerate(zip(features(batch.sample.x), batch.sample.y, strict=True)):
        peer = Ridge(0.5, fit_intercept=False).fit(z[:20], y[:20])
        errors = (peer.predict(z) - y) ** 2 if setup.data.is_regression else np.sign(peer.predict(z)) != y
        assert fits.fit.g.w[run] == pytest.approx(peer.coef_)
        assert (fits.e_in[run], fits.e_val[run]) == pytest.approx((errors[:20].mean(), errors[20:].mean()))
    assert fits.e_out == pytest.approx(e_out(batch.target, 0.1, fits.fit.g), abs=0.002)


def test_held_out_labels_move_no_weight():
    setup = setup_of({"data.target": "xor", "learner.steps": 30})
    batch = next(trials.batches(setup, 30, 20))
    flipped = batch._replace(sample=Sample(batch.sample.x, batch.sample.y * np.where(np.arange(30) < 20, 1, -1)))
    assert np.array_equal(fitted(setup, batch, 10).fit.g.w, fitted(setup, flipped, 10).fit.g.w)


def test_batches_are_seeded_fresh_and_bounded():
    setup = setup_of({"data.target": "line"})

    def first_inputs(setup, series=0):
        batches = list(trials.batches(setup, 100, 3000, series=series))
        assert max(batch.sample.x.size for batch in batches) <= 300_000
        return np.concatenate([batch.sample.x[:, 0, 0] for batch in batches])

    x = first_inputs(setup)
    assert np.array_equal(x, first_inputs(setup))
    others = first_inputs(setup, 1), first_inputs(setup_of({"data.target": "line", "data.sample": 1}))
    assert len({*x, *others[0], *others[1], setup.data.points.x[0, 0]}) == 9001


def test_series_take_turns_until_each_has_its_runs():
    setup = setup_of({"data.target": "line"})
    turns = list(trials.in_turns([trials.batches(setup, n, 700) for n in (10, 2000)], 700))
    assert [i for i, *_ in turns[:2]] == [0, 1]
    assert [sum(len(batch.sample.y) for i, batch, *_ in turns if i == place) for place in (0, 1)] == [700, 700]
    assert turns[-1][2] + turns[-1][3] == pytest.approx(1)


def test_a_feature_that_is_undefined_at_a_fresh_point_is_refused():
    setup = setup_of({"data.target": "sine", "data.n": 1, "model.features": "sqrt(x1+0.99)"})
    with pytest.raises(Refusal, match="undefined"):
        fitted(setup, next(trials.batches(setup, 1000, 10)))


def samples_of(changes, runs=700):
    batches = list(trials.batches(setup_of({"data.noise": 0.1} | changes), 100, runs, fresh_targets=True))
    return np.concatenate([np.dstack([batch.sample.x, batch.sample.y]) for batch in batches])


@pytest.mark.parametrize("target", ["line", "moons", "sine"])
@pytest.mark.parametrize("model", [{"model.order": 9}, {"learner.name": "solve"}, {"model.neighbours": 3}], ids=str)
def test_every_model_meets_the_same_samples(target, model):
    ours = samples_of({"data.target": target})
    assert np.array_equal(samples_of({"data.target": target} | model), ours)
    assert np.array_equal(samples_of({"data.target": target}, runs=333), ours[:333])


@pytest.mark.parametrize("learner", ["pla", "sgd"])
def test_the_size_of_a_batch_changes_no_result(learner):
    setup = setup_of(
        {"data.target": "polynomial", "learner.name": learner, "learner.start": "random", "learner.steps": 40}
    )

    def results(most):
        done = [fitted(setup, batch) for batch in trials.batches(setup, 8, 60, fresh_targets=True, most=most)]
        return np.concatenate([np.c_[each.fit.g.w, each.fit.steps, each.e_in, each.e_out] for each in done])

    assert results(7) == pytest.approx(results(1000), abs=1e-12)
    assert results(1) == pytest.approx(results(1000), abs=1e-12)
