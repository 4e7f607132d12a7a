import math

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from lfd_desktop.files.opening import Request, resolve
from lfd_desktop.model.edits import change
from lfd_desktop.model.labs import catalogue
from lfd_desktop.model.labs.examples import SELECTION, on_example
from lfd_desktop.model.labs.validation.cross import CrossValidation, FoldByFold
from lfd_desktop.model.labs.validation.repeats import Optimism, SizeOfK
from lfd_desktop.model.labs.validation.selection import Selection
from lfd_desktop.model.report import report
from lfd_desktop.model.settings import gestures
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.limits import Refusal
from lfd_desktop.model.settings.points import Points

RIDGE = {"learner.name": "solve", "learner.loss": "squared"}
SMALL_GRID = {"validation.highest": 3, "validation.lambdas": 2}
LEARNERS = [{"learner.name": name} for name in ("pla", "pocket", "gd", "sgd", "solve")] + [RIDGE]
HOMEWORK = {"validation.highest": 1, "validation.least": 1e-10, "validation.lambdas": 13, "validation.zero": False}


def made(changes):
    base = {"data.target": "circle", "data.n": 43, "data.noise": 0.1, "model.order": 2, "learner.steps": 60}
    return change(Experiment(), base | {"validation.ridge": False} | changes)


def relabelled(experiment, rows):
    points = experiment.data.points
    y = points.y.copy()
    y[rows] *= -1
    return gestures.with_points(experiment, Points(points.x, y, points.held, points.origin))


def homework(course, changes):
    changes = RIDGE | HOMEWORK | {"data.in_order": True} | changes
    return resolve(Request(course / "hw4_train.dat", changes=changes, test=course / "hw4_test.dat")).experiment


def picked(numbers, by, *names):
    return [numbers[f"by_{by}_{name}"] for name in names]


def test_homework_selection_by_e_in_and_by_five_folds(course):
    study = Selection(homework(course, {"validation.folds": 5})).finish()
    numbers = study.numbers()
    assert picked(numbers, "e_in", "lambda", "e_in", "e_test") == pytest.approx([1e-8, 0.015, 0.02])
    assert picked(numbers, "e_cv", "lambda", "e_cv") == pytest.approx([1e-8, 0.03])
    assert study.errors["e_in"][0, [3, 11]] == pytest.approx([0.03, 0.05])
    assert study.errors["e_test"][0, [3, 11]] == pytest.approx([0.015, 0.045])
    alone = homework(course, {"validation.folds": 5, "learner.lam": 1e-8})
    assert CrossValidation(alone).finish().numbers()["e_cv"] == pytest.approx(0.03)


def test_homework_selection_on_the_last_80_rows(course):
    numbers = Selection(homework(course, {"data.validate": "80"})).finish().numbers()
    assert picked(numbers, "e_in", "lambda", "e_in", "e_val", "e_test") == pytest.approx([1e-8, 0, 0.05, 0.025])
    assert picked(numbers, "e_val", "lambda", "e_in", "e_val", "e_test") == pytest.approx([1, 4 / 120, 0.0375, 0.028])


@pytest.mark.parametrize(("n", "order", "lam"), [(23, 4, 0.01), (23, 4, 0), (9, 6, 1e-3)])
@pytest.mark.parametrize("leaves_one_out", [False, True])
def test_e_cv_of_ridge_is_scikit_learns(n, order, lam, leaves_one_out):
    folds = {"validation.folds": n if leaves_one_out else 4, "data.in_order": True}
    experiment = made({"data.target": "sine", "data.n": n, "model.order": order, "learner.lam": lam} | folds)
    points, model = experiment.data.points, make_pipeline(PolynomialFeatures(order), Ridge(lam, fit_intercept=False))
    cv = LeaveOneOut() if leaves_one_out else KFold(4)
    theirs = -cross_val_score(model, points.x, points.y, cv=cv, scoring="neg_mean_squared_error")
    study = CrossValidation(experiment).finish()
    assert study.folding.errors == pytest.approx(theirs, rel=1e-5)
    assert study.numbers()["e_cv"] == pytest.approx(theirs.mean(), rel=1e-5)


def test_e_cv_of_logistic_regression_is_scikit_learns():
    experiment = made({"learner.name": "solve", "learner.lam": 0.05, "data.in_order": True})
    model = make_pipeline(PolynomialFeatures(2), LogisticRegression(C=10, fit_intercept=False, tol=1e-9))
    theirs = cross_val_score(model, experiment.data.points.x, experiment.data.points.y, cv=KFold(10))
    assert CrossValidation(experiment).finish().numbers()["e_cv"] == pytest.approx(1 - theirs.mean())


@pytest.mark.parametrize("n", [6, 14])
def test_a_leave_one_out_grid_equals_refitting_even_where_the_formula_fails(n):
    settings = {"validation.method": "loo", "validation.highest": 7, "validation.lambdas": 2}
    experiment = made({"data.target": "sine", "data.n": n} | settings)
    x = experiment.data.points.x.copy()
    x[1 : n // 2] = x[0]  # leaves so few distinct points that some alone decide a weight
    experiment = gestures.edit(experiment, np.arange(n), x)
    study, y = Selection(experiment).finish(), experiment.data.points.y
    for i, j in np.ndindex(study.candidates.shape):
        z, lam = study.candidates.families[i].features(x), study.candidates.lambdas[j]
        rows = np.sqrt(lam) * np.eye(z.shape[1])
        fits = [np.linalg.lstsq(np.r_[np.delete(z, k, 0), rows], np.r_[np.delete(y, k), 0 * z[0]])[0] for k in range(n)]
        assert study.errors["e_cv"][i, j] == pytest.approx((((z * fits).sum(axis=1) - y) ** 2).mean(), rel=1e-4)


@pytest.mark.parametrize("learner", LEARNERS, ids=str)
@pytest.mark.parametrize("method", ["holdout", "folds", "loo"])
def test_a_folds_labels_move_none_of_its_weights(learner, method):
    experiment = made(learner | {"data.noise": 0, "data.validate": "8", "validation.method": method})
    study = FoldByFold(experiment).finish()
    after = FoldByFold(relabelled(experiment, study.held() | experiment.data.points.held)).finish()
    rounding = 1e-9 if learner == RIDGE and method == "loo" else 0  # the formula subtracts the point back out
    assert after.g_minus().w == pytest.approx(study.g_minus().w, abs=rounding, rel=0)
    assert after.numbers()["e_val"] == pytest.approx(1 - study.numbers()["e_val"])


@pytest.mark.parametrize("learner", LEARNERS, ids=str)
def test_validation_and_test_labels_move_no_candidate(learner):
    experiment = made(learner | SMALL_GRID | {"data.validate": "25%", "validation.folds": 3})
    test = made({"data.seed": 9}).data.points
    study = Selection(gestures.with_test(experiment, test)).finish()
    flipped = relabelled(experiment, experiment.data.points.held)
    after = Selection(gestures.with_test(flipped, Points.drawn(test.x, -test.y))).finish()
    assert all((study.g(cell).w == after.g(cell).w).all() for cell in np.ndindex(study.candidates.shape))
    assert (study.errors["e_cv"] == after.errors["e_cv"]).all()
    assert study.errors["e_test"] + after.errors["e_test"] == pytest.approx(1)


@pytest.mark.parametrize("learner", [{}, RIDGE], ids=str)
@pytest.mark.parametrize("retrain", [False, True])
def test_the_workbench_shows_the_numbers_of_the_model_it_was_sent(learner, retrain):
    experiment = made(learner | SMALL_GRID | {"data.validate": "25%", "validation.retrain": retrain})
    study = Selection(experiment).finish()
    sent, numbers = study.sent(experiment), study.numbers()
    values, prefix = report(sent).values, "retrained_" * retrain
    assert (sent.page, sent.bounds.models, sent.model.order) == ("workbench", numbers["models"], numbers["order"])
    assert [values["e_in"], values["e_out"]] == pytest.approx([numbers[f"{prefix}e_in"], numbers[f"{prefix}e_out"]])
    assert values["n_val"] == (0 if retrain else 11)
    if not retrain:
        assert values["union_epsilon"] == numbers["union_epsilon"] == math.sqrt(math.log(40 * study.models) / 22)
        assert CrossValidation(sent).finish().numbers()["e_cv"] == pytest.approx(numbers["e_cv"])


@pytest.mark.parametrize("name", SELECTION)
def test_selecting_by_e_in_loses_in_the_examples(name):
    numbers = Selection(on_example(Experiment(), SELECTION[name])).finish().numbers()
    assert numbers["by_e_in_e_out"] > 1.5 * max(numbers["by_e_cv_e_out"], numbers["by_e_val_e_out"])


def test_the_winner_is_optimistic_and_a_fixed_model_is_not():
    numbers = Optimism(made(RIDGE | {"data.n": 60, "data.validate": "20", "validation.highest": 4})).finish().numbers()
    assert numbers["winner_optimism"] > 6 * numbers["winner_se"]
    assert abs(numbers["fixed_optimism"]) < 3 * numbers["fixed_se"]
    assert max(numbers["winner_beyond_union"], numbers["fixed_beyond_hoeffding"]) <= 0.05


def test_a_winner_among_one_is_the_fixed_model():
    one = {"validation.lowest": 2, "validation.highest": 2, "validation.runs": 30, "data.validate": "10"}
    study = Optimism(made(one)).finish()
    assert study.gaps("winner") == pytest.approx(study.gaps("fixed"))


def test_the_best_k_lies_between_the_ends():
    numbers = SizeOfK(on_example(Experiment(), SELECTION["Noisy sine"])).finish().numbers()
    assert numbers["least_k"] < numbers["best_k"] < numbers["most_k"]
    assert numbers["best_k_e_out"] < numbers["best_k_e_out_minus"] < numbers["by_e_in_e_out"]


@pytest.mark.parametrize(
    ("view", "changes", "said"),
    [
        ("folds", {"data.n": 7}, "10 folds need at least 10 training points, and there are 7"),
        ("folds", {"data.n": 0}, "at least two points"),
        ("folds", {"validation.method": "holdout"}, "No points are held out"),
        ("folds", {"data.n": 100_000, "validation.method": "loo"}, "over the limit of 60 minutes"),
        ("select", RIDGE | {"validation.lambdas": 90}, "728 models, over the limit of 500"),
        ("optimism", {}, "No points are held out"),
        ("size", {"data.target": "none"}, "unknown"),
    ],
)
def test_what_cannot_be_done_gets_a_sentence(view, changes, said):
    with pytest.raises(Refusal, match=said):
        catalogue.STUDIES["validation"][view](made(changes))


@pytest.mark.parametrize(
    ("plus", "said"),
    [
        (range(10), "Without fold 1 every point is −1"),
        (range(9, 12), "Every point in fold 3 is −1"),
        (range(40), "Every point is +1"),
        (range(0, 40, 2), ""),
    ],
)
def test_a_fold_with_one_class_gets_a_sentence(plus, said):
    experiment = made({"data.n": 40, "validation.folds": 4, "data.in_order": True})
    experiment = gestures.edit(experiment, np.arange(40), y=np.where(np.isin(np.arange(40), plus), 1.0, -1.0))
    remark = " ".join(said for said in CrossValidation(experiment).finish().remarks() if "step limit" not in said)
    assert remark.startswith(said) and bool(remark) == bool(said)


@pytest.mark.parametrize("view", catalogue.STUDIES["validation"])
def test_divergence_leaves_no_nan(view):
    wild = {"data.target": "sine", "learner.name": "gd", "learner.eta": 1e12, "data.validate": "9"}
    study = catalogue.STUDIES["validation"][view](made(wild | SMALL_GRID | {"validation.runs": 5}))
    before = study.numbers()
    after = study.finish().numbers()
    assert before.keys() == after.keys()
    assert all(value is None or math.isfinite(value) for value in (*before.values(), *after.values()))


def test_ridge_stands_in_only_for_a_learner_without_a_lambda():
    def e_cv(changes):
        return Selection(made(SMALL_GRID | changes)).finish().errors["e_cv"]

    assert e_cv({}).shape == (3, 1)
    assert np.array_equal(e_cv({"validation.ridge": True}), e_cv(RIDGE))
    for learner in ({"learner.name": "gd"}, {"learner.start": "ridge"}):
        assert np.array_equal(e_cv(learner | {"validation.ridge": True}), e_cv(learner))
