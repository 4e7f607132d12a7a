"""Settings, sampling, gestures and what a run says about itself."""

import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lfd_desktop.core.data.streams import Streams
from lfd_desktop.core.data.targets import TARGETS, draw
from lfd_desktop.core.learning.updates import RULES
from lfd_desktop.core.work import finish
from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.edits import change
from lfd_desktop.model.explain import notes
from lfd_desktop.model.explain.guarantees import guarantees_of
from lfd_desktop.model.families.linear.optima import Optima, weight_size
from lfd_desktop.model.report import report
from lfd_desktop.model.runs.measurements import measure
from lfd_desktop.model.runs.measuring import point_errors
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal

CIRCLE = change(Experiment(), {"data.target": "circle", "data.noise": 0.1, "data.validate": "20%", "model.order": 2})


def placed(*rows, **settings):
    rows = np.array(rows, dtype=float).reshape(-1, 3)
    return gestures.add(change(Experiment(), settings), rows[:, :2], rows[:, 2])


def run_of(experiment, changes=None):
    return Run(change(experiment, changes or {}).setup).finish()


@given(st.integers(2, 400), st.sampled_from(list(TARGETS["classify"])))
def test_moving_n_moves_no_point(n, target):
    before = change(CIRCLE, {"data.target": target})
    after, shared = change(before, {"data.n": n}).data.points, min(n, 100)
    assert after[:shared] == before.data.points[:shared]
    assert after.held.sum() == int(0.2 * n + 0.5)


def test_more_noise_flips_more_of_the_same_points():
    clean, some, more = (change(CIRCLE, {"data.noise": noise}).data.points for noise in (0.0, 0.1, 0.3))
    assert np.array_equal(clean.x, more.x)
    assert set(np.flatnonzero(some.y != clean.y)) < set(np.flatnonzero(more.y != clean.y))


def test_sliders_keep_points_placed_by_hand():
    edited = gestures.add(CIRCLE, np.array([[0.123, 0.456]]), np.array([-1.0]))
    assert edited.data.points[:100] == CIRCLE.data.points
    for changes in ({"data.n": 30}, {"data.n": 300}, {"data.noise": 0.4}, {"data.validate": "50%"}):
        points = change(edited, changes).data.points
        assert points.y[points.x[:, 0] == 0.123].tolist() == [-1]


@pytest.mark.parametrize("learner", RULES)
def test_validation_labels_never_reach_training(learner):
    before = change(CIRCLE, {"learner.name": learner, "learner.steps": 60, "learner.start": "ridge"})
    after = gestures.flip(before, np.flatnonzero(before.data.points.held))
    first, second = report(before).values, report(after).values
    assert first["weights"] == second["weights"]
    assert first["e_val"] == pytest.approx(1 - second["e_val"])


@pytest.mark.parametrize(("task", "target"), [(task, name) for task in TARGETS for name in TARGETS[task]])
@pytest.mark.parametrize("order", [1, 4])
def test_e_out_matches_a_large_fresh_sample(task, target, order):
    run = run_of(Experiment(), {"data.task": task, "data.target": target, "data.noise": 0.1, "model.order": order})
    x, y = draw(run.target, Streams(99), 1, 300_000, 0.1)
    errors = point_errors(run.g().scores(x[0])[0], y[0], task == "regress")
    assert measure(run).e_out == pytest.approx(errors.mean(), abs=4 * errors.std() / 300_000**0.5 + 1e-3)


def test_a_boundary_made_the_target_has_no_error():
    g = run_of(CIRCLE).g(200)
    own = change(gestures.as_target(CIRCLE, g), {"data.noise": 0.0})
    figures = measure(run_of(gestures.start_from(own, g.numbers())), 0)
    assert (figures.e_in.value, figures.e_out) == (0, 0)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([], "No points"),
        ([0, 0, 1], "One point"),
        ([0, 0, 1, 1, 1, 1, 1, 0, 1], "Every training point is +1"),
        ([0.5, 0.5, 1, 0.5, 0.5, -1, 0, 1, 1], "both labels"),
        ([0, 0, 1, 0.5, 0.5, -1, 1, 1, 1], "one line"),
        ([0, 0, 1, 1, 0.5, -1], "more weights"),
    ],
)
@pytest.mark.parametrize("learner", RULES)
def test_odd_points_get_a_sentence_and_no_nan(rows, words, learner):
    found = report(change(placed(*rows), {"learner.name": learner, "learner.steps": 20}))
    assert words in " ".join(found.lines)
    assert "nan" not in " ".join(found.lines).lower()
    json.dumps(found.values, allow_nan=False)


def test_a_run_says_why_it_stopped():
    xor = run_of(placed(0, 0, 1, 1, 1, 1, 0, 1, -1, 1, 0, -1), {"learner.name": "pla"})
    xor.family.investigate(xor)
    assert "No boundary in this set separates" in notes.why_stopped(xor)
    assert "no minimum" in notes.why_stopped(run_of(placed(0, 0, 1, 1, 1, -1), {"learner.name": "solve"}))
    wild = run_of(CIRCLE, {"learner.name": "gd", "learner.loss": "squared", "learner.eta": 50})
    assert "too large" in notes.why_stopped(wild)


def test_bounds_claim_only_what_holds():
    def bounds(experiment):
        return guarantees_of(measure(run_of(experiment)), experiment.bounds)

    honest = bounds(CIRCLE)
    assert honest.hoeffding.epsilon == pytest.approx((np.log(40) / 40) ** 0.5)
    assert not honest.vc.useful
    assert "N = 53,862" in honest.vc.sentence
    assert not honest.fixed.useful
    assert bounds(change(CIRCLE, {"data.validate": "0"})).hoeffding.epsilon is None
    chosen = bounds(change(CIRCLE, {"bounds.models": 10}))
    assert (chosen.hoeffding.useful, chosen.exact.useful, chosen.union.useful) == (False, False, True)
    assert "if these were a random sample" in bounds(gestures.flip(CIRCLE, np.array([0]))).union.sentence
    assert "H itself was not chosen" in bounds(change(CIRCLE, {"data.n": 2000, "bounds.models": 10})).vc.sentence
    assert bounds(change(CIRCLE, {"data.target": "sine"})) is None


def test_the_update_matches_a_hand_calculation():
    run = run_of(placed(1, 2, 1, -1, 0.5, -1), {"learner.name": "gd", "learner.eta": 2})
    columns = run.family.update(run, 0).columns
    assert columns["∇E"] == pytest.approx([0, -0.5, -0.375])  # −(1/2)·Σ θ(0)·y·z
    assert columns["w_t+1"] == pytest.approx([0, 1, 0.75])


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize("loss", ["logistic", "squared"])
def test_c_and_lambda_are_one_choice(penalty, loss):
    settings = {"learner.name": "solve", "learner.loss": loss, "learner.penalty": penalty}
    free = run_of(CIRCLE, settings)
    found = [finish(Optima(free.family, free).lambda_for(budget)) for budget in (1.5, 1e6)]
    bound = run_of(CIRCLE, settings | {"learner.lam": found[0]})
    assert weight_size(bound.family, bound.g().numbers()) == pytest.approx(1.5, rel=1e-5)
    assert found[1] == 0


@pytest.mark.parametrize("order", [3, 10, 20])
@pytest.mark.parametrize("basis", ["monomial", "legendre"])
def test_high_orders_on_years_match_exact_arithmetic(order, basis):
    years, y = range(1960, 2021), np.random.default_rng(0).integers(0, 100, 61).tolist()
    table = "year,y\n" + "".join(f"{year},{value}\n" for year, value in zip(years, y, strict=True))
    changes = {"model.order": order, "model.basis": basis}
    ours = report(resolve(Request(pasted=table, changes=changes)).experiment).values["e_in"]

    def without(v, directions):
        for u in directions:
            along = (v @ u) / (u @ u)
            v = v - along * u
        return v

    directions = []
    for q in range(order + 1):
        directions.append(without(np.array([Fraction(year) ** q for year in years]), directions))
    residual = without(np.array([Fraction(value) for value in y]), directions)
    assert ours == pytest.approx(float(residual @ residual / 61), rel=1e-7)


def test_typed_features_are_arithmetic():
    run = run_of(CIRCLE, {"model.features": "x1^2, abs(x1−x2), sin(pi*x1)"})
    x1, x2 = CIRCLE.data.points.x[run.train_rows].T
    assert run.train.through(run.family.features).z[0] == pytest.approx(
        np.c_[x1**0, x1**2, abs(x1 - x2), np.sin(np.pi * x1)]
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"model.features": "x3"}, "not known"),
        ({"model.features": "sine(x1)"}, "no function"),
        ({"model.features": "2x1"}, "write products"),
        ({"model.features": "log(x1)"}, "undefined"),
        ({"model.features": "x1^9^9^9"}, "limit of 100"),
        ({"model.features": "__import__('os').getcwd()"}, "not arithmetic"),
        ({"model.features": "x1.real"}, "not arithmetic"),
        ({"model.order": 21}, "from 0 to 20"),
        ({"data.n": 100_001}, "100,000"),
        ({"data.validate": "100"}, "none to train on"),
        ({"learner.lam": float("nan")}, "must be a number"),
        ({"model.order": 10, "learner.at_most": 5}, "subsets"),
        ({"data.target": "sine", "learner.name": "pla"}, "needs ±1 labels"),
    ],
)
def test_bad_settings_are_refused_by_cause(changes, words):
    with pytest.raises(Refusal, match=words):
        change(CIRCLE, changes)


@given(st.text("x12^*/+-(), .epiabslog[]:'_\\", max_size=14))
def test_any_typed_list_works_or_is_refused(listing):
    try:
        experiment = change(CIRCLE, {"model.features": listing, "learner.steps": 3})
    except Refusal as refusal:
        assert refusal.path == "model.features"
    else:
        assert 0 <= report(experiment).values["e_in"] <= 1
