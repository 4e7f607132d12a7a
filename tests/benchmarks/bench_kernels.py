"""Support vector machines, beside scikit-learn's SVC."""

import math

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from sklearn.svm import SVC

from lfd_desktop.core.work import finish
from lfd_desktop.model.edits import change
from lfd_desktop.model.families import family_of
from lfd_desktop.model.runs import trials
from lfd_desktop.model.runs.run import Run
from lfd_desktop.model.settings.experiment import Experiment
from tests.benchmarks.timing import Row, median_seconds, paint, window_with

CIRCLE = {"data.target": "circle", "data.noise": 0.1}
GRID = np.dstack(np.meshgrid(*[np.linspace(-1, 1, 200)] * 2)).reshape(-1, 2)


def click(n, goal):
    with window_with(CIRCLE | {"data.n": n, "model.kernel": "rbf"}) as window:
        canvas, spots = window.workbench.canvas, np.random.default_rng(0).uniform(-1, 1, (16, 2))

        def place(i):
            spot = canvas.box.scenePos().toPoint() + QPoint(*(int(p) for p in canvas.extent.pixels(*spots[i])))
            QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=spot)
            paint()
            while not window.player.at_end:
                paint()

        ours, points = median_seconds(place, 15), window.document.experiment.data.points
        assert len(points) >= n + 12
    theirs = median_seconds(lambda _: SVC(gamma=1).fit(points.x, points.y).decision_function(GRID))
    return Row(f"Click to the Gaussian SVM’s optimum, N = {n:,}", ours, theirs, "SVC and a 200² grid", goal)


def overlap():
    setup = change(Experiment(), CIRCLE | {"data.n": 7000, "data.noise": 0.3, "model.kernel": "poly"}).setup
    peer, points = SVC(kernel="poly", degree=2, gamma=1, coef0=1), setup.data.points
    ours = median_seconds(lambda _: Run(setup).finish())
    return Row("Quadratic SVM, N = 7,000", ours, median_seconds(lambda _: peer.fit(points.x, points.y), 1), "SVC", 1)


def hard_margins():
    setup = change(Experiment(), {"data.target": "line", "learner.cost": math.inf}).setup
    batches, machine = list(trials.batches(setup, 100, 1000, fresh_targets=True)), family_of(setup).algorithm
    samples = [(x, y) for each in batches for x, y in zip(each.sample.x, each.sample.y, strict=True) if np.ptp(y)]
    ours = median_seconds(lambda _: [finish(machine.fit(each.sample, each.streams)) for each in batches])
    theirs = median_seconds(lambda _: [SVC(C=1e10, kernel="linear").fit(x, y) for x, y in samples], 1)
    return Row("1,000 hard margins, N = 100", ours, theirs, "a loop of SVC", 3)


def no_margin(kind):
    setup = change(Experiment(), CIRCLE | {"data.n": 20_000, "learner.cost": math.inf, "model.kernel": kind}).setup
    assert Run(setup).finish().stopped == "infeasible"
    return Row(f"No hard margin, {kind}, N = 20,000", median_seconds(lambda _: Run(setup).finish(), 3))


def measure():
    yield from (click(200, 2), click(2000, 6), overlap(), hard_margins(), no_margin("poly"), no_margin("rbf"))
    setup = change(Experiment(), CIRCLE | {"data.n": 20_000, "model.kernel": "rbf"}).setup
    yield Row("Gaussian SVM, N = 20,000", median_seconds(lambda _: Run(setup).finish(), 1))
