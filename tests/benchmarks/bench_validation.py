"""Cross-validated grids and leave-one-out, beside scikit-learn. Each pair is checked to give the same answer."""

import numpy as np
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from lfd_desktop.model.edits import change
from lfd_desktop.model.labs.validation.cross import CrossValidation
from lfd_desktop.model.labs.validation.grid import lambdas_of
from lfd_desktop.model.labs.validation.selection import Selection
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from lfd_desktop.model.settings.schema import put
from tests.benchmarks.timing import Row, median_seconds

GRID = {"validation.highest": 10, "validation.lambdas": 20, "validation.zero": False, "data.in_order": True}
RIDGE = {"learner.name": "solve", "learner.loss": "squared"}


def table(target, n, changes):
    """A sample as if it were a file: no peer computes E_out."""
    experiment = change(Experiment(), {"data.target": target, "data.n": n, "data.noise": 0.1, **changes})
    return put(experiment, {"data.target": "none"})


def scored(s, y, real):
    return ((s - y) ** 2 if real else s * y <= 0).mean(axis=0)


def grid_search(x, y, lambdas, real):
    grid = {"polynomialfeatures__degree": range(1, 11), "ridge__alpha": lambdas}
    model = make_pipeline(PolynomialFeatures(), Ridge(fit_intercept=False))
    search = GridSearchCV(model, grid, cv=KFold(10), scoring=lambda g, x, y: -scored(g.predict(x), y, real))
    return -search.fit(x, y).cv_results_["mean_test_score"].reshape(10, -1)


def tuned_loop(x, y, lambdas, real):
    """Φ once an order, and one `Ridge` a fold, which takes a λ for each copy of y."""
    e_cv, folds = np.zeros((10, len(lambdas))), list(KFold(10).split(x))
    for i in range(10):
        z = PolynomialFeatures(i + 1).fit_transform(x)
        for train, held in folds:
            g = Ridge(np.array(lambdas), fit_intercept=False, solver="svd")
            g.fit(z[train], np.tile(y[train, None], len(lambdas)))
            e_cv[i] += scored(z[held] @ g.coef_.T, y[held, None], real) / 10
    return e_cv


def ridge_grid(target, n, peers):
    experiment = table(target, n, GRID | RIDGE)
    data, e_cv = experiment.data, Selection(experiment).finish().errors["e_cv"]
    ours = median_seconds(lambda _: Selection(experiment).finish(), 9)
    for name, peer, repeats, goal in peers:

        def theirs(_, peer=peer):
            assert np.allclose(peer(data.points.x, data.points.y, lambdas_of(experiment), data.is_regression), e_cv)

        what = f"10-fold ridge, 10 orders × 20 λ, N = {n:,}, d = {data.inputs}"
        yield Row(what, ours, median_seconds(theirs, repeats), name, goal)


def leave_one_out(n):
    experiment = table("circle", n, RIDGE | {"model.order": 5, "learner.lam": 0.1, "validation.folds": n})
    points, what = experiment.data.points, f"Leave-one-out ridge, Q = 5, N = {n:,}"
    ours = median_seconds(lambda _: CrossValidation(experiment).finish(), 15)
    yield Row(what, ours, median_seconds(lambda _: Run(experiment.setup).finish(), 15), "one fit")
    peer = make_pipeline(PolynomialFeatures(5), RidgeCV([0.1], fit_intercept=False))
    yield Row(what, ours, median_seconds(lambda _: peer.fit(points.x, points.y), 15), "RidgeCV")


def measure():
    for target in ("sine", "circle"):
        yield from ridge_grid(target, 200, [("GridSearchCV", grid_search, 1, 100), ("tuned loop", tuned_loop, 5, 3)])
    yield from ridge_grid("circle", 5000, [("tuned loop", tuned_loop, 1, None)])
    for n in (200, 10_000):
        yield from leave_one_out(n)
    for n in (200, 5000):
        for name, learner in (("logistic, 10 orders × 20 λ", "solve"), ("pocket, 10 orders, 1,000 updates", "pocket")):
            experiment = table("circle", n, GRID | {"learner.name": learner, "validation.ridge": False})
            yield Row(
                f"10-fold {name}, N = {n:,}, d = 2", median_seconds(lambda _, e=experiment: Selection(e).finish(), 1)
            )
