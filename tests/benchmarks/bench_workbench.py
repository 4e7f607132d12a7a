"""From a click or a step to the repainted window."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.benchmarks.orange import orange
from tests.benchmarks.timing import Row, median_seconds, paint, window_with

CIRCLE = {"data.target": "circle", "data.noise": 0.1}
LOGISTIC = {"model.order": 5, "learner.name": "solve"}


def click(n, model=LOGISTIC):
    with window_with(CIRCLE | {"data.n": n} | model) as window:
        canvas = window.workbench.canvas
        spots = np.random.default_rng(0).uniform(-1, 1, (16, 2))

        def place(i):
            corner = canvas.box.scenePos().toPoint()
            spot = corner + QPoint(*(int(p) for p in canvas.extent.pixels(*spots[i])))
            QTest.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=spot)
            paint()
            while not window.player.at_end:
                paint()

        seconds = median_seconds(place, 15)
        assert len(window.document.experiment.data.points) >= n + 12
        return seconds


def frame(window):
    def step(t):
        window.player.seek(10 + 3 * t)
        paint()

    window.player.playing, window.player.speed = True, 60  # as in playback, but stepped from here
    seconds = median_seconds(step, 60)
    window.player.playing = False
    return seconds


def measure():
    for n, goal in ((200, 3), (10_000, 15)):
        yield Row(f"Click to the order-5 logistic optimum, N = {n:,}", click(n), orange()[n], "Orange", goal)
    for n in (200, 10_000):
        for learner in ("gd", "pla", "pocket"):
            with window_with(CIRCLE | {"data.n": n, "model.order": 10, "learner.name": learner}) as window:
                yield Row(f"Order-10 {learner} frame, N = {n:,}", frame(window), orange()[200], "Orange at 200", 3)
