"""Numbers and sentences that were once wrong under default settings."""

import itertools
import math

import numpy as np
import pytest
from scipy.integrate import quad

from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.edits import change
from lfd_desktop.model.explain import text
from lfd_desktop.model.labs.catalogue import STUDIES
from lfd_desktop.model.labs.overfitting import levels
from lfd_desktop.model.labs.overfitting.comparison import Message, TwoFits
from lfd_desktop.model.labs.validation.selection import Selection
from lfd_desktop.model.report import report
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.schema import put

SINE = {"data.target": "sine", "data.n": 20, "data.noise": 0.3}
CIRCLE = {"data.target": "circle", "data.n": 60, "data.noise": 0.1, "data.validate": "20"}


def made(*changes):
    return change(Experiment(), {path: value for each in changes for path, value in each.items()})


@pytest.mark.parametrize("feature", ["1/x1", "1/(x1-0.3)", "1/sqrt(abs(x1+0.2))", "tan(3*x1)", "1/(x1-1)"])
@pytest.mark.parametrize("page", ["workbench", "repeat", "overfitting", "bagging", "validation"])
def test_an_infinite_e_out_is_never_given_a_number(feature, page):
    few = {"repeat.runs": 5, "overfitting.view": "bias", "overfitting.bias_runs": 5, "validation.view": "select"}
    values = report(made(SINE, few, {"model.features": f"x1, {feature}", "page": page})).values
    assert values["e_out"] is values.get("variance") is None
    assert "infinite" in " ".join(values["notes"])


@pytest.mark.parametrize(
    "feature", ["sign(x1-0.3)", "abs(x1-0.3)", "sin(150*x1)", "log(abs(x1-0.3))", "abs(x1-0.3)^-0.25", "exp(x1)"]
)
def test_e_out_of_typed_features_is_as_exact_as_it_says(feature):
    experiment = made(SINE, {"model.features": f"x1, {feature}"})
    g, values = Run(experiment.setup).finish().g(), report(experiment).values

    def squared(x):
        return (g.scores(np.array([[x]]))[0, 0] - math.sin(math.pi * x)) ** 2

    expected = 0.09 + sum(quad(squared, *ends, limit=500)[0] for ends in ((-1, 0.3), (0.3, 1))) / 2
    assert 0 < values["e_out_accuracy"] < 1e-3
    assert values["e_out"] == pytest.approx(expected, abs=values["e_out_accuracy"] + 1e-8)


def test_only_a_polynomial_against_a_polynomial_is_called_exact():
    assert "exact" in " ".join(report(made(SINE, {"data.task": "regress", "data.target": "line"})).lines)
    assert "exact" not in " ".join(report(made(SINE)).lines)


def test_the_solved_loss_never_rises_with_the_order():
    solve = {"data.target": "spiral", "data.n": 300, "learner.name": "solve"}
    losses = [report(made(solve, {"model.order": order})).values["loss"] for order in range(3, 10)]
    assert losses == sorted(losses, reverse=True) and losses[0] > losses[-1] == 0


@pytest.mark.parametrize("basis", ["monomial", "legendre"])
@pytest.mark.parametrize("hypothesis", ["lines", "circles", "polynomial"])
def test_weights_in_the_files_units_are_those_of_an_unscaled_fit(basis, hypothesis):
    rng = np.random.default_rng(0)
    table = "a,b,y\n" + "".join(f"{a},{b},{y}\n" for a, b, y in rng.normal([40, -9, 0], [20, 4, 1], (30, 3)))
    changes = {"model.hypothesis": hypothesis, "model.basis": basis, "model.order": 3}
    scaled, plain = (
        report(resolve(Request(pasted=table, changes=changes | {"data.scale": scale})).experiment).values
        for scale in ("unit", "none")
    )
    assert scaled["weights_in_file_units"] == pytest.approx(plain["weights"], rel=1e-6)
    assert plain["weights_in_file_units"] is None


@pytest.mark.parametrize(
    "page", [{"page": "validation", "validation.view": "select"}, {"page": "bagging"}, {"view.cross": True}], ids=str
)
def test_fits_that_stop_at_the_step_limit_are_told(page):
    stopped, solved = (made(CIRCLE, page, {"learner.name": name, "learner.steps": 5}) for name in ("gd", "solve"))
    assert "stopped at the step limit" in " ".join(report(stopped).values["notes"])
    assert "step limit" not in " ".join(report(solved).values["notes"])


def test_m_counts_every_model_ever_compared_once():
    def sent(experiment, changes):
        experiment = change(experiment, changes)
        return Selection(experiment).finish().sent(experiment)

    first = sent(made(CIRCLE), {})
    assert first.bounds.models == sent(first, {}).bounds.models == 64
    one = {"validation.lowest": 2, "validation.highest": 2, "validation.lambdas": 1, "validation.zero": False}
    narrowed = sent(first, one | {"validation.least": 1.0, "validation.most": 1.0})
    assert (narrowed.bounds.models, report(narrowed).values["hoeffding_epsilon"]) == (64, None)
    assert sent(narrowed, {"validation.least": 7.0}).bounds.models == 65
    assert TwoFits(first).finish().sent(first, 0).bounds.models >= 64


def test_json_withdraws_what_the_text_withdraws():
    values = report(made(CIRCLE, {"bounds.models": 80})).values
    assert values["hoeffding_epsilon"] is values["exact_interval"] is None
    assert values["union_epsilon"] == pytest.approx(math.sqrt(math.log(160 / 0.05) / 40))


@pytest.mark.parametrize(
    ("judged", "e_in"), list(itertools.product([0.1, 0.2, 0.2 + 1e-12, 0.3], [0, 0.1, 0.1 - 1e-12, 0.2]))
)
def test_the_verdict_on_two_fits_follows_the_numbers(judged, e_in):
    said = levels.verdict("e_out", (0.2, judged), (0.1, e_in))
    assert ("worse" in said, "better" in said, "as good" in said) == (
        judged == 0.3,
        judged == 0.1,
        0.15 < judged < 0.25,
    )
    assert ("overfits" in said) == (judged == 0.3 and e_in == 0)


def test_two_perfect_fits_tie_in_sample():
    experiment = made(SINE, {"data.n": 3, "data.noise": 0.0})
    assert "overfits" not in TwoFits(experiment).finish().verdict()
    message = Message(experiment).finish()
    assert message.value(message.best("e_in")) == 2


def test_two_exact_models_have_no_crossing():
    exact = {"data.task": "regress", "data.target": "line", "overfitting.complex": 4, "overfitting.curve_runs": 5}
    assert STUDIES["overfitting"]["curves"](made(exact)).finish().crossing() is None


def test_no_remark_speaks_of_what_is_not_so():
    wide = report(made(CIRCLE, {"model.order": 10, "learner.steps": 1})).values
    assert wide["e_in"] > 0.2 and "perfect" not in " ".join(wide["notes"])
    huge = {"learner.name": "solve", "learner.loss": "squared", "learner.lam": 1e7}
    assert "near 0" in " ".join(report(made(CIRCLE, huge)).values["notes"])
    assert "near 0" not in " ".join(report(made(CIRCLE, huge, {"model.features": "1e9*x1^2"})).values["notes"])


@pytest.mark.parametrize("page", ["workbench", "repeat", "bagging", "validation"])
def test_each_ignored_setting_is_named_in_every_output(page):
    ignored = {"learner.loss": "logistic", "learner.eta": 0.1, "learner.penalty": "l1", "learner.lam": 1.0}
    found = report(made(CIRCLE, ignored, {"page": page, "repeat.runs": 3, "learner.steps": 9}), asked=ignored)
    for said in (found.values["notes"], found.lines):
        assert all(f"(--{flag}) has no effect" in " ".join(said) for flag in ("loss", "eta", "penalty", "lambda"))
    heeded = report(made(CIRCLE, ignored, {"learner.name": "gd", "learner.steps": 9}), asked=ignored)
    assert "no effect" not in " ".join(heeded.lines)


@pytest.mark.parametrize(("lab", "view"), [(lab, view) for lab in ("hoeffding", "growth") for view in STUDIES[lab]])
def test_the_labs_without_a_model_report_too(lab, view):
    experiment = made({"page": lab, f"{lab}.view": view, "hoeffding.runs": 5})
    results = STUDIES[lab][view](experiment).finish().results()
    assert report(experiment).values.items() >= results.items()
    assert report(experiment).lines[0].startswith(f"{lab.title()} lab")


@pytest.mark.parametrize(
    "split", [{}, {"data.in_order": True}, {"data.validate": "20%", "data.in_order": True}], ids=str
)
@pytest.mark.parametrize("n", [101, 99, 40, 500])
def test_placed_points_train_whatever_n_becomes(split, n):
    placed = gestures.add(made(CIRCLE, {"data.n": 100}, split), np.linspace(0, 1, 30).reshape(15, 2), np.ones(15))
    points = change(placed, {"data.n": n}).data.points
    assert not points.held[points.origin < 0].any()
    assert points.held.sum() == (round(0.2 * n) if "data.validate" in split else 20)


def test_days_of_work_are_refused_at_once_and_long_work_knows_its_time():
    days = {"page": "repeat", "data.n": 10_000, "learner.steps": 100_000, "repeat.runs": 100_000}
    for noise in (0.0, 0.1):
        with pytest.raises(Refusal, match=r"(hours|days), which is over the limit of 60 minutes"):
            report(put(made(CIRCLE, days, {"data.noise": noise}), {"data.validate": "0"}))
    assert [text.time_left(*state) for state in ((1, 0.01), (10, 0.01), (10, 0.9))] == ["", "About 16 minutes left", ""]


def test_a_narrowed_grid_keeps_the_union_bound_until_the_points_are_new():
    start = made(CIRCLE, {"page": "validation", "validation.view": "select", "validation.highest": 3})
    wide = Selection(start).finish()
    sent = wide.sent(start)
    narrow = change(sent, {"page": "validation", "validation.highest": 1})
    values = report(narrow).values
    assert values["models"] < values["compared"] == wide.models
    assert values["union_epsilon"] == wide.results()["union_epsilon"] and values["hoeffding_epsilon"] is None
    assert change(sent, {"data.n": 61}).bounds.models == wide.models
    assert change(sent, {"data.sample": 1}).bounds.models == 1


@pytest.mark.parametrize(
    ("page", "idle"),
    [
        ({"page": "overfitting"}, {"model.order": 7}),
        ({"page": "validation", "validation.view": "select", "validation.highest": 2}, {"model.order": 3}),
        ({"page": "hoeffding"}, {"data.n": 500}),
    ],
)
def test_a_flag_that_a_lab_ignores_gets_a_remark(page, idle):
    notes = report(made(CIRCLE, page, idle), asked=[*idle, "data.noise"]).values["notes"]
    assert sum("no effect in this view" in note for note in notes) == 1 + (page["page"] == "hoeffding")


def test_a_mean_loss_of_0_is_explained():
    many = {"data.target": "line", "learner.name": "solve", "page": "repeat", "repeat.runs": 3}
    values = report(made(many)).values
    assert values["loss"] == 0 and "infimum" in " ".join(values["notes"])


@pytest.mark.parametrize(("lowest", "is_scaled"), [(-7.3, False), (-20, False), (-20.1, True)])
def test_ridge_on_a_course_files_inputs_is_in_their_own_units(tmp_path, lowest, is_scaled):
    x = np.c_[np.random.default_rng(0).uniform(0, 0.7, 50), np.linspace(lowest, -0.1, 50)]
    y = np.where(10 * x[:, 0] + x[:, 1] > 0, 1, -1)
    np.savetxt(tmp_path / "digits.txt", np.c_[x, y])
    ridge = {"learner.name": "solve", "learner.loss": "squared", "learner.lam": 1}
    values = report(resolve(Request(tmp_path / "digits.txt", changes=ridge)).experiment).values
    z = np.c_[np.ones(50), x]
    assert bool(values["scaling"]) == is_scaled
    assert np.allclose(values["weights"], np.linalg.solve(z.T @ z + np.eye(3), z.T @ y)) != is_scaled
