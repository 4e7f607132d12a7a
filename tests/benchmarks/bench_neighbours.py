"""Nearest neighbours beside scikit-learn: from a click to the repainted boundary."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from lfd_desktop.model.edits import change
from lfd_desktop.model.settings.experiment import Experiment
from tests.benchmarks.bench_workbench import CIRCLE, click
from tests.benchmarks.timing import Row, median_seconds

GRID = np.dstack(np.meshgrid(*[np.linspace(-1, 1, 200)] * 2)).reshape(-1, 2)


def measure():
    for n in (200, 10_000):
        points = change(Experiment(), CIRCLE | {"data.n": n}).data.points
        theirs = median_seconds(lambda _, p=points: KNeighborsClassifier(5).fit(p.x, p.y).predict(GRID))
        ours = click(n, {"model.neighbours": 5})
        yield Row(f"Click to 5 nearest neighbours, N = {n:,}", ours, theirs, "its fit and a 200² grid, unpainted")
