"""The kernel families through their settings: published values, flags, bad input and ladders."""

import json
import math

import numpy as np
import pytest

from lfd_desktop.cli import main
from lfd_desktop.core.work import finish
from lfd_desktop.files import documents
from lfd_desktop.model.edits import change
from lfd_desktop.model.families import family_of
from lfd_desktop.model.labs.catalogue import study_type
from lfd_desktop.model.report import report
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points

SEVEN = np.array([[1, 0, -1], [0, 1, -1], [0, -1, -1], [-1, 0, 1], [0, 2, 1], [0, -2, 1], [-2, 0, 1]], dtype=float)
HARD = {"learner.cost": math.inf}
NOISY = {"data.target": "circle", "data.noise": 0.1, "data.n": 60}


def on(rows, changes):
    rows = np.array(rows, dtype=float)
    return change(gestures.with_points(Experiment(), Points.drawn(rows[:, :2], rows[:, 2])), changes)


def reported(capsys, flags):
    assert main(["report", "--json", *flags.split()]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("no_bias", [False, True])
def test_the_published_hard_margin_on_typed_features(no_bias):
    features = {"model.features": "x2^2 - 2*x1 - 1, x1^2 - 2*x2 + 1", "model.no_bias": no_bias}
    values = report(on(SEVEN, HARD | features)).values
    assert values["weights"] == pytest.approx([-1, 2, 0], abs=1e-5)
    assert (values["margin"], values["alpha_sum"]) == pytest.approx((0.5, 4), abs=1e-5)


def test_the_published_hard_margin_on_a_quadratic_kernel():
    experiment = on(SEVEN, HARD | {"model.kernel": "poly"})
    values, (x1, x2) = report(experiment).values, (x := np.random.default_rng(0).normal(size=(9, 2))).T
    scores = Run(experiment.setup).finish().g().scores(x)[0]
    assert scores == pytest.approx((8 * x1**2 - 16 * x1 + 6 * x2**2 - 15) / 9, abs=1e-6)
    assert (round(values["alpha_sum"], 3), values["support_vectors"], values["d_vc"]) == (2.815, 5, 6)
    assert values["weights"] is None and isinstance(values["support_vectors"], int)


@pytest.mark.parametrize(("n", "low", "high"), [(10, 0.58, 0.66), (100, 0.58, 0.69)])
def test_the_hard_margin_beats_pla_as_often_as_published(n, low, high):
    pla, won, counts = change(Experiment(), {"data.target": "line", "learner.name": "pla"}), [], []
    svm = change(pla, HARD)
    for batch in trials.batches(pla.setup, n, 1500, fresh_targets=True):
        ours, theirs = (finish(trials.fit(each.setup, batch)) for each in (svm, pla))
        both = np.ptp(batch.sample.y, axis=1) > 0
        won += (ours.e_out < theirs.e_out)[both].tolist()
        counts += (batch.sample.y * ours.fit.g.on(batch.sample) < 1 + 1e-6).sum(axis=1)[both].tolist()
        assert not ours.e_in.any() and not ours.fit.stopped.any()
    assert low < np.mean(won) < high and (n == 10 or np.mean(counts) == pytest.approx(3, abs=0.05))


@pytest.mark.parametrize(
    ("flags", "label"),
    [
        ("--learner svm", "SVM, Q = 1, C = 1"),
        ("--cost inf --order 2", "SVM, Q = 2, hard margin"),
        ("--kernel rbf --gamma 3", "SVM, Gaussian γ = 3, C = 1"),
        ("--gamma 3", "SVM, Gaussian γ = 3, C = 1"),
        ("--degree 3 --coef0 0 --cost 5", "SVM, polynomial Q = 3, C = 5"),
        ("--kernel poly --learner solve --loss squared --lambda 2", "kernel ridge, polynomial Q = 2, λ = 2"),
        ("--kernel rbf --target sine --lambda 1", "kernel ridge, Gaussian γ = 1, λ = 1"),
        ("--centres 4 --gamma 2", "pocket, K = 4, γ = 2"),
        ("--centres 4 --learner sgd --loss hinge", "SGD, K = 4, γ = 1, hinge"),
    ],
)
def test_flags_choose_the_model_and_survive_a_file(flags, label, capsys, tmp_path):
    values = reported(capsys, f"--target circle {flags} --save {tmp_path / 'a.lfd'}")
    assert family_of(documents.decode((tmp_path / "a.lfd").read_bytes()).setup).label == label
    assert not any("no effect" in note for note in values["notes"])
    assert (values["support_vectors"] is None) == (not label.startswith("SVM")) and values["splits"] is None


@pytest.mark.parametrize(
    ("first", "then", "title"),
    [
        ({"model.kernel": "rbf"}, {"learner.name": "solve"}, "Kernel ridge"),
        ({"model.kernel": "rbf"}, {"data.target": "sine"}, "Kernel ridge"),
        ({"model.kernel": "rbf"}, {"model.order": 3}, "Support vector machine"),
        ({"model.kernel": "rbf"}, {"model.hypothesis": "rbf"}, "RBF network: Solve for the optimum"),
        ({"model.kernel": "rbf", "data.target": "sine"}, {"data.target": "xor"}, "Kernel ridge"),
        ({"model.centres": 3}, {"learner.name": "gd", "model.gamma": 2}, "RBF network: Gradient descent"),
        ({"model.neighbours": 3}, {"learner.name": "svm"}, "Support vector machine"),
        ({"learner.name": "svm"}, {"data.target": "sine"}, "Solve for the optimum"),
    ],
)
def test_one_change_leads_from_model_to_model(first, then, title):
    assert family_of(change(change(Experiment(), NOISY | first), then).setup).title == title


@pytest.mark.parametrize("kind", [{}, {"model.kernel": "poly"}, {"model.gamma": 0.1}])
def test_no_hard_margin_is_said_and_none_is_shown(kind):
    values = report(change(Experiment(), NOISY | HARD | kind | {"data.n": 200})).values
    assert (values["stopped"], values["margin"], values["support_vectors"]) == ("infeasible", None, None)
    assert any("soft margin" in note for note in values["notes"])


def test_the_labs_count_the_fits_with_no_hard_margin():
    experiment = change(Experiment(), NOISY | HARD | {"repeat.runs": 5, "view.cross": True, "validation.folds": 3})
    assert any("3 of 3 folds had no hard margin" in note for note in report(experiment).values["notes"])
    found = report(change(experiment, {"page": "repeat"}))
    assert found.values["stopped"] == "infeasible" and any("no hard margin" in line for line in found.lines)


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"learner.cost": 1e-9, "model.kernel": "rbf"}, "Raise C"),
        ({"learner.cost": 1e200, "model.order": 2}, "lost in rounding"),
        ({"model.gamma": 1e-9}, "nearly flat"),
        ({"model.gamma": 1e9}, "reaches no other point"),
        ({"model.gamma": 1e9, "model.centres": 5}, "reaches no other point"),
        ({"model.centres": 500}, "more than the 60 distinct points"),
    ],
)
def test_an_extreme_setting_gets_a_sentence(changes, said):
    values = report(change(Experiment(), NOISY | changes)).values
    json.dumps(values, allow_nan=False)
    assert any(said in note for note in values["notes"])


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"learner.name": "svm", "data.target": "sine"}, "needs ±1 labels"),
        ({"learner.loss": "hinge", "data.target": "sine"}, "Hinge loss needs"),
        ({"model.kernel": "rbf", "data.n": 25_001}, "limit of 25,000"),
        ({"model.degree": 20, "model.gamma": 1e9}, "too large"),
        ({"learner.cost": 0}, "from 1e−9 to ∞"),
        ({"learner.cost": math.nan}, "Cost C must be"),
    ],
)
def test_what_cannot_be_done_is_refused(changes, said):
    with pytest.raises(Refusal, match=said):
        change(Experiment(), NOISY | changes)


@pytest.mark.parametrize("kind", [{}, {"model.kernel": "rbf"}])
def test_repeated_points_leave_a_hard_margin_as_it_is(kind):
    once, thrice = (report(on([[0, 0, 1], [1, 1, -1], [2, 1, -1]] * k, HARD | kind)).values for k in (1, 3))
    assert thrice["margin"] == pytest.approx(once["margin"]) and thrice["e_in"] == 0


def test_a_line_set_by_hand_has_a_margin_no_wider_than_the_optimum():
    experiment = on([[0, 1, 1], [0, -1, -1]], {"learner.name": "pla"})
    assert report(experiment).values["margin"] is None
    tilted, wrong = (
        change(gestures.start_from(experiment, np.array(w)), {"step": 0}) for w in ([0, 3.0, 4], [5, 0, 1.0])
    )
    assert report(tilted).values["margin"] == pytest.approx(0.8) and report(wrong).values["margin"] is None
    assert any("The widest is 1," in line for line in report(tilted).lines)


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({"model.kernel": "rbf"}, "model.gamma"),
        ({"model.kernel": "rbf", "learner.swept": "cost"}, "learner.cost"),
        ({"model.kernel": "poly"}, "model.degree"),
        ({"model.hypothesis": "circles", "learner.name": "svm"}, "learner.cost"),
        ({"model.kernel": "rbf", "learner.name": "solve"}, "model.gamma"),
        ({"model.centres": 3}, "model.centres"),
    ],
)
def test_the_validation_lab_selects_along_the_ladder(changes, path):
    lab = {"page": "validation", "validation.view": "select", "validation.folds": 3, "validation.lambdas": 2}
    experiment = change(Experiment(), NOISY | changes | lab)
    study = study_type(experiment)(experiment).finish()
    assert study.candidates.ladder.path == path and len(np.unique(study.errors["e_cv"])) > 2
    assert report(change(study.sent(experiment), {"page": "workbench"})).values["e_out"] < 0.3
