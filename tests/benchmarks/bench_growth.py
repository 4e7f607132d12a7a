"""The gallery under a drag, and the counting alone."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from scipy.optimize import linprog

from lfd_desktop.core.theory.dichotomies import labels_of
from lfd_desktop.core.theory.growth import SETS
from lfd_desktop.model.labs.growth import places
from tests.benchmarks.timing import Row, median_seconds, paint, window_with

POINTS = np.random.default_rng(0).integers(-550, 551, (10, 2))
WORKBENCH = {"data.target": "circle", "data.noise": 0.1, "data.n": 200, "model.order": 5, "learner.name": "solve"}


def drag_frame(viewport, start, state):
    """From a move of the mouse to the repainted window."""
    states = set()

    def move(i):
        QTest.mouseMove(viewport, start + QPoint(8 + i, 8 + i % 7))
        paint()
        states.add(state())

    QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=start)
    seconds = median_seconds(move, 40)
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=start)
    assert len(states) > 35
    return seconds


def workbench_frame():
    with window_with(WORKBENCH) as window:
        canvas = window.workbench.canvas
        pixels = canvas.extent.pixels(*canvas.data.points.x[0])
        start = canvas.box.scenePos().toPoint() + QPoint(*(int(p) for p in pixels))
        return drag_frame(canvas.viewport(), start, lambda: canvas.data.points.x.tobytes())


def gallery_frame(hypotheses, n):
    settings = {"hypotheses": hypotheses, "points": places.written(POINTS[:n].tolist()), "snap": False}
    with window_with({"page": "growth"} | {f"growth.{name}": value for name, value in settings.items()}) as window:
        view = window.page.view
        across, down = view.canvas.pane.in_each(view.study.x)
        start = QPoint(int(across[0]), int(down[0]))
        return drag_frame(view.canvas.viewport(), start, lambda: view.study.points.tobytes())


def by_linear_programs(order, n):
    x1, x2 = POINTS[:n].T / places.EDGE
    z = np.column_stack([x1 ** (degree - b) * x2**b for degree in range(order + 1) for b in range(degree + 1)])
    signs = np.where(labels_of(np.arange(2**n), n), 1, -1)
    return sum(linprog(0 * z[0], -y[:, None] * z, -np.ones(n), bounds=(None, None)).status == 0 for y in signs)


def counting(hypotheses, order, n):
    def exactly(_):
        return SETS[hypotheses].dichotomies(POINTS[:n], places.EDGE).possible.sum()

    assert exactly(0) == by_linear_programs(order, n)
    theirs = median_seconds(lambda _: by_linear_programs(order, n), 1)
    return Row(f"Count on {n} points, {hypotheses}", median_seconds(exactly), theirs, "an LP per labeling")


def measure():
    frame = workbench_frame()
    for hypotheses, n in (("lines", 6), ("lines", 10), ("convex", 10), ("quadratic", 6), ("cubic", 10)):
        goal = 1 if (hypotheses, n) == ("lines", 6) else None
        yield Row(f"Drag one of {n} points, {hypotheses}", gallery_frame(hypotheses, n), frame, "workbench drag", goal)
    yield counting("lines", 1, 6)
    yield counting("quadratic", 2, 10)
